from geo.core import kernels
from numba.pycc import CC
from setuptools import setup

cc = CC("flat")


@cc.export("square", "i4(i4)")
def square(n):
    return n * n


if __name__ == "__main__":
    setup(
        name="geo",
        version="1",
        packages=["geo", "geo.core"],
        ext_modules=[
            cc.distutils_extension(),
            kernels.cc.distutils_extension(extra_compile_args=["-g0"], macros=[("UNUSED", "1")]),
        ],
    )
