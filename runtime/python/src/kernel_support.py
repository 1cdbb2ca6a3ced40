"""Kernel objects, and arrays that stay on the GPU.

Compiled code checks and launches. It gets an array of the device's as a *stand-in*: an ndarray
whose address is the device's with `ON_DEVICE` set. Nothing may read one, so none is given a name.
"""

import ctypes
import operator

import numpy as np

TYPE_CHECKING = False  # Importing typing takes longer than all the rest.
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

ON_DEVICE = 1 << 62
ALLOCATE, FREE, WRITE, READ, IS_CUDA = range(5)


class Device:
    def __init__(self, address: int) -> None:
        word, pointer = ctypes.c_int64, ctypes.c_void_p
        self.manage = ctypes.CFUNCTYPE(word, ctypes.c_int, word, pointer, word, pointer)(address)
        self.text = ctypes.c_char * 1025
        self.ufuncs: list[np.ufunc] = []

    def do(self, step: int, buffer: int = 0, host: int = 0, size: int = 0) -> int:
        message = self.text()
        answer: int = self.manage(step, buffer, host, size, message)
        if answer < 0:
            kind = (ValueError, RuntimeError, MemoryError)[~answer]
            raise kind(message.value.decode(errors="replace"))
        return answer


device: Device


class Described:
    def __init__(self, **interface: object) -> None:
        self.__array_interface__ = {"version": 3, **interface}


class DeviceArray:
    """An array in C order on the GPU. `to_device` makes one."""

    shape = property(operator.attrgetter("_shape"))
    dtype = property(operator.attrgetter("_dtype"))
    size = property(operator.attrgetter("_size"))
    ndim = property(lambda self: len(self._shape))
    nbytes = property(lambda self: self._size * self._dtype.itemsize)
    _buffer = 0

    def __init__(self, shape: "tuple[int, ...]", dtype: "np.dtype[Any]") -> None:
        if dtype.kind not in "biufc" or not dtype.isnative:
            raise TypeError(f"a GPU array holds numbers in native byte order, not {dtype}")
        self._size = np.broadcast_to(np.empty((), dtype), shape).size
        self._shape, self._dtype, self._device = tuple(shape), dtype, device
        self._buffer = device.do(ALLOCATE, size=self.nbytes)

    def __del__(self, free: int = FREE) -> None:
        if self._buffer:
            # This fails only in a forked process, which the buffer does not belong to.
            self._device.manage(free, self._buffer, 0, 0, self._device.text())

    def __len__(self) -> int:
        if not self._shape:
            raise TypeError("len() of unsized object")
        return self._shape[0]

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self._shape}, dtype={self._dtype})"

    def __reduce__(self) -> "Any":
        raise TypeError("a GPU array cannot be pickled or copied; use copy_to_host()")

    def __array__(self, dtype: object = None, copy: object = None) -> "Any":
        raise TypeError("this array is on the GPU; use copy_to_host()")

    def copy_to_host(self, out: "Any" = None) -> "Any":
        """Copy the elements to a new NumPy array, or to `out`."""
        if out is None:
            out = np.empty(self._shape, self._dtype)
        if not isinstance(out, np.ndarray) or (out.shape, out.dtype) != (self._shape, self._dtype):
            raise ValueError(f"out must be an array of shape {self._shape} and dtype {self._dtype}")
        if not (out.flags.c_contiguous and out.flags.writeable):
            out[...] = self.copy_to_host()
        elif self._size:
            device.do(READ, self._buffer, out.ctypes.data, self.nbytes)
        return out

    def _described(self, shape: "tuple[int, ...]", mark: int) -> "dict[str, Any]":
        return {"shape": shape, "typestr": self._dtype.str, "data": (self._buffer | mark, False)}

    @property
    def __cuda_array_interface__(self) -> "dict[str, Any]":
        if not device.do(IS_CUDA):
            raise AttributeError("this array is in OpenCL's memory, not CUDA's")
        interface = {**self._described(self._shape, 0), "version": 3, "strides": None}
        return interface if self._size else {**interface, "data": (0, False)}

    def __array_ufunc__(self, ufunc: "Any", method: str, *inputs: "Any", **options: "Any") -> "Any":
        if ufunc not in device.ufuncs or method != "__call__" or set(options) - {"out"}:
            raise TypeError(
                "a GPU array takes only plain calls of its module's GPU ufuncs; use copy_to_host()"
            )
        return elementwise(ufunc, inputs, options.get("out", (None,) * ufunc.nout))


def to_device(array: "Any") -> DeviceArray:
    """Copy an array to the GPU, where kernels can use it without further copies."""
    if isinstance(array, DeviceArray):
        return array
    if isinstance(array, np.ma.MaskedArray):
        raise TypeError("a masked array cannot be copied to the GPU")
    array = np.asarray(array, order="C")
    copy = DeviceArray(array.shape, array.dtype)
    if array.size:
        device.do(WRITE, copy._buffer, array.ctypes.data, array.nbytes)
    return copy


def elementwise(ufunc: "Any", inputs: "tuple[Any, ...]", outputs: "tuple[Any, ...]") -> "Any":
    """NumPy reads no element of flat operands that have its loop's dtypes."""
    weak = (int, float, complex)
    inputs = tuple(x if type(x) in (*weak, DeviceArray) else np.asarray(x) for x in inputs)
    given = [type(x) if type(x) in weak else x.dtype for x in inputs]
    dtypes = ufunc.resolve_dtypes((*given, *[None] * ufunc.nout))
    shape = np.broadcast_shapes(*[getattr(x, "shape", ()) for x in inputs + outputs])
    operands = list(inputs)
    for out, dtype in zip(outputs, dtypes[ufunc.nin :], strict=True):
        operands.append(DeviceArray(shape, dtype) if out is None else out)
        if type(out := operands[-1]) is not DeviceArray or (out.shape, out.dtype) != (shape, dtype):
            raise TypeError(f"out must be a GPU array of shape {shape} and dtype {dtype}")

    def flat(x: "Any", dtype: "Any") -> "Any":
        if isinstance(x, DeviceArray):
            if (x.shape, x.dtype) == (shape, dtype):
                return np.asarray(Described(**x._described((x.size,), ON_DEVICE)))
            x = x.copy_to_host()
        x = np.asarray(x, dtype)
        return x.reshape(()) if x.size == 1 else np.broadcast_to(x, shape).flatten()

    # NumPy 1.26 would choose a loop by the values of operands without axes, and then cast.
    ufunc(*map(flat, operands, dtypes), signature=dtypes)
    return operands[-1] if ufunc.nout == 1 else tuple(operands[ufunc.nin :])


def stand_in(value: "Any") -> object:
    if isinstance(value, DeviceArray):
        return np.asarray(Described(**value._described(value.shape, ON_DEVICE)))
    interface = getattr(value, "__cuda_array_interface__", None)
    if interface is None:
        return value
    if not device.do(IS_CUDA):
        raise TypeError("an array in CUDA's memory cannot be passed to a kernel under OpenCL")
    if interface.get("mask") is not None:
        raise TypeError("a masked array cannot be passed to a kernel")
    address, is_read_only = interface["data"]
    layout = {key: interface.get(key) for key in ("shape", "typestr", "strides")}
    return np.asarray(Described(data=(address | ON_DEVICE, is_read_only), **layout))


def axes(sizes: "Any") -> "tuple[int, ...]":
    listed = sizes if isinstance(sizes, (tuple, list)) else (sizes,)
    if not 1 <= len(listed) <= 3:
        raise ValueError(f"a launch has one to three axes, not {len(listed)}")
    try:
        numbers = tuple(map(operator.index, listed))
    except TypeError:
        raise TypeError(f"a launch size is an int or a tuple of them, not {sizes!r}") from None
    if max(map(abs, numbers)) >> 63:
        raise ValueError(f"the launch size {sizes!r} is too large")
    return (*numbers, 1, 1)[:3]


class Kernel:
    def __init__(self, launch: "Callable[..., None]", count: int, module: str) -> None:
        self._count = count
        self._launch, self.__module__, self.__doc__ = launch, module, launch.__doc__
        self.__name__ = self.__qualname__ = launch.__name__

    def __getitem__(self, grid: "Any") -> "Callable[..., None]":
        if not isinstance(grid, tuple) or len(grid) != 2:
            self()
        groups, group_size = map(axes, grid)

        def launch(*args: object, **keywords: object) -> None:
            if len(args) > self._count:
                name, count = self.__name__, self._count
                raise TypeError(f"{name}() takes {count} arguments but {len(args)} were given")
            self._launch(
                groups,
                group_size,
                *map(stand_in, args),
                **{name: stand_in(value) for name, value in keywords.items()},
            )

        return launch

    def __call__(self, *args: object, **keywords: object) -> None:
        raise TypeError(f"a kernel is launched as {self.__name__}[groups, group_size](...)")

    def __reduce__(self) -> str:
        return self.__name__

    def __repr__(self) -> str:
        return f"<kernel {self.__module__}.{self.__name__}>"


def install(names: str, address: int, module: "ModuleType") -> None:
    global device
    device = Device(address)
    for name, count in (it.split(":") for it in names.split()):
        export = getattr(module, name)
        if isinstance(export, np.ufunc):
            device.ufuncs.append(export)
        else:
            setattr(module, name, Kernel(export, int(count), module.__name__))
    to_device.__module__ = DeviceArray.__module__ = module.__name__
    vars(module)["to_device"] = to_device
    module.__all__.append("to_device")
