"""`scipy.special`, for real arguments."""

from typing import Any

from .. import math, transcendental
from ..arithmetic.floats import INF
from ..intrinsics import cast, is_constant, libm, static_error, type_of
from ..numpy import elementwise as each
from ..numpy.axes import atleast_1d, broadcast_arrays
from ..numpy.creation import asarray
from ..numpy.dtypes import can_cast, float32, float64, kind, result_class, strong
from ..numpy.elementwise.driver import Kernel, map_elements, strong_operand
from ..numpy.elementwise.loops import Operands, Rule
from ..numpy.elementwise.ufunc import binary, unary
from ..special import bessel, gammas, gaussian, information

__all__ = [
    "beta", "betaln", "comb", "digamma", "entr", "erf", "erfc", "erfcinv", "erfcx", "erfinv",
    "expit", "expm1", "exprel", "factorial", "gamma", "gammainc", "gammaincc", "gammaln",
    "gammasgn", "i0", "i0e", "i1", "i1e", "j0", "j1", "log1p", "log_expit", "log_ndtr",
    "log_softmax", "logit", "logsumexp", "ndtr", "ndtri", "psi", "rel_entr", "softmax", "xlog1py",
    "xlogy", "y0", "y1",
]  # fmt: skip


def _real(name: str, operands: Operands) -> Operands:
    """Unlike NumPy's, most of SciPy's ufuncs give float32 only if each operand is one."""
    if kind(result_class(*operands)) == "c":
        static_error(f"scipy.special.{name} is not supported for complex numbers")
    return (float32 if all(strong(x) is float32 for x in operands) else float64,) * len(operands)


def _narrowest(name: str, operands: Operands) -> Operands:
    """The others take the first float that holds all."""
    wide, common = _real(name, operands), result_class(*operands)
    return (float32,) * len(operands) if can_cast(common, float32) else wide


def _in_double(kernel: Kernel) -> Kernel:
    return lambda *xs: cast(kernel(*(cast(x, float64) for x in xs)), type_of(xs[0]))


def _of_one(name: str, kernel: Kernel, rule: Rule = _real) -> Any:
    return unary(name, rule, _in_double(kernel))


def _of_two(name: str, kernel: Kernel, rule: Rule = _real) -> Any:
    return binary(name, rule, _in_double(kernel))


def _oscillating(name: str) -> Any:
    """C's Bessel function of this name, which SciPy leaves undefined at infinity."""
    return _of_one(name, lambda x: libm(name, x) + (x - x))


erf = unary("erf", _real, transcendental.erf)
erfc = unary("erfc", _real, transcendental.erfc)
erfcx = _of_one("erfcx", gaussian.erfcx)
erfinv = _of_one("erfinv", gaussian.erfinv, _narrowest)
erfcinv = _of_one("erfcinv", gaussian.erfcinv, _narrowest)
ndtr = _of_one("ndtr", gaussian.ndtr)
log_ndtr = _of_one("log_ndtr", gaussian.log_ndtr)
ndtri = _of_one("ndtri", gaussian.ndtri, _narrowest)

expm1 = unary("expm1", _real, transcendental.expm1)
log1p = unary("log1p", _real, transcendental.log1p)
expit = unary("expit", _real, transcendental.expit)
log_expit = unary("log_expit", _real, information.log_expit)
logit = unary("logit", _real, information.logit)
exprel = _of_one("exprel", information.exprel)
xlogy = binary("xlogy", _real, information.xlogy)
xlog1py = binary("xlog1py", _real, information.xlog1py)
entr = unary("entr", _narrowest, information.entr)
rel_entr = _of_two("rel_entr", information.rel_entr, _narrowest)

gamma = _of_one("gamma", gammas.gamma)
gammaln = _of_one("gammaln", gammas.log_gamma)
gammasgn = _of_one("gammasgn", gammas.gamma_sign)
digamma = psi = _of_one("psi", gammas.digamma)
beta = _of_two("beta", gammas.beta)
betaln = _of_two("betaln", gammas.log_beta)
gammainc = _of_two("gammainc", lambda a, x: gammas.incomplete_gamma(a, x)[0])
gammaincc = _of_two("gammaincc", lambda a, x: gammas.incomplete_gamma(a, x)[1])
_comb = _of_two("comb", gammas.combinations, _narrowest)

i0 = _of_one("i0", bessel.i0)
i0e = _of_one("i0e", bessel.i0e)
i1 = _of_one("i1", bessel.i1)
i1e = _of_one("i1e", bessel.i1e)
j0 = _oscillating("j0")
j1 = _oscillating("j1")
y0 = _oscillating("y0")
y1 = _oscillating("y1")


def _is_exact(exact: bool) -> bool:
    if not is_constant(exact):
        static_error("`exact` must be a constant, since it decides the type of the result")
    return exact


def comb(N: Any, k: Any, *, exact: bool = False) -> Any:
    if _is_exact(exact):
        return math.comb(N, k) if 0 <= k <= N else 0
    return _comb(strong_operand(N), strong_operand(k))


def factorial(n: Any, exact: bool = False) -> Any:
    if _is_exact(exact):
        return math.factorial(n) if n >= 0 else 0
    return map_elements(lambda x: float64(0) if x < 0 else gamma(float64(x) + 1), strong_operand(n))


def _floats(x: Any) -> Any:
    a = atleast_1d(x)
    return asarray(a, _real("logsumexp", (a,))[0])


def _finite(top: Any) -> Any:
    return each.where(each.isfinite(top), top, 0)


def logsumexp(
    a: Any, axis: Any = None, b: Any = None, keepdims: bool = False, return_sign: bool = False
) -> Any:
    if b is None and not return_sign:
        # The greatest terms are kept apart, so that a small sum of the others is not lost.
        x = _floats(a)
        top, highest = x.max(axis, None, True, -INF), x.max(axis, None, keepdims, -INF)
        ties = each.maximum((x == top).sum(axis, x.dtype, None, keepdims), 1)
        others = each.where(x == top, 0, each.exp(x - _finite(top))).sum(axis, keepdims=keepdims)
        return each.log1p(others / ties) + each.log(ties) + highest
    x, weights = broadcast_arrays(_floats(a), 1 if b is None else b)
    x = each.where(weights == 0, -INF, x)
    top, highest = x.max(axis, None, True, -INF), x.max(axis, None, keepdims, -INF)
    total = (each.exp(x - _finite(top)) * (1 if b is None else b)).sum(axis, keepdims=keepdims)
    result = each.log(abs(total) if return_sign else total) + _finite(highest)
    return (result, each.sign(total)) if return_sign else result


def softmax(x: Any, axis: Any = None) -> Any:
    powers = each.exp(asarray(x) - asarray(x).max(axis, keepdims=True))
    return powers / powers.sum(axis, keepdims=True)


def log_softmax(x: Any, axis: Any = None) -> Any:
    shifted = asarray(x) - _finite(asarray(x).max(axis, keepdims=True))
    return shifted - each.log(each.exp(shifted).sum(axis, keepdims=True))
