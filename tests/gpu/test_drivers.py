"""Machines with other drivers: CUDA's, which is a mock here, one without float64, and none."""

import ctypes
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from gpu.programs import kernel
from gpu.toolkits import NVIDIA, POCL
from harness import build, run
from numpy.testing import assert_array_equal

ALONE = True
C = Path(__file__).parent / "c"
SHARED = ["cc", "-shared", "-fPIC", "-Wall", "-Werror"]
X = np.arange(100, dtype="f4")


@pytest.fixture(scope="module")
def mock_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("cuda") / "libcuda.so"
    include = f"-I{NVIDIA}/cuda_runtime/include"
    run(*SHARED, include, C / "mock_cuda.c", "-Wl,-soname,libcuda.so", "-o", path)
    return path


def load_mock(path):
    """Gives a reader of its counters. With a CUDA driver there, no variable is needed to choose it."""
    del os.environ["PYCC_GPU"]
    library = ctypes.CDLL(path)
    return lambda name: ctypes.c_long.in_dll(library, name).value


def test_cuda_gets_the_ptx_the_arguments_and_the_copies(classics, mock_path):
    count, y = load_mock(mock_path), np.ones(200, "f4")
    classics.native.saxpy[2, 64](2, X, y[:100])
    classics.native.saxpy[2, 64](3, X[::-1], y[100:])
    assert_array_equal(y, np.r_[2 * X + 1, 3 * X[::-1] + 1])
    with pytest.raises(IndexError, match="index 99 is out of bounds for axis 0 with size 99"):
        classics.native.saxpy[2, 64](2, X, y[:99])
    classics.native.saxpy[2, 64](2, X, y)
    # Each of the two entry points is loaded once, and keeps its error record.
    assert [count(it) for it in ["modules", "allocations", "contexts"]] == [2, 2, 0]
    with pytest.raises(ValueError, match="65536 groups along axis 1, and this device allows 65535"):
        classics.native.saxpy[(1, 65536), 1](2, X, y)
    with pytest.raises(ValueError, match="65 work items in a group along axis 2"):
        classics.native.saxpy[1, (1, 1, 65)](2, X, y)
    with pytest.raises(RuntimeError, match="CUDA cannot launch a kernel: the mock"):
        classics.native.histogram[1, 1](X, np.zeros(256, "i4"))
    with pytest.raises(MemoryError, match="CUDA cannot allocate"):
        classics.native.to_device(np.zeros(1 << 21, "u1"))
    assert [count(it) for it in ["modules", "allocations", "contexts"]] == [3, 3, 0]


def test_cuda_arrays_of_other_libraries_are_not_copied(classics, mock_path):
    count, module = load_mock(mock_path), classics.native
    x, y = module.to_device(X), module.to_device(np.zeros(100, "f4"))

    def foreign(array, **changes):
        return SimpleNamespace(__cuda_array_interface__=array.__cuda_array_interface__ | changes)

    address = y.__cuda_array_interface__["data"][0]
    odd = foreign(y, shape=(50,), strides=(8,), data=(address + 4, False))
    module.saxpy[2, 64](1, foreign(x, shape=(50,)), odd)
    assert count("copied") < x.nbytes + y.nbytes + 100
    assert_array_equal(y.copy_to_host().reshape(50, 2).T, [np.zeros(50), X[:50]])
    with pytest.raises(ValueError, match="read-only"):
        module.saxpy[2, 64](1, x, foreign(y, data=(address, True)))
    with pytest.raises(TypeError, match="float32"):
        module.saxpy[2, 64](1, x, foreign(y, typestr="<i4"))
    del x, y
    assert count("allocations") == 1


def test_opencl_refuses_cuda_arrays(classics):
    array = SimpleNamespace(__cuda_array_interface__=X.__array_interface__)
    with pytest.raises(TypeError, match="CUDA's memory"):
        classics.native.saxpy[1, 1](1, array, X)


@pytest.fixture(scope="module")
def mixed():
    """With both of the runtime's libraries that use Rust's `std`."""
    source = """
        import numpy as np
        def double(a): a[0] *= 2
        def half(x): return np.linalg.solve(2 * np.eye(20), np.full(20, x))[0]
    """
    exports = {"double": kernel(["(f4[::1])", "(f8[::1])"]), "half": "(f8)"}
    return build(source, exports, name="mixed")


def test_a_device_without_float64(mixed, tmp_path):
    path = os.environ["OPENCL_DYLIB_PATH"] = str(tmp_path / "single.so")
    loader = ["-Wl,--no-as-needed", "-l:libOpenCL.so.1"]
    run(*SHARED, f"-I{POCL}/include", C / "single_precision.c", *loader, "-o", path)
    with pytest.raises(RuntimeError, match="double uses float64, which the device `.+` does not"):
        mixed.native.double[1, 1](np.ones(1))
    mixed.native.double[1, 1](single := np.ones(1, "f4"))
    assert single == 2
    with pytest.raises(TypeError, match=r"\n +\(f4\[::1\]\): argument 'a'"):
        mixed.native.double[1, 1](np.ones(1, int))


USE = """
import mixed, numpy as np
print(mixed.half(3))
for use in [mixed.double[1, 1], mixed.to_device]:
    try:
        use(np.ones(1))
    except Exception as error:
        print(repr(error))
"""


@pytest.mark.parametrize(
    ("choice", "hidden", "said"),
    [
        (
            "",
            "libOpenCL.so.1",
            "(libcuda.so.1) is not installed, and OpenCL (libOpenCL.so.1) is not",
        ),
        ("", None, "RuntimeError('there is no GPU runtime: the CUDA driver"),
        ("opencl", None, "RuntimeError('OpenCL has no device that takes SPIR-V')"),
        ("metal", None, "ValueError('PYCC_GPU must be `cuda` or `opencl`')"),
    ],
)
def test_a_machine_without_a_device(mixed, tmp_path, choice, hidden, said):
    """An empty file hides a library, and an empty folder every OpenCL driver."""
    for name in filter(None, ["libcuda.so", "libcuda.so.1", hidden]):
        (tmp_path / name).touch()
    env = {"PYCC_GPU": choice, "LD_LIBRARY_PATH": tmp_path, "OCL_ICD_VENDORS": tmp_path}
    half, launch, copy = run(sys.executable, "-c", USE, cwd=mixed.folder, env=env).splitlines()
    assert (half, launch) == ("1.5", copy)
    assert said in launch
