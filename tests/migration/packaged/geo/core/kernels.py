import math

from numba.pycc import CC

cc = CC("nested")
RADIUS = 6371.0


@cc.export("arc", "f8(f8)")
def arc(degrees):
    return RADIUS * math.radians(degrees)
