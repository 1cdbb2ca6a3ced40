"""A check that fails in a kernel raises its usual exception, and its group does not hang."""

import traceback

import numpy as np
import pytest
from gpu.programs import EVERY_TARGET, kernel, marked_line, validate
from harness import build
from numpy.testing import assert_array_equal

SOURCE = """\
import math

import numpy as np
from pycc import gpu


def fetch(a, k):
    return a[k]  # fetched


def risky(case, k, x, a):
    if case == 0:
        return fetch(a, k)  # fetching
    if case == 1:
        return 10 // k
    if case == 2:
        return k * k
    if case == 3:
        return math.sqrt(x)
    if case == 4:
        return int(x)
    if case == 5 and x > 100:
        raise ValueError(f"{x} at {k} is too hot")
    assert k != 7, "seven"
    return 0


def risk(case, k, x, a):
    if gpu.global_id(0) == 5:
        a[0] = risky(case, k, x, a)


def scan(x, places):
    sums, own = gpu.shared_array(16, np.int64), gpu.local_id(0)
    sums[own] = x[places[gpu.global_id(0)]]  # gathered
    step = 1
    while step < gpu.local_size(0):
        gpu.barrier()
        before = sums[own - step] if own >= step else 0
        gpu.barrier()
        sums[own] += before
        step *= 2
    if own % 2:
        return
    places[gpu.global_id(0)] = sums[own]


def settle(x, divisor):
    left, own = gpu.shared_array(1, np.int64), gpu.local_id(0)
    if own == 0:
        left[0] = 5
    gpu.barrier()
    while left[0] > 0:
        x[own] += 1
        gpu.barrier()
        if own == 0:
            left[0] -= 1 // divisor  # counted down
        gpu.barrier()


def count_down(x, n):
    assert n >= 0, "negative"
    while n != 0:
        gpu.atomic_add(x, 0, 1)
        gpu.barrier()
        n -= 1


def follow(x, first):
    links, own = gpu.shared_array(16, np.int64), gpu.local_id(0)
    links[own] = own
    gpu.barrier()
    links[own] = own - 1 + 0 * x[first + own]  # linked
    gpu.barrier()
    at, steps = own, 0
    while at > 0:
        at, steps = links[at], steps + 1
    x[own] = steps
"""


@pytest.fixture(scope="module")
def module():
    exports = {
        "risk": kernel("(i8, i8, f8, f8[::1])"),
        "scan": kernel("(i8[::1], i8[::1])"),
        **{name: kernel("(i8[::1], i8)") for name in ["settle", "count_down", "follow"]},
    }
    return build(SOURCE, exports, emit=EVERY_TARGET)


def failure(function, *arguments):
    """The exception, and the lines of the source in its traceback."""
    with pytest.raises(Exception) as caught:
        function(*arguments)
    frames = traceback.extract_tb(caught.tb)
    return caught.value, [it.lineno for it in frames if it.filename.endswith("source.py")]


def test_each_exception_is_that_of_cpython(module):
    a, launch = np.arange(3.0), module.native.risk[2, 4]
    cases = [(0, 3, 0), (0, -4, 0), (1, 0, 0), (3, 0, -1), (4, 0, np.nan), (5, 2, 100.5), (6, 7, 0)]
    for case in cases:
        expected, expected_lines = failure(module.python.risky, *case, a)
        found, lines = failure(launch, *case, a)
        assert (type(found), lines[1:]) == (type(expected), expected_lines)
        assert str(found) == str(expected)
        assert lines[0] == marked_line(SOURCE, "= risky(")
    assert isinstance(failure(launch, 2, 1 << 32, 0, a)[0], OverflowError)
    for case in [(0, -1, 0), (1, -3, 0), (2, -3_037_000_499, 0), (3, 0, 2), (4, 0, -2.5)]:
        expected = float(module.python.risky(*case, a))
        launch(*case, a)
        assert a[0] == expected


def test_the_failed_keep_up_with_their_group(module):
    x, places = np.arange(32) ** 2, np.arange(32)[::-1].copy()
    expected = places.copy()
    expected[::2] = x[places].reshape(2, 16).cumsum(axis=1).ravel()[::2]
    module.native.scan[2, 16](x, places)
    assert_array_equal(places, expected)
    for failing in [0, 7, slice(None)]:
        places = np.arange(32)
        places[failing] = 99
        error, lines = failure(module.native.scan[2, 16], x, places)
        assert str(error) == "index 99 is out of bounds for axis 0 with size 32"
        assert lines == [marked_line(SOURCE, "# gathered")]


def test_a_group_does_not_wait_for_what_the_failed_would_have_stored(module):
    x = np.zeros(16, int)
    module.native.settle[1, 16](x, 1)
    assert_array_equal(x, 5)
    assert failure(module.native.settle[1, 16], x, 0)[1] == [marked_line(SOURCE, "# counted")]

    module.native.follow[1, 16](x, 0)
    assert_array_equal(x, np.arange(16))
    assert failure(module.native.follow[1, 16], x, 1)[1] == [marked_line(SOURCE, "# linked")]


def test_a_group_that_has_all_failed_leaves_an_endless_loop(module):
    x = np.zeros(1, int)
    module.native.count_down[2, 16](x, 3)
    assert x[0] == 2 * 16 * 3
    assert str(failure(module.native.count_down[2, 16], x, -1)[0]) == "negative"


def test_a_group_too_large_for_its_shared_array(classics):
    with pytest.raises(IndexError, match="with size 256"):
        classics.native.reduce_sum[1, 512](np.ones(512, "f4"), np.zeros(1, "f4"))


def test_other_targets_take_the_same_code(module):
    assert len(validate(module)) == 5
