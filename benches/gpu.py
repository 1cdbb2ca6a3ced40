"""Times five GPU kernels beside the same kernels in OpenCL C, on the first OpenCL device.

    python benches/gpu.py [--pycc PROGRAM]

Arrays are on the device before the clock starts, and each time includes the wait for the end.
"""

import argparse
import ctypes
import functools
import importlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

KERNELS = Path(__file__).parent / "gpu_kernels"
ROUNDS = 15
CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL = 4, 0xFFFFFFFF
CL_MEM_COPY_HOST_PTR = 32

Axes = tuple[int, ...]


class OpenCl:
    def __init__(self, source: str) -> None:
        self.library = ctypes.CDLL("libOpenCL.so.1")
        platform, device = c_void_p(), c_void_p()
        self.call("GetPlatformIDs", 1, byref(platform), None)
        kinds = map(c_uint64, (CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL))
        next(
            k for k in kinds if not self.library.clGetDeviceIDs(platform, k, 1, byref(device), None)
        )
        self.context = self.create("Context", None, 1, byref(device), None, None)
        self.queue = self.create("CommandQueue", self.context, device, c_uint64(0))
        text = c_char_p(source.encode())
        self.program = self.create("ProgramWithSource", self.context, 1, byref(text), None)
        self.call("BuildProgram", self.program, 1, byref(device), b"", None, None)

    def call(self, name: str, *args: object) -> None:
        if status := getattr(self.library, f"cl{name}")(*args):
            raise RuntimeError(f"cl{name} gave {status}")

    def create(self, name: str, *args: object) -> c_void_p:
        function, status = getattr(self.library, f"clCreate{name}"), c_int()
        function.restype = c_void_p
        handle = c_void_p(function(*args, byref(status)))
        if status.value:
            raise RuntimeError(f"clCreate{name} gave {status.value}")
        return handle

    def argument(self, value: Any) -> Any:
        if not isinstance(value, np.ndarray):
            return np.ctypeslib.as_ctypes_type(value.dtype)(value)
        flags, size = c_uint64(CL_MEM_COPY_HOST_PTR), c_size_t(value.nbytes)
        return self.create("Buffer", self.context, flags, size, c_void_p(value.ctypes.data))

    def read(self, buffer: c_void_p, like: Any) -> Any:
        out = np.empty_like(like)
        place = c_size_t(0), c_size_t(out.nbytes), c_void_p(out.ctypes.data)
        self.call("EnqueueReadBuffer", self.queue, buffer, 1, *place, 0, None, None)
        return out

    def launcher(self, name: str, groups: Axes, size: Axes, args: list[Any]) -> Callable[[], None]:
        kernel = self.create("Kernel", self.program, name.encode())
        for position, value in enumerate(args):
            self.call(
                "SetKernelArg", kernel, position, c_size_t(ctypes.sizeof(value)), byref(value)
            )
        sizes = c_size_t * len(size)
        grid = len(size), None, sizes(*map(int.__mul__, groups, size)), sizes(*size)

        def launch() -> None:
            self.call("EnqueueNDRangeKernel", self.queue, kernel, *grid, 0, None, None)
            self.call("Finish", self.queue)

        return launch


def cases() -> list[tuple[str, int, Axes, Axes, list[Any]]]:
    """The kernel, its length or width, its groups, their size, and its arguments, the output last."""
    random = functools.partial(np.random.default_rng(0).random, dtype=np.float32)
    long, wide, square = 1 << 24, 4096, 512
    line, tile = ((long // 256,), (256,)), (16, 16)
    return [
        ("saxpy", long, *line, [np.float32(2), random(long), random(long)]),
        ("stencil", wide, (wide // 16,) * 2, tile, [random((wide, wide)) for _ in range(2)]),
        ("matmul", square, (square // 16,) * 2, tile, [random((square, square)) for _ in range(3)]),
        ("reduce_sum", long, *line, [random(long), np.zeros(1, np.float32)]),
        ("histogram", long, *line, [random(long), np.zeros(256, np.int32)]),
    ]


def milliseconds(*launches: Callable[[], None]) -> list[float]:
    """The best time of each. They take turns, so that other work on the machine slows them alike."""
    best = [float("inf")] * len(launches)
    for _ in range(ROUNDS):
        for position, launch in enumerate(launches):
            start = time.perf_counter()
            launch()
            best[position] = min(best[position], 1e3 * (time.perf_counter() - start))
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pycc", default=os.environ.get("PYCC", "pycc"))
    program = parser.parse_args().pycc
    os.environ["PYCC_GPU"] = "opencl"
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(KERNELS, folder, dirs_exist_ok=True)
        subprocess.run([program, "build", "-q", "--manifest", f"{folder}/pycc.toml"], check=True)
        sys.path.insert(0, folder)
        built = importlib.import_module("built_classics")
    peer = OpenCl((KERNELS / "classics.cl").read_text())
    print("| kernel | pycc ms | OpenCL C ms | ratio |\n|---|---|---|---|")
    for name, length, groups, size, args in cases():
        ours = [built.to_device(it) if it.ndim else it for it in args]
        theirs = [peer.argument(it) for it in args]
        launches = (
            functools.partial(getattr(built, name)[groups, size], *ours),
            peer.launcher(name, groups, size, [*theirs, c_int(length)]),
        )
        for launch in launches:
            launch()
        expected = peer.read(theirs[-1], args[-1])
        np.testing.assert_allclose(ours[-1].copy_to_host(), expected, rtol=1e-4)
        own, other = milliseconds(*launches)
        print(f"| {name} | {own:.2f} | {other:.2f} | {own / other:.2f} |")


if __name__ == "__main__":
    main()
