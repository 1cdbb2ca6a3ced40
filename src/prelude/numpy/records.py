"""Structured dtypes, and their arrays.

An array of records is an array of bytes with one more axis, which is contiguous. A field is a view of
those bytes, and may be unaligned.
"""

from typing import Any

from ..conversion import unchecked
from ..intrinsics import (
    allocate,
    caller_dialect,
    category,
    class_of,
    counted,
    describe,
    dtype_of,
    immutable,
    is_constant,
    layout_of,
    length_of,
    load,
    reinterpret,
    sealed,
    shape_of,
    static_error,
    static_range,
    strides_of,
    type_of,
    unsealed,
)
from .dtypes import uint8
from .shapes import Shape, checked_shape, integers, product, rank_of
from .views import contiguous, copied, subarray

# A name, a dtype, a shape and an offset.
Field = tuple[str, Any, Shape, int]


class StructuredDtype:
    # Its fields and its size, which stay constants wherever it goes.
    _sealed: Any

    @property
    def _fields(self) -> tuple[Field, ...]:
        return unsealed(self._sealed)[0]

    @property
    def itemsize(self) -> int:
        return unsealed(self._sealed)[1]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(field[0] for field in self._fields)

    def _field(self, name: Any) -> Field:
        if not is_constant(name):
            static_error("the name of a field must be known at build time")
        if name not in self.names:
            static_error(f"this dtype has no field `{name}`")
        return self._fields[self.names.index(name)]

    def __eq__(self, other: object) -> bool:
        return class_of(other) is StructuredDtype and self._is(other)

    def _is(self, other: Any) -> bool:
        return other._sealed is self._sealed


def with_layout(fields: tuple[Field, ...], itemsize: int) -> Any:
    return immutable(StructuredDtype, ("_sealed",), (sealed((fields, itemsize)),))


def _rounded(size: int, alignment: int) -> int:
    return (size + alignment - 1) // alignment * alignment


def structured(described: Any, align: bool = False) -> Any:
    """The dtype for a list of names, types and perhaps shapes."""
    if class_of(described) is StructuredDtype:
        return described
    if category(described) != "list" or not is_constant((described, align)):
        static_error(
            f"cannot interpret {describe(described)} as a data type",
            'a structured one is a constant list, such as `[("x", "f8"), ("n", "i4")]`',
        )
    fields: tuple[Field, ...] = ()
    end, widest = 0, 1
    for k in static_range(length_of(described)):
        name, dtype = described[k][0], dtype_of(described[k][1])
        shape = integers(described[k][2]) if length_of(described[k]) > 2 else ()
        if name in tuple(field[0] for field in fields):
            static_error(f"the field `{name}` occurs more than once")
        alignment = dtype.itemsize // (2 if dtype.kind == "c" else 1) if align else 1
        start = _rounded(end, alignment)
        fields = (*fields, (name, dtype, shape, start))
        end, widest = start + dtype.itemsize * product(shape), max(widest, alignment)
    return with_layout(fields, _rounded(end, widest))


def _assign(column: Any, index: Any, value: Any) -> None:
    """Under Numba's arithmetic, an integer wraps."""
    wraps = category(value) in ("python", "numpy") and caller_dialect().is_numba
    column[index] = unchecked(value, type_of(column)) if wraps else value


class Records:
    _bytes: Any
    dtype: Any

    @property
    def shape(self) -> Shape:
        return shape_of(self._bytes)[:-1]

    @property
    def ndim(self) -> int:
        return length_of(self.shape)

    @property
    def size(self) -> int:
        return product(self.shape)

    @property
    def itemsize(self) -> int:
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        return self.size * self.itemsize

    def copy(self) -> Any:
        return over(copied(self._sized()), self.dtype)

    def _sized(self) -> Any:
        """The bytes, with what the dtype says of their last axis."""
        strides = None if layout_of(self._bytes) == "C" else (*strides_of(self._bytes)[:-1], 1)
        return reinterpret(self._bytes, uint8, (*self.shape, self.itemsize), strides, 0)

    def _column(self, name: str) -> Any:
        _, dtype, shape, offset = self.dtype._field(name)
        inner = tuple(dtype.itemsize * product(shape[k + 1 :]) for k in static_range(len(shape)))
        strides = (*strides_of(self._sized())[:-1], *inner)
        return reinterpret(self._bytes, dtype, (*self.shape, *shape), strides, offset)

    def _store(self, index: Any, values: Any) -> None:
        """Tuples and other records are matched with the fields by position."""
        names = self.dtype.names
        if class_of(values) in (Record, RecordArray):
            values = tuple(values[name] for name in values.dtype.names)
        elif category(values) in ("python", "numpy"):
            values = (values,) * length_of(names)
        if category(values) != "tuple" or length_of(values) != length_of(names):
            static_error(f"{describe(values)} cannot be stored in these records")
        for k in static_range(length_of(names)):
            _assign(self._column(names[k]), index, values[k])

    def __bool__(self) -> bool:
        return static_error("records have no truth value here", "use `len`, or test a field")

    def __eq__(self, other: object) -> Any:
        return static_error("records cannot be compared", "compare their fields")

    def __getattr__(self, name: str) -> Any:
        return self[name]  # type: ignore[index]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


class Record(Records):
    """One element, which is a view as `np.void` is."""

    def _named(self, key: Any) -> Any:
        return self._column(key if category(key) == "str" else self.dtype.names[key])

    def __getitem__(self, key: Any) -> Any:
        field = self._named(key)
        return field if rank_of(field) else load(field, ())

    def __setitem__(self, key: Any, value: Any) -> None:
        _assign(self._named(key), (), value)

    def __len__(self) -> int:
        return length_of(self.dtype.names)

    def __iter__(self) -> Any:
        return tuple(self[name] for name in self.dtype.names)


class RecordArray(Records):
    def __getitem__(self, key: Any) -> Any:
        if category(key) == "str":
            return self._column(key)
        entries = key if category(key) == "tuple" else (key,)
        found = self._sized()[(*entries, slice(None))]
        is_new = True in tuple(category(entry) in ("array", "list", "other") for entry in entries)
        return over(contiguous(found) if is_new else found, self.dtype)

    def __setitem__(self, key: Any, values: Any) -> None:
        if category(key) == "str":
            _assign(self._column(key), ..., values)
        else:
            self._store(() if key is ... else key, values)

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Any:
        rows = self._sized()
        return counted(self.shape[0], lambda i: over(subarray(rows, (i,)), self.dtype), False)


def over(data: Any, dtype: Any) -> Any:
    return immutable(
        RecordArray if rank_of(data) > 1 else Record, ("_bytes", "dtype"), (data, dtype)
    )


def new_records(shape: Any, described: Any, order: str) -> Any:
    """They are zeros, so that the padding is too."""
    if order not in ("C", "K"):
        static_error("an array of records is always in C order")
    dtype = structured(described)
    return over(
        allocate(checked_shape((*integers(shape), dtype.itemsize), uint8), uint8, True), dtype
    )


def records_of(items: Any, described: Any) -> Any:
    """`np.array` of tuples or of records."""
    if class_of(items) in (Record, RecordArray):
        new = new_records(items.shape, items.dtype if described is None else described, "C")
        new._store((), items)
        return new
    new = new_records(len(items), described, "C")
    for i, item in enumerate(items):
        new._store(i, item)
    return new


def layout_and_bytes(records: Any) -> Any:
    """What the boundary needs of records, or of their dtype."""
    if class_of(records) is StructuredDtype:
        return unsealed(records._sealed), None
    return unsealed(records.dtype._sealed), records._bytes
