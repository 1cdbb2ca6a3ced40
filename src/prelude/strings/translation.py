"""`str.maketrans` and `str.translate`."""

from typing import Any

from ..containers.iterators import transformed
from ..intrinsics import category, class_of, string_of
from .codes import at, codes_like, size
from .splitting import join


def maketrans(x: Any, y: Any = ..., z: Any = ..., /) -> dict[int, Any]:
    table: dict[int, Any] = {}
    if y is ...:
        for key, value in x.items():
            if category(key) == "str" and len(key) != 1:
                raise ValueError("string keys in translate table must be of length 1")
            table[ord(key) if category(key) == "str" else key] = value
        return table
    old, new = codes_like("", x), codes_like("", y)
    if size(old) != size(new):
        raise ValueError("the first two maketrans arguments must have equal length")
    for k in range(size(old)):
        table[at(old, k)] = at(new, k)
    if z is not ...:
        for c in string_of(codes_like("", z)):
            table[ord(c)] = None
    return table


def _looked_up(table: Any, code: int) -> Any:
    if class_of(table) is dict:
        return table.get(code, code)
    try:
        return table[code]
    except LookupError:
        return code


def _as_text(entry: Any) -> str:
    return "" if entry is None else entry if category(entry) == "str" else chr(entry)


def translate(string: str, table: Any, /) -> str:
    return join("", transformed(string, lambda c: _as_text(_looked_up(table, ord(c)))))
