"""Arrays as machine code has them, but with every assumption checked."""

import ctypes
import math
import sys
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from .numbers import FORMATS, Element, i8, pairwise_sum

Shape = tuple[int, ...]

# Memory that nothing has written is filled with this byte, unless that would take long.
GARBAGE = 0xA5
MOST_GARBAGE = 1 << 20

# The process's memory as one buffer, in which an address is an offset.
ADDRESSES = (ctypes.c_char * sys.maxsize).from_address(0)

THREAD = threading.local()


class Fault(SystemError):
    """The code did something that would corrupt memory, were it machine code."""


def fault(what: str) -> Fault:
    return Fault(f"compiled code {what}")


def extent(shape: Shape, strides: Shape, size: int) -> tuple[int, int]:
    """The first byte of an array and the one after its last, counted from its first element."""
    spans = [(length - 1) * stride for length, stride in zip(shape, strides, strict=True)]
    return sum(min(span, 0) for span in spans), sum(max(span, 0) for span in spans) + size


class Memory:
    """The bytes of an ndarray. `references` is None if nothing counts them."""

    def __init__(self, owner: np.ndarray, references: int | None) -> None:
        low, high = extent(owner.shape, owner.strides, owner.itemsize) if owner.size else (0, 0)
        self.owner: np.ndarray | None = owner
        self.references = references
        self.writable = owner.flags.writeable
        self.start: int = owner.ctypes.data + low
        self.size = high - low
        # The exception, if this is the record of one.
        self.recorded: Any = None

    def alive(self) -> np.ndarray:
        if self.owner is None:
            raise fault("used an array after releasing it")
        return self.owner

    def count(self, change: int) -> None:
        if self.references is not None:
            self.alive()
            self.references += change
            if self.references == 0:
                self.owner = None


@dataclass(slots=True)
class Array:
    memory: Memory
    dtype: str
    address: int
    shape: Shape
    strides: Shape

    @classmethod
    def of(cls, owner: np.ndarray, references: int | None) -> Self:
        dtype = f"{owner.dtype.kind}{owner.itemsize}"
        return cls(Memory(owner, references), dtype, owner.ctypes.data, owner.shape, owner.strides)

    @property
    def itemsize(self) -> int:
        return FORMATS[self.dtype].size

    def locate(self, index: Shape) -> int:
        self.memory.alive()
        address = self.address
        for position, length, stride in zip(index, self.shape, self.strides, strict=True):
            if not 0 <= position < length:
                raise fault(f"used the index {index} in an array of shape {self.shape}")
            address += position * stride
        if not 0 <= address - self.memory.start <= self.memory.size - self.itemsize:
            raise fault("used a view that reaches outside its array")
        return address

    def load(self, *index: int) -> Element:
        return FORMATS[self.dtype].unpack_from(ADDRESSES, self.locate(index))

    def store(self, index: Shape, element: Element) -> None:
        if not self.memory.writable:
            raise fault("wrote to a read-only array")
        FORMATS[self.dtype].pack_into(ADDRESSES, self.locate(index), *element)

    def fill(self, elements: Iterable[Element]) -> None:
        for index, element in zip(indices(self.shape), elements, strict=True):
            self.store(index, element)

    def scramble(self) -> None:
        ctypes.memset(self.memory.start, GARBAGE, min(self.memory.size, MOST_GARBAGE))

    def block_sum(self, count: int) -> Element:
        return pairwise_sum([self.load(position) for position in range(count)], self.dtype)

    def view(self, shape: Shape, axes: Iterable[tuple[int, int | None, int | None]]) -> Self:
        """Each axis has a start, the axis of the view that moves it, and a step.

        The step is None where an axis of length 1 is to be broadcast.
        """
        address, strides = self.address, [0] * len(shape)
        for (start, to, step), length, stride in zip(axes, self.shape, self.strides, strict=True):
            address += start * stride
            if to is not None:
                strides[to] = i8(strides[to] + stride * (length != 1 if step is None else step))
        return replace(self, address=i8(address), shape=shape, strides=tuple(strides))

    def reinterpret(self, dtype: str, shape: Shape, strides: Shape, offset: int) -> "Array":
        return Array(self.memory, dtype, i8(self.address + offset), shape, strides)

    def laid_out(self, layout: str) -> Self:
        """The array with the strides that a layout implies, whatever its own are."""
        axes = range(len(self.shape))
        packed = {"C": axes[::-1], "Fortran": axes, "Rows": axes[-1:], "Strided": ()}[layout]
        strides, stride = list(self.strides), self.itemsize
        for axis in packed:
            strides[axis], stride = stride, i8(stride * self.shape[axis])
        return replace(self, strides=tuple(strides))

    def bounds(self) -> tuple[int, int]:
        low, high = extent(self.shape, self.strides, self.itemsize)
        return self.address + low, self.address + high

    def conflicts(self, source: "Array", elementwise: bool) -> bool:
        (low, high), (start, end) = self.bounds(), source.bounds()
        places = {(it.address, it.strides, it.itemsize) for it in (self, source)}
        return low < end and start < high and not (elementwise and len(places) == 1)

    def retain(self) -> None:
        self.memory.count(1)

    def release(self) -> None:
        self.memory.count(-1)

    def keep(self) -> Self:
        """From now on its memory belongs to the module."""
        self.memory.references = None
        return self

    def ndarray(self, writable: bool) -> np.ndarray:
        """The same elements for NumPy, in an array that keeps their owner alive."""
        owner = self.memory.alive()
        low, high = self.bounds()
        if 0 in self.shape:
            return np.asarray(Window(owner, self, self.memory.start, writable))
        if not self.memory.start <= low <= high <= self.memory.start + self.memory.size:
            raise fault("made a view that reaches outside its array")
        if not owner.flags.forc:
            return np.asarray(Window(owner, self, self.address, writable))
        offset = self.address - self.memory.start
        view = np.ndarray(self.shape, self.dtype, owner, offset, self.strides)
        view.flags.writeable = writable
        return view


class Window:
    """The base of a view that no buffer can stand behind."""

    def __init__(self, owner: np.ndarray, array: Array, address: int, writable: bool) -> None:
        self.owner = owner
        self.__array_interface__: dict[str, Any] = {
            "version": 3,
            "typestr": np.dtype(array.dtype).str,
            "data": (address, not writable),
            "shape": array.shape,
            "strides": array.strides,
        }


def new_array(dtype: str, shape: Shape, references: int | None) -> Array | None:
    """Zeros in C order, if there is memory for them."""
    if min(shape, default=0) < 0:
        raise fault(f"allocated an array of shape {shape}")
    try:
        return Array.of(np.zeros(shape, dtype), references).laid_out("C")
    except (MemoryError, ValueError):
        return None


def table(dtype: str, shape: Shape, contents: bytes) -> Array:
    return Array.of(np.frombuffer(contents, dtype).reshape(shape), None).laid_out("C")


def thread_local(name: str, dtype: str, shape: Shape) -> Array:
    arrays: dict[str, Array] = vars(THREAD)
    if name not in arrays:
        arrays[name] = Array.of(np.zeros(shape, dtype), None)
    return arrays[name]


def nothing(dtype: str, rank: int) -> Array:
    """What stands in a variable that has no array yet."""
    return table(dtype, (0,), b"").reinterpret(dtype, (0,) * rank, (0,) * rank, 0)


class Scratch:
    """Room for one array at a time."""

    def __init__(self) -> None:
        self.array: Array | None = None
        self.references = 1

    def reuse(self, dtype: str, shape: Shape) -> Array | None:
        self.vacate()
        self.array = new_array(dtype, shape, None)
        return self.array

    def vacate(self) -> None:
        if not self.references:
            raise fault("used scratch memory after releasing it")
        if self.array:
            self.array.memory.owner = None

    def release(self) -> None:
        self.vacate()
        self.references = 0


class Frame(defaultdict[int, Scratch]):
    """The arrays on the stack of one call, by the instruction that makes each."""

    def __init__(self) -> None:
        super().__init__(Scratch)

    def end(self) -> None:
        for scratch in self.values():
            scratch.release()


def indices(shape: Shape, start: int = 0, stop: int | None = None) -> Iterator[Shape]:
    """The indices between two positions in C order."""
    steps = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    for position in range(start, math.prod(shape) if stop is None else stop):
        yield tuple(position // step % length for step, length in zip(steps, shape, strict=True))
