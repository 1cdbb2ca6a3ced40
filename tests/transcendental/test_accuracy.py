"""Each function against the true value, with and without FMA. `pytest -s` shows the errors."""

import math
import subprocess
import sys

import numpy as np
import pytest
from harness import REPOSITORY
from transcendental.programs import BINARY, CPUS, DTYPES, FUNCTIONS, SCIPY, compiled
from transcendental.references import true_value, ulps
from transcendental.samples import arguments, special_values

each_dtype = pytest.mark.parametrize("dtype", DTYPES)
each_function = pytest.mark.parametrize("name", FUNCTIONS)


def worst_error(name, cpu, operands, true):
    got = compiled(name, cpu, *operands)
    assert got.dtype == operands[0].dtype
    errors = ulps(got, true)
    if name in ("sin", "cos", "tan"):
        # A huge angle goes to the C library, as in `math`, and glibc loses digits near the zeros.
        [x] = operands
        for at in np.flatnonzero((abs(x) > 6.5e6) & np.isfinite(x) & (errors > 2)):
            if got[at] == getattr(math, name)(x[at]):
                errors[at] = 0
    at = errors.argmax()
    assert errors[at] <= 2, f"{cpu}: {name}{[x[at] for x in operands]} = {got[at]}, not {true[at]}"
    return errors[at]


@each_dtype
@each_function
def test_the_whole_range_is_within_two_ulp(name, dtype):
    operands = arguments(name, dtype)
    true = true_value(name, *operands)
    print(name, dtype, *(f"{cpu} {worst_error(name, cpu, operands, true):.2f}" for cpu in CPUS))


@each_dtype
@each_function
def test_special_values(name, dtype):
    operands = [x.ravel() for x in np.meshgrid(*[special_values(dtype)] * (1 + (name in BINARY)))]
    true = true_value(name, *operands)
    with np.errstate(all="ignore"):
        expected = true.astype(dtype) if name in SCIPY else getattr(np, name)(*operands)
    exact = ~np.isfinite(expected) | (true == 0) | (abs(true) == 1)
    for cpu in CPUS:
        worst_error(name, cpu, operands, true)
        np.testing.assert_array_equal(compiled(name, cpu, *operands)[exact], expected[exact])


def exact_cases(limits):
    """Arguments whose results should be correctly rounded, as most are representable."""
    whole_up_to = 2 ** (limits.nmant + 1)
    exponents = np.arange(limits.minexp - limits.nmant, limits.maxexp)
    decades = range(-int(np.log10(limits.max)) + 1, int(np.log10(limits.max)) + 1)
    powers = [(x, n) for x in range(-999, 1000) for n in range(54) if abs(x) ** n <= whole_up_to]
    roots = np.arange(256.0)
    m, n = np.tril_indices(45, -1)
    yield "exp", [0, 1]
    yield "exp2", exponents
    yield "log", [1]
    yield "log2", 2.0**exponents
    yield "log10", [float(f"1e{n}") for n in decades]
    yield "power", 2, exponents
    yield "power", 0.5, -exponents
    yield "power", *zip(*powers, strict=True)
    yield "power", roots**2, [[0.5], [1.5]]
    yield "power", np.geomspace(1e-37, 1e37, 5000), 1
    yield "cbrt", (roots - 128) ** 3
    yield "cbrt", 2.0 ** exponents[exponents % 3 == 0]
    yield "hypot", m**2 - n**2, 2 * m * n
    yield "hypot", 1.7 * 2.0**exponents, 0
    yield "sin", [np.pi / 2, np.pi]
    yield "cos", [0, np.pi / 2, np.pi]
    yield "arcsin", [-1, 1]
    yield "arccos", [-1, 0, 1]
    yield "arctan", [-1, 1, np.inf]
    yield "arctan2", *np.meshgrid(*[[-np.inf, -3, -0.0, 0, 3, np.inf]] * 2)
    yield "tanh", [-np.inf, 30]
    yield "erf", [-np.inf, 7]
    yield "erfc", [-np.inf, 0]
    yield "expit", [0, 50]


@each_dtype
@pytest.mark.parametrize("cpu", CPUS)
def test_exact_results(cpu, dtype):
    for name, *given in exact_cases(np.finfo(dtype)):
        operands = [x.astype(dtype).ravel() for x in np.broadcast_arrays(*given)]
        expected = true_value(name, *operands).astype(dtype)
        np.testing.assert_array_equal(compiled(name, cpu, *operands), expected, name)


def test_the_coefficients_are_what_the_script_derives():
    script = REPOSITORY / "scripts/fit_polynomials.py"
    derived = subprocess.check_output([sys.executable, script], text=True)
    assert derived == (REPOSITORY / "src/prelude/transcendental/coefficients.py").read_text()
