"""Polynomials, rounding, and sums, products and quotients that keep their rounding errors."""

from typing import Any

from ..arithmetic.floats import like
from ..intrinsics import cast, has_fma, length_of, primitive, promote, static_range
from .bits import integral_from, to_bits, upper_half


def mul_add(a: Any, b: Any, c: Any) -> Any:
    """`a * b + c`, rounded once or twice as the CPU allows. Operands may be Python floats."""
    kind = promote(a, b, c)
    return primitive("mul_add", cast(a, kind), cast(b, kind), cast(c, kind))


def at_most(x: Any, limit: Any) -> Any:
    """One instruction, which lets a NaN in `x` through."""
    return like(x, limit) if x > limit else x


def at_least(x: Any, limit: Any) -> Any:
    return like(x, limit) if x < limit else x


def clamp(x: Any, limit: Any) -> Any:
    return at_most(at_least(x, -limit), limit)


def nearest_integer(x: Any, factor: float, offset: int) -> tuple[Any, Any]:
    """`n = rint(x * factor)` as a float, and an integer whose low bits are those of `n + offset`.

    Adding a large number pushes the fraction out, and leaves the integer at the end of the bits.
    """
    large = 1.5 * integral_from(x) + offset
    shifted = mul_add(x, factor, large)
    return shifted - large, to_bits(shifted)


def polynomial(x: Any, coefficients: tuple[Any, ...]) -> Any:
    """Coefficients go from the lowest power up. The last step is Horner's, for accuracy."""
    return mul_add(x, _estrin(x, coefficients[1:]), coefficients[0])


def _estrin(x: Any, terms: tuple[Any, ...]) -> Any:
    """Joins neighbouring terms independently of each other, so that their latencies overlap."""
    count = length_of(terms)
    if count == 1:
        return terms[0]
    if count <= 4:
        return polynomial(x, terms)
    pairs = tuple(_estrin(x, terms[2 * i : 2 * i + 2]) for i in static_range((count + 1) // 2))
    return _estrin(x * x, pairs)


def odd_tail(x: Any, square: Any, coefficients: tuple[float, ...], addend: Any) -> Any:
    """`addend + x**3 P(x**2)`."""
    return mul_add(x * square, polynomial(square, coefficients), addend)


def sum_and_error(large: Any, small: Any) -> tuple[Any, Any]:
    """The rounded sum and its error. `large` has no bit below the last place of `small`."""
    total = large + small
    return total, (large - total) + small


def residue(a: Any, b: Any, c: Any) -> Any:
    """`c - a * b` where the two nearly cancel, without rounding the product first."""
    if has_fma():
        return mul_add(-a, b, c)
    a_head, b_head = upper_half(a), upper_half(b)
    return (c - a_head * b_head) - a_head * (b - b_head) - (a - a_head) * b


def product_and_error(a: Any, b: Any) -> tuple[Any, Any]:
    """The rounded product and its error."""
    product = a * b
    return product, -residue(a, b, product)


def quotient(top: Any, top_error: Any, bottom: Any, bottom_error: Any) -> Any:
    """`(top + top_error) / (bottom + bottom_error)`, rounded once in effect."""
    inverse = 1.0 / bottom
    estimate = top * inverse
    remainder = mul_add(-estimate, bottom_error, residue(estimate, bottom, top) + top_error)
    return mul_add(remainder, inverse, estimate)
