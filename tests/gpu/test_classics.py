"""The five usual kernels, run by PoCL and compared with NumPy."""

import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conformance.comparison import in_child
from harness import REPOSITORY, pycc
from numpy.testing import assert_allclose, assert_array_equal


def floats(*shape):
    return np.random.default_rng(shape).random(shape, np.float32)


def test_saxpy_in_each_layout(classics):
    a, saxpy = np.float32(2.5), classics.native.saxpy[8, 64]
    for x, y in [
        np.s_[:500, 500:],
        np.s_[::2, ::-2],
        np.s_[1::2, ::2],
        np.s_[:9, :9],
        np.s_[:0, :0],
    ]:
        memory = floats(1000)
        expected = memory.copy()
        expected[y] = a * memory[x] + memory[y]
        # The second pair has the same elements in opposite orders, which would be a race.
        saxpy(a, memory[x].copy() if y.step == -2 else memory[x], memory[y])
        assert_array_equal(memory, expected)
    y = floats(500)
    saxpy(2, y=y, x=np.broadcast_to(a, 500))
    assert_array_equal(y, floats(500) + 5)


def test_stencil(classics):
    for u in [floats(37, 50), floats(50, 37).T]:
        out, expected = np.zeros_like(u), np.zeros_like(u)
        classics.native.stencil[(4, 3), (16, 16)](u, out)
        expected[1:-1, 1:-1] = 0.25 * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])
        assert_array_equal(out, expected)


def test_a_tiled_product(classics):
    a, b, c = floats(40, 70), floats(70, 23), np.empty((40, 23), "f4")
    classics.native.matmul[(2, 3), (16, 16)](a, b, c)
    assert_allclose(c, a @ b, rtol=1e-5)


def test_a_reduction(classics):
    x, out = floats(10_000), np.zeros(1, "f4")
    classics.native.reduce_sum[40, 256](x, out)
    assert_allclose(out, x.sum(), rtol=1e-5)


def test_a_histogram(classics):
    x, counts = floats(100_000), np.zeros(256, "i4")
    classics.native.histogram[400, 256](x, counts)
    assert_array_equal(counts, np.histogram(x, 256, (0, 1))[0])


def test_arrays_stay_on_the_device(classics):
    module, x, y = classics.native, floats(500), np.zeros(1000, "f4")[::2]
    on_device = module.to_device(y)
    for _ in range(3):
        module.saxpy[8, 64](1, module.to_device(x), on_device)
    assert not y.any()
    assert (on_device.shape, on_device.dtype, len(on_device)) == (y.shape, y.dtype, 500)
    assert_array_equal(on_device.copy_to_host(), x + x + x)
    assert on_device.copy_to_host(y) is y
    assert_array_equal(y, x + x + x)
    assert module.to_device(np.empty((0, 3))).copy_to_host().shape == (0, 3)
    assert module.to_device(np.int8(3)).copy_to_host() == 3
    assert not hasattr(on_device, "__cuda_array_interface__")
    for misuse in [np.asarray, np.sqrt, pickle.dumps, lambda _: module.to_device(["text"])]:
        with pytest.raises(TypeError, match="GPU"):
            misuse(on_device)
    with pytest.raises(ValueError, match="shape"):
        on_device.copy_to_host(np.empty(499, "f4"))
    with pytest.raises(MemoryError, match="allocate"):
        type(on_device)((1 << 50,), np.dtype("u1"))


def test_arguments_are_checked(classics):
    module, x = classics.native, floats(5)
    frozen = np.frombuffer(bytes(20), "f4")
    for error, text, arguments in [
        (TypeError, "'x'.*float32.*float64", (1, x.astype("f8"), x)),
        (TypeError, "'y'.*float32.*int64", (1, x, module.to_device(np.arange(5)))),
        (TypeError, "'a'", ("1", x, x)),
        (TypeError, "'a'", (module.to_device(np.float32(1)), x, x)),
        (TypeError, "'y'", (1, x)),
        (TypeError, r"saxpy\(\) takes 3 .* 4 ", (1, x, x, x)),
        (ValueError, "'y'.*read-only", (1, x, frozen)),
    ]:
        with pytest.raises(error, match=text):
            module.saxpy[8, 64](*arguments)
    module.saxpy[8, 64](1, frozen, x)


def test_bad_launch_sizes(classics):
    saxpy, x = classics.native.saxpy, floats(5)
    for error, text, grid in [
        (ValueError, "must be positive, not 0", (0, 64)),
        (ValueError, "must be positive, not -4", (1, (2, -4))),
        (ValueError, "1048576 work items in a group, and this device allows", (1, (1024, 1024))),
        (ValueError, "work items along axis 1, and this device allows", ((1, 1 << 32), 1)),
        (ValueError, "too large", (1 << 70, 1)),
        (ValueError, "one to three axes, not 4", ((1, 1, 1, 1), 1)),
        (ValueError, "one to three axes, not 0", (1, ())),
        (TypeError, "an int or a tuple of them, not 2.0", (2.0, 64)),
        (TypeError, r"saxpy\[groups, group_size\]", 64),
    ]:
        with pytest.raises(error, match=text):
            saxpy[grid](1, x, x)
    with pytest.raises(TypeError, match=r"saxpy\[groups, group_size\]"):
        saxpy(1, x, x)
    assert_array_equal(x, floats(5))


def test_threads_take_turns_and_a_forked_child_is_told_that_it_cannot(classics):
    def launch(a):
        y = np.zeros(500, "f4")
        classics.native.saxpy[8, 64](a, floats(500), y)
        return np.array_equal(y, a * floats(500))

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(launch, range(40)))
    assert "before this process was forked" in in_child(lambda: launch(1))


def test_a_kernel_has_its_name_and_pickles(classics):
    saxpy = classics.native.saxpy
    assert (saxpy.__name__, saxpy.__doc__) == ("saxpy", classics.python.saxpy.__doc__)
    assert pickle.loads(pickle.dumps(saxpy)) is saxpy
    with pytest.raises(RuntimeError, match="only in a built kernel"):
        classics.python.saxpy(1, floats(1), floats(1))


def test_the_example(tmp_path):
    folder = shutil.copytree(REPOSITORY / "examples/heat", tmp_path / "heat")
    done = pycc("build", cwd=folder)
    assert done.returncode == 0, done.stderr
    printed = subprocess.check_output([sys.executable, "simulate.py"], cwd=folder, text=True)
    assert "differs from NumPy's by 0.0\n" in printed
