"""Derives the constants of src/prelude/transcendental.

    python scripts/fit_polynomials.py > src/prelude/transcendental/coefficients.py

Each polynomial is a weighted least-squares fit at Chebyshev nodes, which is close to minimax.
Coefficients are rounded one at a time, and the later ones make up for the earlier ones' rounding.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import mpmath as mp  # type: ignore[import-untyped]

Real = Any
PRECISIONS = (24, 53)
NODES = 200

mp.mp.prec = 320


class Fit(NamedTuple):
    """A polynomial P such that `target(x) = fixed(x) + factor(x) * P(variable(x))`."""

    name: str
    formula: str
    terms: tuple[int, int]
    interval: tuple[Real, Real]
    target: Callable[[Real], Real]
    fixed: Callable[[Real], Real]
    factor: Callable[[Real], Real]
    variable: Callable[[Real], Real] = lambda x: x
    # What the error is measured against, if not the target.
    scale: Callable[[Real], Real] | None = None
    # Where the interval ends for float32, if sooner.
    single_end: Real = None


def odd(name: str, terms: tuple[int, int], end: Real, target: Callable[[Real], Real]) -> Fit:
    formula = f"{name.lower()}(x) = x + x**3 P(x**2)"
    return Fit(name, formula, terms, (0, end), target, lambda x: x, lambda x: x**3, square)


def square(x: Real) -> Real:
    return x * x


def zero(_: Real) -> Real:
    return 0


def one(_: Real) -> Real:
    return 1


def log_of_ratio(s: Real) -> Real:
    return mp.log((2 + s) / (2 - s))


# A little more than the exact reduced ranges, since the quotients that pick them are rounded.
HALF_OCTAVE = (-0.355, 0.355)
RATIO = (0, 0.3432)
EIGHTH_TURN = 0.792

FITS = [
    Fit("EXP", "exp(x) = 1 + x + x**2 P(x)", (5, 10), HALF_OCTAVE, mp.exp, lambda x: 1 + x, square),
    Fit("EXPM1", "expm1(x) = x + x**2 P(x)", (6, 11), HALF_OCTAVE, mp.expm1, lambda x: x, square),
    Fit("EXP2", "2**x = 1 + x P(x)", (6, 11), (-0.5, 0.5), lambda x: 2**x, one, lambda x: x),
    odd("LOG", (3, 7), RATIO[1], log_of_ratio)._replace(
        formula="log((2 + x) / (2 - x)) = x + x**3 P(x**2)"
    ),
    Fit(
        "PRECISE_LOG",
        "log((2 + x) / (2 - x)) = x + x**3 / 12 + x**5 P(x**2)",
        (3, 7),
        RATIO,
        log_of_ratio,
        lambda x: x + x**3 / 12,
        lambda x: x**5,
        square,
    ),
    odd("SIN", (3, 6), EIGHTH_TURN, mp.sin),
    Fit("COS", "cos(x) = 1 + x**2 P(x**2)", (4, 7), (0, EIGHTH_TURN), mp.cos, one, square, square),
    odd("ARCSIN", (5, 12), 0.5, mp.asin),
    # Past 1, so that the error does not peak there and arctan(1) rounds to pi/4.
    odd("ARCTAN", (9, 20), 1.01, mp.atan),
    odd("TANH", (5, 11), 0.625, mp.tanh),
    Fit("CBRT", "cbrt(x) = P(x), roughly", (3, 6), (0.707, 1.415), mp.cbrt, zero, one),
    Fit("ERF", "erf(x) = x + x P(x**2)", (7, 12), (0, 1), mp.erf, lambda x: x, lambda x: x, square),
    Fit(
        "ERF_NEAR_ZERO",
        "erf(x) = x + x P(x**2)",
        (5, 9),
        (0, 0.5),
        mp.erf,
        lambda x: x,
        lambda x: x,
        square,
    ),
    Fit(
        "ERF_TAIL",
        "log2(erfc(x)) = P(x - 1), with its error measured in erf(x)",
        (7, 17),
        (1, 6),
        lambda x: mp.log(mp.erfc(x), 2),
        zero,
        one,
        lambda x: x - 1,
        scale=lambda x: 1 / (mp.erfc(x) * mp.ln2),
        single_end=4,
    ),
    Fit(
        "ERFC",
        "erfc(x) exp(x**2) (x + 0.5) / 0.625 = 1 + P((x - 4) / (x + 4))",
        (11, 22),
        (0.5, 27.5),
        lambda x: mp.erfc(x) * mp.exp(x * x) * (x + 0.5) / 0.625,
        one,
        one,
        lambda x: (x - 4) / (x + 4),
        single_end=10.25,
    ),
]

# Constants as sums of floats, with the bits of each piece for float32 and for float64. A short
# piece gives exact products, and a negative count is a number of places after the binary point.
SPLITS = [
    ("LN_2", mp.ln2, (16, 24), (42, 53)),
    ("LOG10_2", mp.log10(2), (12, 24), (32, 53)),
    ("LOG2_E", 1 / mp.ln2, (12, 24), (26, 53)),
    ("LOG10_E", 1 / mp.ln10, (12, 24), (26, 53)),
    ("QUARTER_TURN", mp.pi / 2, (2, 24), (2, 53)),
    ("HALF_PI", mp.pi / 2, (24, 24, 24), (53, 53, 53)),
    ("HALF_PI_UNFUSED", mp.pi / 2, (12, -24, 12, 24), (31, -53, 31, 53)),
]


def rounded(x: Real, bits: int) -> float:
    if bits < 0:
        return float(mp.ldexp(mp.nint(mp.ldexp(x, -bits)), bits))
    with mp.workprec(bits):
        return float(+x)


def split(x: Real, widths: Sequence[int]) -> list[float]:
    pieces: list[float] = []
    for bits in widths:
        pieces.append(rounded(x - mp.fsum(pieces), bits))
    return pieces


def equations(fit: Fit, terms: int, precision: int) -> tuple[list[list[Real]], list[Real]]:
    """The columns, highest power first, and the right side of the weighted system."""
    start, end = fit.interval
    if precision == PRECISIONS[0] and fit.single_end:
        end = fit.single_end
    rows, wanted = [], []
    for node in range(NODES):
        x = start + (end - start) * mp.sinpi(mp.mpf(node + 0.5) / (2 * NODES)) ** 2
        target = fit.target(x)
        scale = fit.scale(x) if fit.scale else target
        factor, variable = fit.factor(x) / scale, fit.variable(x)
        rows.append([factor * variable**power for power in reversed(range(terms))])
        wanted.append((target - fit.fixed(x)) / scale)
    return [list(column) for column in zip(*rows, strict=True)], wanted


def solve(fit: Fit, terms: int, precision: int) -> tuple[list[float], Real]:
    """The coefficients from the lowest power up, and the largest relative error at the nodes."""
    columns, wanted = equations(fit, terms, precision)
    lower = mp.cholesky(mp.matrix([[mp.fdot(a, b) for a in columns] for b in columns]))
    projected = mp.lu_solve(lower, [mp.fdot(column, wanted) for column in columns])
    solution = [0.0] * terms
    for i in reversed(range(terms)):
        known = mp.fdot(lower[:, i], solution)
        solution[i] = rounded((projected[i] - known) / lower[i, i], precision)
    rows = zip(*columns, strict=True)
    error = max(abs(mp.fdot(row, solution) - b) for row, b in zip(rows, wanted, strict=True))
    return solution[::-1], error


def table(name: str, versions: Sequence[Sequence[float]]) -> str:
    lines = [f"{name} = ("]
    for values in versions:
        lines += ["    (", *(f"        {value!r}," for value in values), "    ),"]
    return "\n".join([*lines, ")"]).replace("e+", "e")


def main() -> None:
    print('"""Generated by scripts/fit_polynomials.py. Each table holds float32, then float64."""')
    for name, value, *widths in SPLITS:
        print(f"\n{table(name, [split(value, bits) for bits in widths])}")
    for fit in FITS:
        solved = [solve(fit, *size) for size in zip(fit.terms, PRECISIONS, strict=True)]
        errors = " and ".join(f"2**{math.log2(error):.1f}" for _, error in solved)
        print(f"\n# {fit.formula}\n# on [{fit.interval[0]}, {fit.interval[1]}], within {errors}")
        print(table(fit.name, [coefficients for coefficients, _ in solved]))


if __name__ == "__main__":
    main()
