"""`str` of an array, as NumPy writes it under its default print options."""

from typing import Any

from .. import math
from .. import numpy as np
from ..intrinsics import length_of, outlined, shape_of, static_range
from ..numpy.dtypes import kind, strong

_LINE, _MOST_ITEMS, _EDGE, _MOST_DIGITS = 75, 1000, 3, 8

# For a column of floats: the widths before and after the point, and that of the exponent or 0.
Style = tuple[int, int, int]


def array_text(a: Any) -> str:
    return f"{a[()]!s}" if a.ndim == 0 else _text(a)


@outlined
def _text(a: Any) -> str:
    if a.size == 0:
        return "[]"
    gaps = tuple(a.size > _MOST_ITEMS and length > 2 * _EDGE for length in shape_of(a))
    for axis in static_range(a.ndim):
        length = a.shape[axis]
        kept = np.arange(2 * _EDGE if gaps[axis] else length)
        kept[_EDGE:] += length - kept.size
        a = np.take(a, kept, axis)
    return _nested(a, gaps, _writer(a.ravel()), 1)


def _nested(a: Any, gaps: tuple[bool, ...], write: Any, depth: int) -> str:
    """`gaps` says for each axis whether its middle has been left out."""
    margin, text, line = " " * depth, "", ""
    for position in range(a.shape[0] + gaps[0]):
        item = a[position - (gaps[0] and position > _EDGE)]
        is_gap = gaps[0] and position == _EDGE
        if length_of(gaps) > 1:
            text += line + "\n" * (a.ndim - 1) + margin if position else ""
            line = "..." if is_gap else _nested(item, gaps[1:], write, depth + 1)
        else:
            word = "..." if is_gap else write(item)
            if position and 2 * depth + len(line) + 1 + len(word) > _LINE:
                text, line = f"{text}{line.rstrip()}\n{margin}", word
            else:
                line = f"{line} {word}" if position else word
    return f"[{text}{line}]"


def _writer(values: Any) -> Any:
    """A function that gives the text of each of these numbers, all of one width."""
    if kind(values) == "b":
        return lambda x: " True" if x else "False"
    if kind(values) in "ui":
        width = max(len(f"{values.min()!s}"), len(f"{values.max()!s}"))
        return lambda x: f"{x!s}".rjust(width)
    real = _style(values.real, "")
    if kind(values) == "f":
        return lambda x: _float(x, real, "")
    imaginary = _style(values.imag, "+")

    def write(z: Any) -> str:
        last = _float(z.imag, imaginary, "+")
        return _float(z.real, real, "") + f"{last.rstrip()}j".ljust(len(last) + 1)

    return write


@outlined
def _parts(x: Any, digits: int, is_scientific: bool) -> tuple[str, str, str]:
    """The digits of `abs(x)` before and after the point, and the exponent. With -1 for `digits`,
    there are the fewest that tell it from its neighbours."""
    text, size = "", abs(float(x))
    for count in range(max(digits, 0), (_MOST_DIGITS if digits < 0 else digits) + 1):
        text = f"{size:.{count}e}" if is_scientific else f"{size:.{count}f}"
        if strong(x)(float(text)) == size:
            break
    number, _, exponent = text.partition("e")
    whole, _, fraction = number.partition(".")
    return whole, fraction.rstrip("0") if digits < 0 else fraction, exponent


def _sign(x: Any, plus: str) -> str:
    return "-" if math.copysign(1.0, x) < 0 and x == x else plus


@outlined
def _style(values: Any, plus: str) -> Style:
    least, most = strong(values)(math.inf), strong(values)(0)
    for x in values:
        if math.isfinite(x) and x != 0:
            least, most = min(least, abs(x)), max(most, abs(x))
    limit = 1e6 if values.itemsize == 4 else 1e8
    is_scientific = most >= limit or least < 0.0001 or most / least > 1000
    before, after, power, whole_width = 0, 0, 0, 0
    for x in values:
        if math.isfinite(x):
            whole, fraction, exponent = _parts(x, -1, is_scientific)
            before = max(before, len(_sign(x, plus)) + len(whole))
            after, power = max(after, len(fraction)), max(power, len(exponent))
        else:
            whole_width = max(whole_width, len(_sign(x, plus)) + 3)
    return max(before, whole_width - _tail(after, power)), after, power


def _tail(after: int, power: int) -> int:
    """The width from the point on."""
    return 1 + after + (power and power + 1)


@outlined
def _float(x: Any, style: Style, plus: str) -> str:
    before, after, power = style
    if not math.isfinite(x):
        return f"{_sign(x, plus)}{abs(float(x))}".rjust(before + _tail(after, power))
    whole, fraction, exponent = _parts(x, after if power else -1, power > 0)
    ending = f"e{exponent[0]}{exponent[1:].zfill(power - 1)}" if power else ""
    return f"{_sign(x, plus) + whole:>{before}}.{fraction.ljust(after)}{ending}"
