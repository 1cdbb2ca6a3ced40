"""The arrays that an extension returns, and the memory behind them."""

import array
import gc
import pickle
import resource
import sys

import numpy as np
import pytest
from harness import build

SOURCE = """
import numpy as np

TABLE = np.array([1.0, 2.0, 3.0])

def same(x):
    return x

def tail(x):
    return x[1:]

def fresh(n):
    return np.arange(n) * 1.0

def rows(n):
    grid = [[i] * 5000 for i in range(n)]
    return sum(row[-1] for row in grid)

def zeros(n):
    return np.zeros(n)

def empty(rows, columns):
    return np.empty((rows, columns))

def fresh_tail(n):
    return fresh(n)[1:]

def with_tail(n):
    a = fresh(n)
    return a[1:], a

def several(x):
    a = fresh(3)
    return a, (x, a, None), a[::-1], 2, True, 1j

def table():
    return TABLE

def diagonal(x):
    return np.diag(x), x

def stretched(x):
    return np.broadcast_to(x, (2, len(x)))
"""


@pytest.fixture(scope="module")
def built():
    exports = dict.fromkeys(["same", "tail", "several", "stretched"], "(f8[:])")
    exports |= dict.fromkeys(["fresh", "rows", "zeros", "fresh_tail", "with_tail"], "(i8)")
    exports |= {"table": "()", "empty": "(i8, i8)", "diagonal": "(f8[:, :])"}
    exports["same_grid"] = {"function": "same", "signature": "(i4[:, :])"}
    exports["same_point"] = {"function": "same", "signature": "(Array(f8, 0, 'C'))"}
    return build(SOURCE, exports).native


@pytest.fixture
def native(built):
    yield built
    gc.collect()
    assert built._pycc_live_allocations() == 0


def test_a_returned_argument_is_the_same_object(native):
    for x in (np.ones(3), np.ones(6)[::-2], np.ones(4)[::4], np.ones(0), array.array("d", [1])):
        assert native.same(x) is x
    grid = np.ones((3, 4), "i4")
    for x in (grid, grid.T, grid[::3], grid[:, :0], np.broadcast_to(grid[0], (2, 4))):
        assert native.same_grid(x) is x
    point = np.array(1.0)
    assert native.same_point(point) is point


def test_a_view_keeps_its_base_alive(native):
    x = np.arange(4.0)
    count = sys.getrefcount(x)
    view = native.tail(x)
    assert sys.getrefcount(x) == count + 1
    assert view.base is x
    view[0] = 9
    assert x[1] == 9
    del view
    assert sys.getrefcount(x) == count


def test_a_view_of_a_buffer_stops_it_from_being_resized(native):
    values = array.array("d", [1, 2])
    view = native.tail(values)
    with pytest.raises(BufferError):
        values.append(3)
    assert view.tolist() == [2]
    del view
    values.append(3)


def test_what_must_not_be_written_is_read_only(native):
    frozen = np.ones(3)
    frozen.flags.writeable = False
    for result in (native.tail(frozen), native.tail(memoryview(frozen)), native.table()):
        assert not result.flags.writeable
        with pytest.raises(ValueError, match="WRITEABLE"):
            result.flags.writeable = True
    assert not native.stretched(np.ones(3)).flags.writeable
    assert [it.flags.writeable for it in native.diagonal(np.ones((2, 2)))] == [False, True]
    assert native.table().tolist() == [1, 2, 3]


@pytest.mark.parametrize("shape", [(2, 3), (1, 1), (3, 0), (0, 3)])
def test_a_new_array_is_like_one_of_numpys(native, shape):
    result = native.empty(*shape)
    assert type(result) is np.ndarray and result.base is None
    assert result.flags == np.empty(shape).flags
    assert native._pycc_live_allocations() == 1
    result.flags.writeable = False
    result.flags.writeable = True


def test_numpy_can_resize_and_refill_a_new_array(native):
    result = native.fresh(3)
    result.resize(100_000, refcheck=False)
    assert result[:4].tolist() == [0, 1, 2, 0] and not result[4:].any()
    result.resize(2, refcheck=False)
    assert pickle.loads(pickle.dumps(result)).tolist() == [0, 1]
    result.__setstate__(np.ones(5).__reduce__()[2])
    assert result.tolist() == [1] * 5


def test_a_view_of_a_new_array_holds_its_memory(native):
    view = native.fresh_tail(4)[1:]
    other = native.zeros(4)
    assert view.tolist() == [2, 3] and not np.shares_memory(view, other)
    assert native._pycc_live_allocations() == 2


def test_one_array_twice_is_one_object(native):
    x = np.ones(2)
    a, (argument, again, nothing), backwards, *numbers = native.several(x)
    assert again is a and argument is x and nothing is None
    assert list(map(repr, numbers)) == ["2", "True", "1j"]
    a[0] = 7
    del a, again
    assert backwards.tolist() == [2, 1, 7]


def test_numpy_does_not_reuse_a_result_that_another_shows(native):
    """It writes over temporaries of 256 KiB or more."""
    results = list(native.with_tail(40_000))
    total = results.pop() + 1
    assert (total[1], results[0][0]) == (2, 1)


def test_results_leak_nothing(native):
    x = np.ones(2)

    def census():
        for _ in range(500):
            native.several(x), native.tail(x), native.table(), native.fresh_tail(2)
        return [sys.getrefcount(it) for it in (x, x.dtype, np.dtype("u1"), native)]

    counts, blocks = census(), sys.getallocatedblocks()
    assert census() == counts
    assert sys.getallocatedblocks() - blocks < 100


@pytest.mark.parametrize("length", [5, 20_000, 1_000_000, 5_000_000])
def test_memory_that_is_used_again_is_aligned_and_cleared(native, length):
    native.fresh(length)
    result = native.zeros(length)
    assert result.ctypes.data % 64 == 0 and not result.any()


def test_large_arrays_do_not_fault_their_pages_in_again(native):
    native.fresh(6_000_000)
    before = resource.getrusage(resource.RUSAGE_THREAD).ru_minflt
    for _ in range(10):
        native.fresh(6_000_000)
    # Even huge pages would take 23 faults for each array.
    assert resource.getrusage(resource.RUSAGE_THREAD).ru_minflt - before < 100


def test_long_lists_do_not_fault_their_pages_in_again(native):
    native.rows(400)
    before = resource.getrusage(resource.RUSAGE_THREAD).ru_minflt
    assert native.rows(400) == sum(range(400))
    assert resource.getrusage(resource.RUSAGE_THREAD).ru_minflt - before < 100


def test_spare_memory_is_bounded(native):
    def resident():
        with open("/proc/self/statm") as status:
            return int(status.read().split()[1]) * resource.getpagesize()

    before = resident()
    arrays = [native.fresh(5_000_000) for _ in range(10)]
    del arrays
    native.rows(2500)
    assert resident() - before < 140 << 20


def test_an_array_too_large_for_memory(native):
    with pytest.raises(MemoryError):
        native.zeros(2**50)
