"""`template % values` and `template.format(...)`.

A constant template is read at build time, and leaves the same code as an f-string.
"""

from collections.abc import Callable
from typing import Any

from ..conversion import NUMBERS, index, unwrapped
from ..intrinsics import category, describe, is_constant, length_of, static_range
from ..numpy.dtypes import kind
from ..protocols import method
from . import formats
from .codes import positions, readable
from .formats import Specification, count_at, is_among, peek, reject, specification


def _next_of(template: str, choices: str, start: int) -> int:
    """The position of the next of some characters, or the length."""
    for k in positions(template, start):
        if template[k] in choices:
            return k
    return len(template)


def _chosen(values: tuple[Any, ...], position: int, use: Callable[[Any], Any]) -> Any:
    """`use(values[position])` for values of any types, or None if there are too few."""
    if category(values) != "tuple":
        return use(values[position]) if position < len(values) else None
    for k in static_range(length_of(values)):
        if position == k:
            return use(values[k])
    return None


def _converted(value: Any, letter: int) -> str:
    return repr(value) if letter == ord("r") else str(value) if letter == ord("s") else ascii(value)


# The operator.


def interpolate(template: Any, values: Any) -> Any:
    if category(template) == "bytes":
        return _interpolated(template.decode("latin-1"), values, "bytes").encode("latin-1")
    return _interpolated(readable(template), values, "str")


def _interpolated(template: str, values: Any, result: str) -> str:
    items = values if isinstance(values, tuple) else (values,)
    if is_constant(len(items)):
        items = tuple(items)
    is_mapping = method(values, "__getitem__") is not None and not isinstance(values, tuple)
    cause = template, len(items)

    def taken(position: int, use: Callable[[Any], Any]) -> Any:
        found = _chosen(items, position, use)
        if found is None:
            reject(cause, TypeError, "not enough arguments for format string")
        return found

    text, start, used = "", 0, 0
    for _ in positions(template, 0):
        mark = _next_of(template, "%", start)
        if mark == len(template):
            break
        if peek(template, mark + 1) == ord("%"):
            text, start = f"{text}{template[start : mark + 1]}", mark + 2
            continue
        text, flags = f"{text}{template[start:mark]}", mark + 1
        if peek(template, flags) == ord("("):
            if not is_mapping:
                reject(template, TypeError, "format requires a mapping")
            flags = _next_of(template, ")", flags) + 1
        spec, start, used = _percent_field(template, flags, used, taken)
        show = _percent_writer(spec, template, result)
        if is_mapping and flags > mark + 1:
            text = f"{text}{show(values[template[mark + 2 : flags - 1]])}"
        else:
            text, used = f"{text}{taken(used, show)}", used + 1
    if used < len(items) and not is_mapping and category(values) not in ("list", "array"):
        reject(cause, TypeError, "not all arguments converted during string formatting")
    return f"{text}{template[start:]}"


def _percent_field(
    template: str, start: int, used: int, taken: Callable[..., Any]
) -> tuple[Specification, int, int]:
    """The field after a `%`, the position after it, and how many values are used after its `*`s."""

    def star(value: Any) -> int:
        if category(value) != "python" or kind(value) not in "bi":
            reject(template, TypeError, "* wants int")
        return index(value)

    def count(position: int, used: int) -> tuple[int, int, int]:
        if peek(template, position) == ord("*"):
            return taken(used, star), position + 1, used + 1
        return *count_at(template, position), used

    position = start
    for k in positions(template, start):
        if template[k] not in "-+ #0":
            break
        position = k + 1
    flags, precision = template[start:position], -1
    width, position, used = count(position, used)
    if peek(template, position) == ord("."):
        precision, position, used = count(position + 1, used)
        precision = max(precision, 0)
    position += is_among(peek(template, position), "hlL")
    if position >= len(template):
        reject(template, ValueError, "incomplete format")
    if precision >= 1 << 31:
        raise ValueError("precision too big")
    letter = ord(template[position])
    is_left = "-" in flags or width < 0
    has_zeros = "0" in flags and not is_left and not is_among(letter, "srabc")
    spec = specification(
        ord("0") if has_zeros else ord(" "),
        ord("<") if is_left else ord("=") if has_zeros else ord(">"),
        abs(width),
        precision,
        ord("d") if is_among(letter, "iu") else letter,
        sign=ord("+") if "+" in flags else ord(" ") if " " in flags else 0,
        is_alternate="#" in flags,
    )
    return spec, position + 1, used


def _percent_writer(spec: Specification, template: str, result: str) -> Callable[[Any], str]:
    def write(value: Any) -> str:
        letter = spec.letter
        if is_among(letter, "sra" if result == "str" else "srab"):
            text = _percent_text(value, letter, template, result)
            return formats.padded(text if spec.precision < 0 else text[: spec.precision], spec)
        if not is_among(letter, "cdoxXeEfFgG"):
            reject(template, ValueError, f"unsupported format character '{chr(letter)}'")
        x = unwrapped(value)
        if letter == ord("c") and category(x) == result and len(x) == 1:
            return formats.padded(chr(ord(x)), spec)
        if category(x) not in NUMBERS or kind(x) == "c":
            reject(
                template,
                TypeError,
                f"%{chr(letter)} format: a real number is required, not {describe(x)}",
            )
        if is_among(letter, "eEfFgG"):
            return formats.number(x, spec)
        if kind(x) == "f" and letter != ord("d"):
            reject(
                template,
                TypeError,
                f"%{chr(letter)} format: an integer is required, not {describe(x)}",
            )
        if letter == ord("c"):
            if result == "bytes" and not 0 <= x < 256:
                raise OverflowError("%c arg not in range(256)")
            return formats.padded(formats.character(int(x)), spec)
        return _percent_integer(x if kind(x) == "u" else int(x), spec)

    return write


def _percent_text(value: Any, letter: int, template: str, result: str) -> str:
    if result == "str":
        return _converted(value, letter)
    if is_among(letter, "ra"):
        return ascii(value)
    if category(value) != "bytes":
        reject(template, TypeError, f"%b requires a bytes-like object, not '{describe(value)}'")
    return value.decode("latin-1")


def _percent_integer(x: Any, spec: Specification) -> str:
    """Here a precision is the least number of digits."""
    if spec.precision < 0:
        return formats.number(x, spec)
    has_prefix = spec.is_alternate and spec.letter != ord("d")
    width = spec.precision + (spec.sign != 0 or bool(x < 0)) + 2 * has_prefix
    width = max(width, spec.width) if spec.align == ord("=") else width
    zeros = specification(
        ord("0"), ord("="), width, -1, spec.letter, spec.sign, 0, spec.is_alternate
    )
    return formats.padded(formats.number(x, zeros), spec)


# The methods.

Use = Callable[[Any], str]

# In place of the number of the next `{}`, once a field has had a number of its own.
_NUMBERED = -1


def format(template: str, values: tuple[Any, ...], keywords: tuple[Any, ...]) -> str:
    """`keywords` holds pairs of a name and a value."""

    def named(name: str, use: Use) -> str:
        for keyword, value in keywords:
            if name == keyword:
                return use(value)
        if is_constant(name):
            reject(template, KeyError, f"there is no value for the field `{{{name}}}`")
        raise KeyError(name)

    return _expanded(readable(template), values, named, 0, False)[0]


def format_map(template: str, mapping: Any, /) -> str:
    return _expanded(readable(template), (), lambda name, use: use(mapping[name]), 0, False)[0]


def _expanded(
    template: str, values: tuple[Any, ...], named: Callable[..., str], auto: int, is_nested: bool
) -> tuple[str, int]:
    """`auto` is the number of the next `{}`, which is also given back."""
    text, start = "", 0
    for _ in positions(template, 0):
        mark = _next_of(template, "{}", start)
        if mark == len(template):
            break
        if peek(template, mark + 1) == ord(template[mark]):
            text, start = f"{text}{template[start : mark + 1]}", mark + 2
            continue
        if template[mark] == "}" or mark + 1 == len(template):
            reject(template, ValueError, f"Single '{template[mark]}' encountered in format string")
        name, conversion, spec, after = _field(template, mark + 1)
        first = _next_of(name, ".[", 0)
        number, auto = _numbered(name[:first], auto)
        if "{" in spec:
            if is_nested:
                reject(template, ValueError, "Max string recursion exceeded")
            spec, auto = _expanded(spec, values, named, auto, True)
        show = _field_writer(name[first:], conversion, spec)
        found = named(name[:first], show) if number < 0 else _chosen(values, number, show)
        if found is None:
            message = f"Replacement index {number} out of range for positional args tuple"
            reject(template, IndexError, message)
        text, start = f"{text}{template[start:mark]}{found}", after
    return f"{text}{template[start:]}", auto


def _field(template: str, start: int) -> tuple[str, int, str, int]:
    """The name, conversion and specification after a `{`, and the position after the `}`."""
    position, in_brackets = len(template), False
    for k in positions(template, start):
        if not in_brackets and template[k] in "{}:!":
            position = k
            break
        in_brackets = template[k] == "[" or (in_brackets and template[k] != "]")
    name, conversion = template[start:position], 0
    if peek(template, position) == ord("!"):
        conversion, position = peek(template, position + 1), position + 2
        if not is_among(conversion, "rsa"):
            reject(template, ValueError, f"Unknown conversion specifier {chr(conversion)}")
    if peek(template, position) == ord("}"):
        return name, conversion, "", position + 1
    if peek(template, position) != ord(":"):
        reject(template, ValueError, "expected '}' before end of string")
    depth = 1
    for k in positions(template, position):
        depth += (template[k] == "{") - (template[k] == "}")
        if depth == 0:
            return name, conversion, template[position + 1 : k], k + 1
    reject(template, ValueError, "unmatched '{' in format spec")


def _numbered(name: str, auto: int) -> tuple[int, int]:
    """The position of a field's value, or -1 if it has a keyword, and the next `auto`."""
    number, end = count_at(name, 0)
    if end < len(name):
        return -1, auto
    if auto == _NUMBERED if len(name) == 0 else auto > 0:
        reject(name, ValueError, "cannot switch between automatic and manual field numbering")
    return (auto, auto + 1) if len(name) == 0 else (number, _NUMBERED)


def _field_writer(path: str, conversion: int, spec: str) -> Use:
    def write(value: Any) -> str:
        part = _followed(value, path)
        if conversion != 0:
            return formats.format(_converted(part, conversion), spec)
        return formats.format(part, spec)

    return write


def _followed(value: Any, path: str) -> Any:
    """The attributes and items that the rest of a field's name asks for, as in `.real[0]`."""
    if len(path) == 0:
        return value
    if not is_constant(path):
        raise NotImplementedError(
            "a field can name attributes or items only in a constant template"
        )
    if path[0] == ".":
        end = _next_of(path, ".[", 1)
        return _followed(getattr(value, path[1:end]), path[end:])
    end = _next_of(path, "]", 1)
    if path[0] != "[" or end == 1:
        reject(path, ValueError, "Only '.' or '[' may follow ']' in format field specifier")
    number, after = count_at(path, 1)
    return _followed(value[number if after == end else path[1:end]], path[end + 1 :])
