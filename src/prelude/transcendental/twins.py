"""Functions of the C library that a loop may compute inline instead, so that it vectorises.

Those whose exact results programs rely on, such as `log10(1000)`, have no twin.
"""

from typing import Any

from ..arithmetic.floats import c_name
from ..intrinsics import cast, dtype_of, get_attribute, libm, outlined, record, twinned, type_of
from . import arcs, error_function, exponential, hyperbolic, logarithm, trigonometric

_TWINS = record(
    acos=lambda: arcs.arccos,
    asin=lambda: arcs.arcsin,
    atan=lambda: arcs.arctan,
    atan2=lambda: arcs.arctan2,
    cos=lambda: trigonometric.cos,
    cosh=lambda: hyperbolic.cosh,
    erf=lambda: error_function.erf,
    erfc=lambda: error_function.erfc,
    exp=lambda: exponential.exp,
    expm1=lambda: exponential.expm1,
    log=lambda: logarithm.log,
    log1p=lambda: logarithm.log1p,
    sin=lambda: trigonometric.sin,
    sinh=lambda: hyperbolic.sinh,
    tan=lambda: trigonometric.tan,
    tanh=lambda: hyperbolic.tanh,
)


def from_library(name: str, *operands: Any) -> Any:
    """`libm`, by the name of the function on float64."""
    twin, x = get_attribute(_TWINS, name, lambda: None), operands[0]
    if twin is None:
        return libm(c_name(name, x), *operands)
    strong = tuple(cast(it, dtype_of(it)) for it in operands)
    return cast(twinned(c_name(name, x), outlined(twin()), *strong), type_of(x))
