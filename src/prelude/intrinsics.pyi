"""What the compiler itself provides to the prelude. Everything else is written over these.

A prelude function is inlined where it is called, so constants flow into it, and a condition on
types, ranks or constants picks one branch at build time. Beyond what users may write, the prelude
has lambdas and nested functions, which capture values when they are made, and generator
expressions over tuples, which are unrolled into tuples at once. A number that such a function has
captured is no longer a constant once the function has passed through a loop, an object or a call of
the user's.

The classes bool, int, float, complex, range, slice, tuple, list and str, and the exceptions, are
the compiler's own. Ranges and slices have `start`, `stop` and `step`.
"""

from collections.abc import Callable
from typing import Any, Literal, NoReturn, TypeAlias, TypeVar

_F = TypeVar("_F", bound=Callable[..., Any])

Category: TypeAlias = Literal[
    "python",  # bool, int, float or complex
    "numpy",  # a NumPy scalar
    "wide",  # an int constant beyond 64 bits; `cast` takes it to uint64 or a float
    "array",
    "tuple",
    "list",  # a short one that nothing changes; any other is an instance
    "range",
    "slice",
    "iterator",  # made by `counted`
    "stepped",  # an iterator made by `stepped`
    "generator",  # an iterator made by `flattened`, as a generator expression with `if` is
    "str",
    "bytes",
    "none",
    "ellipsis",
    "dtype",
    "type",  # a class of scalars: float, np.int32
    "function",
    "exception",
    "exception type",
    "class",  # one that a class statement defines
    "other",  # a record, an instance or an object
]

class LinAlgError(ValueError):
    """That of `numpy.linalg`."""

# Questions that are answered at build time.

def static_error(message: str, help: str = ..., /) -> NoReturn:
    """Refuse the program, pointing at the user's expression. Both strings are constants."""

def category(x: Any, /) -> Category: ...
def describe(x: Any, /) -> str:
    """The type of `x` in the user's terms, for messages: `float`, `np.int32`, `f8[:, :]`."""

def is_constant(x: Any, /) -> bool: ...
def sealed(constant: Any, /) -> Any:
    """An opaque value, which stays a constant in calls, merges and fields. `is` compares two."""

def unsealed(x: Any, /) -> Any: ...
def is_loading() -> bool:
    """Whether this code runs for a statement of a module, when that is loaded."""

def is_parallel() -> bool:
    """Whether the export asks for threads."""

def static_range(n: int, /) -> tuple[int, ...]:
    """`tuple(range(n))` for a constant. A loop over it is unrolled."""

def type_of(x: Any, /) -> Any:
    """The class of a scalar, of an array's elements, or of a dtype's scalars."""

def dtype_of(x: Any, /) -> Any:
    """The dtype of a scalar, an array, a class or a dtype, or one named "f8" or "float64".

    It has `kind`, `itemsize`, `name` and `type`. Dtypes and classes can be compared with `is`.
    """

def python_type(x: Any, /) -> Any:
    """The Python class of the kind of `dtype_of(x)`: int for every integer, and so on."""

def promote(*operands: Any) -> Any:
    """The class that NEP 50 gives to scalars, arrays, classes and dtypes together.

    It is a Python class only when all of them are Python's.
    """

def layout_of(a: Any, /) -> Literal["C", "F", "rows", "strided"]: ...

# Numbers. None of these checks anything or raises.

def cast(x: Any, to: Any, /) -> Any:
    """Convert as C does, to a class or to a dtype's class.

    Integers wrap, a float out of an integer's range gives an arbitrary value, a complex number
    loses its imaginary part, and bool means `!= 0`.
    """

def bitcast(x: Any, to: Any, /) -> Any:
    """The same bits as another real class of the same size."""

def primitive(name: str, /, *operands: Any) -> Any:
    """A machine operation on real numbers of one dtype. The result has the first one's class.

    - Any dtype: add, sub, mul, neg, abs. Integers wrap.
    - Integers: floordiv and mod (Python's signs, 0 for a zero divisor), shl and shr (NumPy's
      results for any count), and, or, xor, min, max, popcount, clz, ctz.
    - uint64: mul_high (the upper half of the product).
    - Floats: div, sqrt, floor, ceil, trunc, rint, copysign, fma, mul_add (fused only where the
      CPU can), min and max (NaN wins, and -0.0 is below 0.0), loose_add (may be regrouped with
      others, and fused with a product).
    """

def has_fma() -> bool:
    """Whether mul_add is fused. It is known only when machine code is made."""

def on_device(name: str, /, *operands: Any) -> Any:
    """An operation of a kernel, on operands that have been validated.

    `global_id` and the other questions take a constant axis, and a limit if they ask for a position.
    `barrier` takes nothing, `shared` a constant shape and a dtype, and `atomic_add` what `store` takes.
    """

def entropy() -> Any:
    """A random uint64 from the operating system, or 0 if it has none."""

def clock(number: int, /) -> int:
    """What `clock_gettime` gives, in nanoseconds."""

def libm(name: str, /, *operands: Any) -> Any:
    """A pure function of the C library, by its exact name: "exp", "expf", "scalbln".

    Operands are passed as their own dtypes (never complex64), and the result has the first one's class.
    """

def twinned(name: str, twin: Any, /, *operands: Any) -> Any:
    """`libm(name, *operands)`, or in a loop that then vectorises, `twin(*operands)`, which is pure."""

def libm_where(rare: Any, usual: Any, name: str, /, *operands: Any) -> Any:
    """`libm(name, *operands) if rare else usual`, in a form that lets a loop vectorise."""

def make_complex(real: Any, imag: Any, /) -> Any:
    """From two floats of one dtype; a Python complex if `real` is a Python float."""

def real_part(z: Any, /) -> Any: ...
def imag_part(z: Any, /) -> Any: ...

# Arrays. Shapes and indices are tuples of Python ints, which the caller has validated.

def shape_of(a: Any, /) -> tuple[int, ...]: ...
def strides_of(a: Any, /) -> tuple[int, ...]: ...
def checked_index(index: int, length: int, axis: int | str, /) -> int:
    """An index with a negative one wrapped around. Raises IndexError when out of bounds.

    A string in place of the axis is the message.
    """

def load(a: Any, index: tuple[int, ...], /) -> Any: ...
def store(a: Any, index: tuple[int, ...], value: Any, /) -> None:
    """`value` has the array's dtype."""

def allocate(shape: tuple[int, ...], dtype: Any, zeroed: bool, /) -> Any:
    """A C-order array. Raises MemoryError."""

def view(a: Any, shape: tuple[int, ...], axes: tuple[Any, ...], /) -> Any:
    """Other indices for the same memory.

    `axes` has one entry for each axis of `a`: a fixed index, or `(start, axis, step)`, which
    reads position `start + step * index[axis]`, where `axis` is a constant axis of the result.
    """

def broadcast_length(n: int, m: int, message: str, /) -> int:
    """The length that two lengths broadcast to. Raises ValueError with the message if none."""

def broadcast(a: Any, shape: tuple[int, ...], /) -> Any:
    """A view of `a` that repeats new leading axes, and axes of length 1, to fill `shape`."""

def reinterpret(
    a: Any, dtype: Any, shape: tuple[int, ...], strides: tuple[int, ...] | None, offset: int, /
) -> Any:
    """The memory of `a` from a byte offset, with byte strides, or in C order for None.

    Fusion sees through `view`, but not through this.
    """

def overlaps(a: Any, b: Any, /) -> bool:
    """False only if two arrays share no memory."""

def read_only(a: Any, /) -> Any:
    """The same elements. A program that may write to them is refused."""

def as_state(a: Any, /) -> Any:
    """The same elements. A `store` straight to the result is allowed even if `a` is a global."""

def thread_local(name: str, length: int, dtype: Any, /) -> Any:
    """This thread's vector of that name, which starts as zeros. It must be stored to as state."""

def tabulate(shape: tuple[int, ...], element: Callable[[tuple[int, ...]], Any], /) -> Any:
    """A C-order array of `element(index)` for each index. `element` must not write.

    If `element` cannot raise, it may be computed where the array is loaded from, and not stored.
    """

def pairwise_sum(
    shape: tuple[int, ...], element: Callable[[tuple[int, ...]], Any], start: int, stop: int, /
) -> Any:
    """NumPy's pairwise sum of floats or complex numbers, between two positions in C order.

    The sum of none is -0.0. `element` must not write.
    """

def fold(shape: tuple[int, ...], initial: Any, step: Callable[[Any, Any], Any], /) -> Any:
    """`state = step(state, index)` for each index in C order, as nested loops. `step` may write."""

def assign(target: Any, source: Any, /) -> None:
    """Copy between arrays of one shape and dtype, which may overlap."""

def array_of(values: tuple[Any, ...], shape: tuple[int, ...], dtype: Any, /) -> Any:
    """A new array of constant shape, from scalars of its dtype in C order."""

def table_of(x: Any, /) -> tuple[Any, Any] | None:
    """For many real numbers of one class in evenly nested tuples and lists: an array of them, which
    must not be written, and that class. None for anything else.
    """

def call_runtime(name: str, target: Any, /, *operands: Any) -> None:
    """A routine of the runtime that writes `target` and reads the other arrays.

    Each is passed as a pointer to its data pointer, shape and byte strides. Raises MemoryError.
    """

# Ufuncs of the user's functions.

def examined(function: Any, /, *operands: Any) -> tuple[Any, str, bool, bool]:
    """What a call would give for numbers of these classes, or for arrays like these. None is made.

    That is the class of its result or a tuple of classes (None for anything else), the type of its
    result for messages, whether it changes nothing but its arguments, and whether it has loops.
    """

def declaration_of(function: Any, /) -> tuple[str, int]:
    """Its name, and how many parameters can be given by position."""

def parsed_layout(text: str, /) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
    """The cores of a gufunc's inputs and of its outputs: a name or a length for each axis."""

def each_independently(length: int, visit: Callable[[int], Any], /) -> None:
    """`visit(i)` for each position. No call may read or write what another writes."""

def each_in_turn(length: int, visit: Callable[[int], Any], /) -> None:
    """`visit(i)` for each position in order, in a loop that is not worth vectorising."""

def is_disturbed(source: Any, target: Any, /) -> bool:
    """False only if a store to an element of the target changes no other element of the source."""

# Exceptions.

def error_type(error: Any, /) -> Any: ...
def error_arguments(error: Any, /) -> tuple[Any, ...]: ...
def is_error_subclass(cls: Any, base: Any, /) -> bool:
    """False if `cls` is not an exception class."""

def error_record(error: Any, /) -> Any:
    """The runtime's record of an exception that has been caught, a uint32 array. Otherwise None."""

def error_message(cls: Any, arguments: tuple[Any, ...], /) -> str:
    """What the built-in classes give as the `str` of an exception."""

# Iteration, text and namespaces.

def counted(length: int, item: Callable[[int], Any], unroll: bool, /) -> Any:
    """An iterator over `item(0)` to `item(length - 1)`, each evaluated when it is reached.

    With `unroll`, `length` is a constant and the items may differ in type.
    """

def parallel_range(items: range, /) -> range:
    """The same range. A `for` over it uses threads, unless its body does something in order.

    In the prelude nothing looks for races between arrays.
    """

def nested(shape: tuple[int, ...], item: Callable[[tuple[int, ...]], Any], /) -> Any:
    """An iterator over `item(index)` for each index in C order. A `for` makes it nested loops."""

def stepped(
    state: Any,
    seek: Callable[[Any], tuple[bool, Any]],
    take: Callable[[Any], tuple[Any, Any]],
    /,
) -> Any:
    """An iterator. `seek` says whether there is an item, and `take` gives it. Each also gives the
    state for the other.
    """

def steps_of(iterator: Any, /) -> tuple[Any, Any, Any]:
    """The arguments that `stepped` was given."""

def flattened(iterator: Any, clause: Callable[[Any], Any], /) -> Any:
    """An iterator over the items of `clause(item)` for each item. That is None for no items."""

def iterator_of(iterable: Any, /) -> Any:
    """What `__iter__` leads to, or else the iterable itself."""

def parts_of(iterable: Any, /) -> tuple[int, Callable[[int], Any], bool]:
    """The arguments of `counted` that visit any iterable. One without a length is used up first."""

def length_of(sequence: Any, /) -> int:
    """The length of a tuple, a list, a string or bytes."""

def codes_of(string: Any, /) -> Any:
    """The C-order array behind a `str` (uint32) or `bytes` (uint8). Nothing may write to it."""

def string_of(codes: Any, /) -> Any:
    """The reverse of `codes_of`. Nothing may write to the array afterwards."""

def stretch(codes: Any, start: int, count: int, /) -> Any:
    """A view of some neighbours in a C-order array with one axis, which is in C order too."""

def constant_code(character: str, /) -> int:
    """`ord` of a constant."""

def constant_character(code: int, /) -> str | None:
    """`chr` of a constant, or None if no constant string can hold that."""

def formatted(number: Any, /, *fields: int) -> str:
    """An int, a uint64 or a float under a specification that suits it; see strings/formats.py."""

def routine(name: str, result: Any, /, *operands: Any) -> Any:
    """A routine of the runtime that only reads its operands. Raises MemoryError.

    `result` is the class of the number that it gives, or an array like the new one that it gives.
    """

def write(text: str, raises: Any = ..., /) -> None:
    """Send a string to standard output. An empty one flushes it.

    With the class of exception that it may raise, it is a report, whose first line says where it
    goes: "stderr", "warning", or a level and the name of a logger.
    """

def record(**fields: Any) -> Any:
    """An object with these attributes. Calling it calls its `__call__`."""

def attribute(getter: _F, /) -> _F:
    """Marks a function of `ndarray.py` or `scalar.py` as a property. The others are methods.

    In a field of a record, it is called with no arguments each time that the field is read.
    """

def outlined(function: _F, /) -> _F:
    """Marks a long function to be compiled once for each list of types, and called."""

def whole(function: _F, /) -> _F:
    """Marks a function to be evaluated once for arguments that are unions, not for each case."""

# Objects. Each has rows, which have fields. A field's type is that of all that is stored in it, and
# reading one that nothing stores is unreachable. No position is checked, and a row must be written
# before it is read. A field whose name starts with a dot is called by that word in messages.

def new_rows(length: int, like: Any = ..., /) -> Any:
    """An object of the type of `like`, or else of a type of this call's own."""

def get_field(rows: Any, position: int, field: str, /) -> Any: ...
def set_field(rows: Any, position: int, field: str, value: Any, /) -> None: ...
def copy_row(target: Any, to: int, source: Any, position: int, /) -> None: ...
def clear_row(rows: Any, position: int, /) -> None:
    """Give up the arrays and objects that a row holds."""

def samples(source: Any, field: str = ..., /) -> tuple[Any, ...]:
    """A value of each type that a field of some rows can hold, or that a function gives if it is
    called, which it is not. Only their types may be looked at.
    """

def can_share(values: tuple[Any, ...], /) -> bool:
    """Whether one field can hold each of these."""

def is_object(x: Any, /) -> bool: ...
def address_of(x: Any, /) -> int: ...
def changing(x: Any, /) -> None:
    """Say that an object is changed after it has been made. That is refused for a global."""

# Classes.

def new_instance(cls: Any, assigned: tuple[str, ...] = ..., /, *arguments: Any) -> Any:
    """An object of a class, or of `list`, whose attributes are the fields of its one row.

    For a class of the user's, the caller promises to set those in `assigned` before they are read,
    and instances that are made from arguments of the same types have one type.
    """

def immutable(cls: Any, names: tuple[str, ...], values: tuple[Any, ...], /) -> Any:
    """An instance with these attributes, which is passed by value and has no identity."""

def class_of(x: Any, /) -> Any:
    """The class of an instance or a list, or else None."""

def ancestors(cls: Any, /) -> tuple[Any, ...]:
    """A class, and those that it inherits from, in their order. For anything else, that alone."""

def annotations_of(cls: Any, /) -> tuple[tuple[str, str], ...]:
    """Each name that the class's body annotates, and the outermost name in its annotation."""

def class_item(cls: Any, name: str, default: Any = ..., /) -> Any:
    """An attribute of a class or its ancestors, as it is stored there."""

def forget_attribute(cls: Any, name: str, /) -> None: ...
def fields_of(instance: Any, /) -> tuple[str, ...]:
    """The attributes that have been assigned to objects of its type."""

def words_of(text: str, /) -> tuple[str, ...]:
    """The parts of a constant between its spaces and commas."""

def new_class(name: str, base: Any, parts: tuple[str, ...], /) -> Any:
    """A class without attributes. There is one for each place that gives this name and `parts`."""

def shared_class(name: str, base: Any, parts: tuple[str, ...], /) -> Any:
    """The same, but a class of the library's, and one for all places."""

def new_function(
    owner: Any, name: str, parameters: Any, run: Any, initializes: tuple[str, ...] = ..., /
) -> Any:
    """A function that gives the tuple of its arguments to `run`.

    Each parameter is a name, whether it is keyword-only, and perhaps a default. If `owner` is a
    class and not None, the function is compiled as its methods are. An `__init__` promises to assign
    the attributes in `initializes`.
    """

def jitted(function: Any, options: Any, /) -> Any:
    """The same function under Numba's arithmetic.

    The record of options may have `numpy_errors`, `fast_math`, `bounds_check`, `nogil` and `parallel`,
    each a constant or None, and `declared`, which numba/signatures.py makes and reads.
    """

def caller_dialect() -> Any:
    """A record of `is_numba` and `parallel`, for the user's function that has led here.

    An outlined function must not ask.
    """

def annotated_types(cls: Any, /) -> tuple[tuple[str, Any], ...]:
    """Each name that the class's body annotates, and its type as `parsed_signature` spells one."""

def declare_fields(rows: Any, types: Any, /) -> None:
    """Have what is stored in all objects of this type converted to Numba's types.

    `types` is a sealed tuple of pairs of a field and its type, or another object, to do as that does.
    """

def as_stored(rows: Any, field: str, value: Any, /) -> Any:
    """A value as `set_field` would convert it, after `declare_fields`."""

def parsed_signature(text: str, /) -> tuple[Any, tuple[Any, ...]]:
    """The result, or None, and the parameters. Each type is a word and a tuple of its parts."""

def own_names(cls: Any, /) -> tuple[str, ...]:
    """The attributes that a class does not inherit, in the order in which it got them."""

def after(cls: Any, x: Any, /) -> Any:
    """`super(cls, x)`."""

def bound(function: Any, first: Any, /) -> Any:
    """A function that passes `first` before its own arguments."""

def special(x: Any, name: str, /) -> Any:
    """A method of the class of `x`, bound to it, or None. It makes a list an object."""

def get_attribute(x: Any, name: str, absent: Callable[[], Any] = ..., /) -> Any: ...
def set_attribute(x: Any, name: str, value: Any, directly: bool, /) -> None:
    """`directly` goes past descriptors, does not count as a change, and works on a class too."""

def resume(generator: Any, /) -> bool:
    """Run a generator's body up to its next `yield`, which sets its field ".item", or to its end."""
