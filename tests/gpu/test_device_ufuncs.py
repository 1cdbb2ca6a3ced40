"""A ufunc with `device = "gpu"` behaves as the same one on the CPU."""

import numpy as np
import pytest
from gpu.programs import EVERY_TARGET, validate
from harness import build, pycc, run
from numpy.testing import assert_allclose, assert_array_equal

SOURCE = """
import math

def blend(x, y):
    return 0.5 * x + y

def same(x):
    return x

def split(n, d):
    return n // d, math.exp(-n / d)
"""
BLEND = {"kind": "ufunc", "function": "blend", "signature": ["f4(f4, f4)", "f8(f8, f8)"]}
SPLIT = {"kind": "ufunc", "function": "split", "signature": "Tuple((i8, f8))(i8, i8)"}
X = np.random.default_rng(0).random((30, 41))


@pytest.fixture(scope="module")
def module():
    exports = {"blend": BLEND | {"device": "gpu"}, "split": SPLIT | {"device": "gpu"}}
    return build(SOURCE, exports | {"cpu_blend": BLEND, "same": "(b1)"}, emit=EVERY_TARGET)


def test_numpy_arrays(module):
    def in_place(f):
        x = X[0].copy()
        return f(x[:-1], 1, out=x[1:])

    assert isinstance(module.native.blend, np.ufunc)
    for use in [
        lambda f: f(X, X),
        lambda f: f(X.astype("f4"), X.astype("f4")),
        lambda f: f(X[:, :1], X[0, ::-1]),
        lambda f: f(np.arange(5), 2),
        lambda f: f(X[:0], 1),
        lambda f: f(X[0], 1, out=X[1].copy(), where=X[0] > 0.5),
        lambda f: f.reduce(X[0]),
        lambda f: f.reduce(X[:3], axis=0),
        lambda f: f.accumulate(X[0]),
        in_place,
    ]:
        assert_array_equal(use(module.native.blend), use(module.native.cpu_blend), strict=True)


def test_more_elements_than_work_items(module):
    x = np.arange(17_000_000, dtype="f4")
    assert np.array_equal(module.native.blend(x, x), 0.5 * x + x)


def test_arrays_on_the_device(module):
    blend, to_device = module.native.blend, module.native.to_device
    x, y = to_device(X), to_device(X * X)
    assert_array_equal(blend(blend(x, y), 2).copy_to_host(), 0.5 * (0.5 * X + X * X) + 2)
    assert_array_equal(blend(to_device(X[0]), X).copy_to_host(), 0.5 * X[0] + X)
    assert blend(x, y, out=y) is y
    assert_array_equal(y.copy_to_host(), 0.5 * X + X * X)
    for misuse in [lambda: blend.reduce(x), lambda: blend(x, x, out=X), lambda: x + X]:
        with pytest.raises(TypeError, match="GPU"):
            misuse()


@pytest.fixture(scope="module")
def uneven():
    blend = BLEND | {"device": "gpu", "signature": ["f4(f4, f4)", "f8(f4, f8)"]}
    return build(SOURCE, {"blend": blend}, name="uneven")


def test_the_value_of_a_scalar_does_not_choose_the_loop(uneven, interpreter):
    code = """if True:
        import numpy as np, uneven
        found = uneven.blend(uneven.to_device(np.ones(2, "f4")), np.float64(2))
        print(found.dtype, found.copy_to_host().tolist())
    """
    assert run(interpreter, "-c", code, cwd=uneven.folder) == "float64 [2.5, 2.5]\n"


def test_two_outputs_and_an_exception(module):
    n, split = np.arange(-10_000, 10_000), module.native.split
    for quotient, power in [
        split(n, 700),
        [it.copy_to_host() for it in split(module.native.to_device(n), 700)],
    ]:
        assert_array_equal(quotient, n // 700)
        assert_allclose(power, np.exp(-n / 700), rtol=1e-15)
    with pytest.raises(ZeroDivisionError):
        split(1, n)


def test_other_targets_take_the_same_code(module):
    assert {"blend__0", "blend__1", "split"} == set(validate(module))


@pytest.mark.parametrize("command", ["explain", "verify"])
def test_commands_for_the_cpu_say_what_they_leave_out(module, command):
    done = pycc(command, "split", "same", cwd=module.folder)
    assert done.returncode == 0, done.stderr
    assert "`split` is left out, since it runs on a GPU" in done.stderr
    assert "same" in done.stdout + done.stderr
