"""The meaning of every operator that the compiler does not do itself.

The compiler covers the plain arithmetic of real scalars, so using it here does not recur.
"""

from collections.abc import Callable
from typing import Any

from . import sequences
from .arithmetic import complexes, integers, python
from .arithmetic.floats import INF
from .conversion import NUMBERS, construct
from .intrinsics import (
    cast,
    category,
    describe,
    dtype_of,
    fold,
    is_constant,
    length_of,
    load,
    parts_of,
    primitive,
    promote,
    shape_of,
    static_error,
    type_of,
)
from .numpy import indexing, products
from .numpy.dtypes import False_, bool_, float64, kind
from .numpy.elementwise import kernels, loops, table
from .numpy.elementwise.driver import apply, call
from .numpy.elementwise.ufunc import definition
from .strings import operators as strings
from .strings import templates
from .strings.codes import STRINGS

Rule = Callable[[Any, Any], Any] | None

# Between NumPy's scalars these do not go through the ufunc, and round differently.
_SCALAR_MULTIPLY = definition("multiply", loops.common("buifc"), kernels.scalar_multiply)
_SCALAR_POWER = definition("power", loops.numeric("uifc"), kernels.scalar_power)


def _unsupported(symbol: str, a: Any, b: Any) -> Any:
    has_list = "list" in (describe(a), describe(b)) and symbol != "+"
    static_error(
        f"unsupported operand types for {symbol}: {describe(a)} and {describe(b)}",
        "for arithmetic on the items, make it an array with `np.array`" if has_list else "",
    )


def _is_numpy_operation(a: Any, b: Any) -> bool:
    left, right = category(a), category(b)
    if left == "array" or right == "array":
        return True
    if left == "python" and right == "numpy":
        # An np.float64 is a float, which Python's complex takes without asking NumPy.
        return not (type_of(a) is complex and type_of(b) is float64)
    return (left == "numpy" and right in NUMBERS) or (right == "numpy" and left == "wide")


def _arithmetic(
    symbol: str, ufunc: Any, a: Any, b: Any, ints: Rule, floats: Rule, complex_rule: Rule
) -> Any:
    """A ufunc, or the rule for the class that two Python numbers have in common."""
    if _is_numpy_operation(a, b):
        return apply(ufunc, (a, b))
    if category(a) not in NUMBERS or category(b) not in NUMBERS:
        return _unsupported(symbol, a, b)
    to = complex if type_of(a) is complex else promote(a, b, 0)
    if to is int and "wide" in (category(a), category(b)):
        return python.with_wide(symbol, a, b)
    rule = ints if to is int else floats if to is float else complex_rule
    if rule is None:
        return _unsupported(symbol, a, b)
    return rule(construct(to, a), construct(to, b))


def _has_array(a: Any, b: Any) -> bool:
    return category(a) == "array" or category(b) == "array"


def add(a: Any, b: Any, /) -> Any:
    if category(a) == "tuple" and category(b) == "tuple":
        return a + b
    if category(a) in STRINGS and category(b) == category(a):
        return strings.concatenate(a, b)
    return _arithmetic("+", table.add.core, a, b, _add, _add, complexes.add)


def sub(a: Any, b: Any, /) -> Any:
    return _arithmetic("-", table.subtract.core, a, b, _sub, _sub, complexes.subtract)


def mul(a: Any, b: Any, /) -> Any:
    if category(a) in STRINGS or category(b) in STRINGS:
        return strings.repeat(a, b) if category(a) in STRINGS else strings.repeat(b, a)
    ufunc = table.multiply.core if _has_array(a, b) else _SCALAR_MULTIPLY
    return _arithmetic("*", ufunc, a, b, _mul, _mul, complexes.multiply)


def truediv(a: Any, b: Any, /) -> Any:
    return _arithmetic("/", table.divide.core, a, b, _div, _div, complexes.python_divide)


def floordiv(a: Any, b: Any, /) -> Any:
    ufunc = table.floor_divide.core
    return _arithmetic("//", ufunc, a, b, lambda x, y: x // y, python.float_quotient, None)


def mod(a: Any, b: Any, /) -> Any:
    if category(a) in STRINGS:
        return templates.interpolate(a, b)
    ufunc = table.remainder.core
    return _arithmetic("%", ufunc, a, b, lambda x, y: x % y, python.float_remainder, None)


def pow(a: Any, b: Any, /) -> Any:
    shortcut = _power_shortcut(a, b)
    if shortcut is not None:
        return apply(shortcut.core, (a,))
    ufunc = table.power.core if _has_array(a, b) else _SCALAR_POWER
    rules = python.int_power, python.float_power, complexes.python_power
    return _arithmetic("**", ufunc, a, b, *rules)


def _power_shortcut(a: Any, b: Any) -> Any:
    """The ufunc that NumPy's arrays use in place of np.power for some Python exponents."""
    if category(a) != "array" or category(b) != "python" or not is_constant(b):
        return None
    if type_of(b) is int and b == 2:
        return table.square
    if kind(a) in "fc" and type_of(b) is int and b == -1:
        return table.reciprocal
    return table.sqrt if kind(a) in "fc" and type_of(b) is float and b == 0.5 else None


def lshift(a: Any, b: Any, /) -> Any:
    return _arithmetic("<<", table.left_shift.core, a, b, integers.shift_left, None, None)


def rshift(a: Any, b: Any, /) -> Any:
    return _arithmetic(">>", table.right_shift.core, a, b, integers.shift_right, None, None)


def _bitwise(symbol: str, ufunc: Any, a: Any, b: Any) -> Any:
    result = _arithmetic(symbol, ufunc.core, a, b, ufunc.core.kernel, None, None)
    return cast(result, bool) if category(result) == "python" and promote(a, b) is bool else result


def and_(a: Any, b: Any, /) -> Any:
    return _bitwise("&", table.bitwise_and, a, b)


def or_(a: Any, b: Any, /) -> Any:
    return _bitwise("|", table.bitwise_or, a, b)


def xor(a: Any, b: Any, /) -> Any:
    return _bitwise("^", table.bitwise_xor, a, b)


def matmul(a: Any, b: Any, /) -> Any:
    return products.matmul(a, b) if _has_array(a, b) else _unsupported("@", a, b)


def _add(x: Any, y: Any) -> Any:
    return x + y


def _sub(x: Any, y: Any) -> Any:
    return x - y


def _mul(x: Any, y: Any) -> Any:
    return x * y


def _div(x: Any, y: Any) -> Any:
    return x / y


# One operand.


def _is_numpy_operand(symbol: str, a: Any, python_kinds: str) -> bool:
    if category(a) in ("array", "numpy"):
        return True
    if category(a) not in NUMBERS or kind(a) not in python_kinds:
        static_error(f"bad operand type for {symbol}: {describe(a)}")
    return False


def neg(a: Any, /) -> Any:
    if _is_numpy_operand("unary -", a, "bifc"):
        return apply(table.negative.core, (a,))
    return complexes.negative(a) if kind(a) == "c" else 0 - a if kind(a) == "b" else -a


def pos(a: Any, /) -> Any:
    if _is_numpy_operand("unary +", a, "bifc"):
        return apply(table.positive.core, (a,))
    return cast(a, int) if kind(a) == "b" else a


def invert(a: Any, /) -> Any:
    return apply(table.invert.core, (a,)) if _is_numpy_operand("~", a, "bi") else pos(a) ^ -1


def abs(a: Any, /) -> Any:
    if _is_numpy_operand("abs()", a, "bifc"):
        return table.absolute(a) if category(a) == "array" else kernels.scalar_absolute(a)
    if category(a) == "wide":
        return a if a > 0 else 0 - a
    if kind(a) in "fc":
        return primitive("abs", a) if kind(a) == "f" else complexes.python_absolute(a)
    return integers.absolute(cast(a, int))


def truth(a: Any, /) -> bool:
    what = category(a)
    if what in ("python", "numpy"):
        return cast(a, bool)
    if what in ("tuple", "list", "str", "bytes"):
        return length_of(a) != 0
    if what == "range":
        return parts_of(a)[0] != 0
    if what == "iterator":
        static_error("the truth of an iterator is not supported")
    if what != "array":
        return a is not None
    size = 1
    for length in shape_of(a):
        size = primitive("mul", size, length)
    if size == 0:
        raise ValueError("The truth value of an empty array is ambiguous. Use a.size > 0")
    if size > 1:
        raise ValueError(
            "The truth value of an array with more than one element is ambiguous. "
            "Use a.any() or a.all()"
        )
    return cast(load(a, (0,) * length_of(shape_of(a))), bool)


# Comparisons.


def _stand_in(x: Any, other: Any) -> Any:
    """A number that compares with the Python number `other` as `x` does."""
    if category(x) != "wide" or category(other) == "wide":
        return x
    if kind(other) in "bi":
        return INF if x > 0 else -INF
    if not -(1 << 53) < x // (x & -x) < 1 << 53:
        static_error("no float equals this int", "write it as a float")
    return construct(float, x)


def _are_like_sequences(a: Any, b: Any) -> bool:
    return category(a) == category(b) and category(a) in ("tuple", "list")


def _is_complex_scalar_order(a: Any, b: Any) -> bool:
    """Unlike the ufuncs, NumPy's complex scalars overlook a NaN if the real parts decide."""
    if category(a) not in NUMBERS or category(b) not in NUMBERS or type_of(a) is bool_:
        return False
    return any(
        category(x) == "numpy" and kind(x) == "c" and type_of(x) is promote(a, b) for x in (a, b)
    )


def _order(symbol: str, ufunc: Any, a: Any, b: Any, compare: Callable[[Any, Any], Any]) -> Any:
    if _are_like_sequences(a, b):
        return sequences.ordered(a, b, compare)
    if category(a) in STRINGS and category(b) == category(a):
        return compare(strings.difference(a, b), 0)
    if _is_complex_scalar_order(a, b):
        z, w = (complexes.parts(construct(promote(a, b), x)) for x in (a, b))
        return compare(z[1], w[1]) if z[0] == w[0] else compare(z[0], w[0])
    if _is_numpy_operation(a, b):
        return apply(ufunc.core, (a, b))
    if category(a) not in NUMBERS or category(b) not in NUMBERS or "c" in (kind(a), kind(b)):
        return _unsupported(symbol, a, b)
    return compare(_stand_in(a, b), _stand_in(b, a))


def lt(a: Any, b: Any, /) -> Any:
    return _order("<", table.less, a, b, lambda x, y: x < y)


def le(a: Any, b: Any, /) -> Any:
    return _order("<=", table.less_equal, a, b, lambda x, y: x <= y)


def gt(a: Any, b: Any, /) -> Any:
    return _order(">", table.greater, a, b, lambda x, y: x > y)


def ge(a: Any, b: Any, /) -> Any:
    return _order(">=", table.greater_equal, a, b, lambda x, y: x >= y)


def eq(a: Any, b: Any, /) -> Any:
    return apply(table.equal.core, (a, b)) if _is_numpy_operation(a, b) else _equal("==", a, b)


def ne(a: Any, b: Any, /) -> Any:
    if _is_numpy_operation(a, b):
        return apply(table.not_equal.core, (a, b))
    return not _equal("!=", a, b)


def _equal(symbol: str, a: Any, b: Any) -> bool:
    left, right = category(a), category(b)
    if left in NUMBERS and right in NUMBERS:
        (x, y), (u, v) = _python_parts(_stand_in(a, b)), _python_parts(_stand_in(b, a))
        return cast(x == u and y == v, bool)
    if _are_like_sequences(a, b):
        return sequences.equal(a, b)
    if left in STRINGS and right == left:
        return strings.equal(a, b)
    if "dtype" in (left, right) and left in _DTYPE_LIKE and right in _DTYPE_LIKE:
        return dtype_of(a) is dtype_of(b)
    if a is None or b is None:
        return a is None and b is None
    if left != right and left in _PLAIN and right in _PLAIN:
        return False
    return _unsupported(symbol, a, b)


_DTYPE_LIKE = ("dtype", "type", "str")
_PLAIN = ("python", "tuple", "list", "range", "str", "bytes")


def _python_parts(x: Any) -> tuple[Any, Any]:
    return complexes.parts(x) if kind(x) == "c" else (x, 0)


# Containers.


def contains(a: Any, b: Any, /) -> bool:
    if category(a) == "range":
        return sequences.range_contains(a, b)
    if category(a) in STRINGS:
        return strings.contains(a, b)
    if category(a) != "array":
        return sequences.contains(a, b)
    matches = a == b
    if category(matches) != "array":
        return cast(matches, bool)
    return cast(fold(shape_of(matches), False_, lambda found, i: found | load(matches, i)), bool)


def getitem(a: Any, b: Any, /) -> Any:
    if category(a) == "array":
        return indexing.getitem(a, b)
    if category(a) in ("tuple", "list"):
        return sequences.item(a, b)
    if category(a) == "range":
        return sequences.range_item(a, b)
    if category(a) in STRINGS:
        return strings.getitem(a, b)
    if category(a) != "other":
        static_error(f"{describe(a)} cannot be indexed")
    return a.__getitem__(b)


def setitem(a: Any, b: Any, c: Any, /) -> None:
    if category(a) == "array":
        indexing.setitem(a, b, c)
    elif category(a) == "other":
        a.__setitem__(b, c)
    elif category(a) == "list":
        static_error("changing a list is not supported", "use a NumPy array")
    else:
        static_error(f"{describe(a)} does not support item assignment")


# In place, on an array.


def iadd(a: Any, b: Any) -> Any:
    return call(table.add.core, (a, b), a)


def isub(a: Any, b: Any) -> Any:
    return call(table.subtract.core, (a, b), a)


def imul(a: Any, b: Any) -> Any:
    return call(table.multiply.core, (a, b), a)


def itruediv(a: Any, b: Any) -> Any:
    return call(table.divide.core, (a, b), a)


def ifloordiv(a: Any, b: Any) -> Any:
    return call(table.floor_divide.core, (a, b), a)


def imod(a: Any, b: Any) -> Any:
    return call(table.remainder.core, (a, b), a)


def ipow(a: Any, b: Any) -> Any:
    shortcut = _power_shortcut(a, b)
    return call(table.power.core, (a, b), a) if shortcut is None else shortcut(a, a)


def ilshift(a: Any, b: Any) -> Any:
    return call(table.left_shift.core, (a, b), a)


def irshift(a: Any, b: Any) -> Any:
    return call(table.right_shift.core, (a, b), a)


def iand(a: Any, b: Any) -> Any:
    return call(table.bitwise_and.core, (a, b), a)


def ior(a: Any, b: Any) -> Any:
    return call(table.bitwise_or.core, (a, b), a)


def ixor(a: Any, b: Any) -> Any:
    return call(table.bitwise_xor.core, (a, b), a)


def imatmul(a: Any, b: Any) -> Any:
    return products.matmul(a, b, out=a)
