"""The runtime's routines for strings and bytes, by way of Python's own."""

from collections.abc import Iterable

from .arrays import Array, nothing
from .calls import Call


def codes(array: Array) -> list[int]:
    return [array.load(position)[0] for position in range(array.shape[0])]


def decoded(array: Array) -> str:
    return "".join(map(chr, codes(array)))


def new_string(call: Call, dtype: str, contents: list[int]) -> tuple[bool, Array]:
    if not (array := call.allocate(dtype, (len(contents),))):
        return False, nothing(dtype, 1)
    array.fill((code,) for code in contents)
    return True, array


def pycc_text(call: Call, pieces: Iterable[object]) -> tuple[bool, Array]:
    return new_string(call, "u4", [ord(it) for piece in pieces for it in str(piece)])


def pycc_concatenate(call: Call, left: Array, right: Array) -> tuple[bool, Array]:
    return new_string(call, left.dtype, codes(left) + codes(right))
