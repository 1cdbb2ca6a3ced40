"""Where a quantile lies among sorted values, by the methods of Hyndman and Fan and by NumPy's own."""

from typing import Any

from ..intrinsics import cast, category, primitive, static_error, type_of

DISCRETE = ("inverted_cdf", "closest_observation", "lower", "higher", "nearest")
# The alpha and beta of the methods that differ only in their plotting positions.
_PLOTTED = (
    ("interpolated_inverted_cdf", 0, 1),
    ("hazen", 0.5, 0.5),
    ("weibull", 0, 0),
    ("median_unbiased", 1 / 3, 1 / 3),
    ("normal_unbiased", 3 / 8, 3 / 8),
)
_ALL = ("linear", "midpoint", "averaged_inverted_cdf", *DISCRETE, *(row[0] for row in _PLOTTED))


def check(method: str) -> None:
    if category(method) != "str" or method not in _ALL:
        static_error("this is no `method` for quantiles", f"the methods are {_ALL}")


def rank(method: str, length: int, q: Any) -> int:
    """Of the one value that is the quantile."""
    share = q + 0.0
    if method == "inverted_cdf":
        position = primitive("ceil", length * share - 1)
    elif method == "closest_observation":  # A tie goes to the even rank, counting from 1.
        position = primitive("rint", length * share) - 1
    else:
        rounding = "ceil" if method == "higher" else "rint" if method == "nearest" else "floor"
        position = primitive(rounding, (length - 1) * share)
    return primitive("min", primitive("max", cast(position, int), 0), length - 1)


def place(method: str, length: int, share: Any) -> tuple[int, Any]:
    """The rank below the quantile, which may be -1, and how far it is to the next."""
    position = _position(method, length, share)
    below = primitive("min", cast(primitive("floor", position), int), length - 1)
    # NumPy counts the last rank from the end, which keeps the sign of a zero.
    way = position - cast(-1 if below == length - 1 else max(below, 0), type_of(position))
    if method == "averaged_inverted_cdf":
        way = cast(0.5 if way == 0 else 1, type_of(way))
    elif method == "midpoint":
        way = cast(0 if position % 1 == 0 else 0.5, type_of(way))
    return below, way


def _position(method: str, length: int, share: Any) -> Any:
    for name, alpha, beta in _PLOTTED:
        if method == name:
            return length * share + (alpha + share * (1 - alpha - beta)) - 1
    if method == "averaged_inverted_cdf":
        return length * share - 1
    position = (length - 1) * share
    if method == "midpoint":
        return 0.5 * (primitive("floor", position) + primitive("ceil", position))
    return position
