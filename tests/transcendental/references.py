"""True values in long double, which has at least 11 bits more than float64, and errors in ULP."""

import mpmath
import numpy as np

WIDE = np.longdouble


def through_mpmath(function):
    def one(x):
        if np.isnan(x) or (x == 0 and function is mpmath.erf):
            return x
        # Both functions are constant in float64 beyond 30.
        fraction, exponent = mpmath.frexp(function(float(np.clip(x, -30, 30))))
        head = float(fraction)
        return np.ldexp(WIDE(head) + float(fraction - head), exponent)

    @mpmath.workprec(80)
    def each(values):
        return np.array([one(x) for x in values], WIDE)

    return each


SPECIAL = {
    "erf": through_mpmath(mpmath.erf),
    "erfc": through_mpmath(mpmath.erfc),
    "expit": lambda x: 1 / (1 + np.exp(-x)),
}


@np.errstate(all="ignore")
def true_value(name, *operands):
    assert np.finfo(WIDE).nmant >= 63
    return (SPECIAL.get(name) or getattr(np, name))(*(x.astype(WIDE) for x in operands))


@np.errstate(all="ignore")
def ulps(got, true):
    """The error in units of the true value's last place. A wrong kind or sign is infinitely far."""
    limits = np.finfo(got.dtype)
    exponent = np.maximum(np.frexp(true)[1] - 1, limits.minexp)
    error = np.ldexp(abs(got - true), limits.nmant - exponent)
    wrong = np.isnan(error) | (np.signbit(got) != np.signbit(true)) | ((true == 0) & (got != 0))
    right = (np.isnan(got) & np.isnan(true)) | (np.isinf(got) & (got == true.astype(got.dtype)))
    return np.where(right, 0, np.where(wrong, np.inf, error))
