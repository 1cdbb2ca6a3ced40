"""The builtin `hash`, with CPython's results."""

from typing import Any

from .arithmetic.floats import is_infinite, is_nan
from .containers.tuples import LongTuple
from .conversion import NUMBERS, index
from .intrinsics import (
    address_of,
    bitcast,
    cast,
    category,
    class_of,
    codes_of,
    describe,
    is_object,
    libm,
    primitive,
    routine,
    static_error,
)
from .numpy.dtypes import kind, uint64
from .protocols import method

# A number's hash is its value modulo this prime, so equal numbers agree whatever their classes.
_BITS = 61
_MODULUS = (1 << _BITS) - 1

_INFINITY, _IMAGINARY = 314159, 1000003

# Those of xxHash, which mixes the items of a tuple.
_PRIME_1, _PRIME_2, _PRIME_5 = 11400714785074694791, 14029467366897019727, 2870177450012600261


def hash(obj: Any, /) -> int:
    what = category(obj)
    if what in NUMBERS:
        return _of_number(obj)
    if what in ("str", "bytes"):
        return routine("pycc_hash_string", int, codes_of(obj))
    if what == "tuple" or class_of(obj) is LongTuple:
        return _of_tuple(obj)
    if what == "none":
        return libm("pycc_hash_none", 0)
    if class_of(obj) is frozenset:
        return _of_set(obj)
    if method(obj, "__hash__") is not None:
        # A class of the prelude may give the tuple or the string that stands for its instance.
        given = obj.__hash__()
        return hash(given) if category(given) in ("tuple", "str") else _valid(index(given))
    if class_of(obj) is not None and is_object(obj) and method(obj, "__eq__") is None:
        return address_of(obj) >> 4
    static_error(f"unhashable type: `{describe(obj)}`")


def _valid(number: int) -> int:
    """In C, -1 stands for an error."""
    return -2 if number == -1 else number


def _of_number(x: Any) -> int:
    if kind(x) == "c":
        imaginary = primitive("mul", _of_number(x.imag), _IMAGINARY)
        return _valid(primitive("add", _of_number(x.real), imaginary))
    if kind(x) == "f":
        return _of_float(cast(x, float))
    if kind(x) == "u":
        return cast(cast(x, uint64) % _MODULUS, int)
    n = x if category(x) == "wide" else cast(x, int)
    return _valid(n % -_MODULUS if n < 0 else n % _MODULUS)


def _of_float(x: float) -> int:
    if is_nan(x):
        return 0
    if is_infinite(x):
        return _INFINITY if x > 0 else -_INFINITY
    bits = bitcast(x, int)
    exponent, fraction = bits >> 52 & 0x7FF, bits & (1 << 52) - 1
    whole = fraction | (1 << 52 if exponent > 0 else 0)
    # Doubling, modulo the prime, rotates the bits.
    turns = (max(exponent, 1) - 1075) % _BITS
    size = primitive("shl", whole, turns) & _MODULUS | whole >> _BITS - turns
    return _valid(-size if x < 0 else size)


def _of_tuple(items: tuple[Any, ...]) -> int:
    state = cast(_PRIME_5, uint64)
    for item in items:
        state += cast(hash(item), uint64) * cast(_PRIME_2, uint64)
        state = (state << 31 | state >> 33) * cast(_PRIME_1, uint64)
    mixed = cast(state + (cast(len(items), uint64) ^ _PRIME_5 ^ 3527539), int)
    return 1546275796 if mixed == -1 else mixed


def _of_set(items: frozenset[Any]) -> int:
    state = cast(len(items) + 1, uint64) * 1927868237
    for item in items:
        code = cast(hash(item), uint64)
        state ^= (code ^ 89869747 ^ code << 16) * 3644798167
    mixed = cast((state ^ state >> 11 ^ state >> 25) * 69069 + 907133923, int)
    return 590923713 if mixed == -1 else mixed
