"""The ufuncs of `scipy.special`. The tests do without SciPy, and compare with `math`."""

import math

import numpy as np
import pytest
from harness import build, refusal

SOURCE = """
import scipy.special
from scipy import special
from scipy.special import expit

def of_integers(x): return scipy.special.erf(x)
def of_scalar(x): return special.erf(x), special.erfc(x)
def in_place(x): return special.expit(x, out=x), expit(0.0)
"""


@pytest.fixture(scope="module")
def module():
    return build(SOURCE, {"of_integers": "(i2[:, :])", "of_scalar": "(f8)", "in_place": "(f4[:])"})


def test_short_integers_give_float64(module):
    x = np.arange(-6, 6, dtype="i2").reshape(3, 4).T
    module.check("of_integers", x, reference=np.vectorize(math.erf), ulps=3)


def test_a_scalar(module):
    module.check("of_scalar", 3.5, reference=lambda x: (math.erf(x), math.erfc(x)), ulps=4)


def test_out(module):
    def expit(x):
        x[:] = 1 / (1 + np.exp(-x.astype("f8")))
        return x, 0.5

    module.check("in_place", np.linspace(-30, 30, 99, dtype="f4")[::2], reference=expit, ulps=2)


def test_complex_numbers_are_refused():
    assert "erf is not supported for complex" in refusal(SOURCE, {"of_integers": "(c16[:])"})
