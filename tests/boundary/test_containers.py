"""Lists, dicts and sets as arguments and results."""

import collections

import numpy as np
import pytest
from harness import Row, assert_flat, build, refusal, table

SHARED = [1, 2]
GRID = np.arange(6.0)

test_containers = table(
    Row("a, sum(a), a[::-1]", [1, 2, 3], []),
    Row("[(x * 2, not y, z) for x, y, z in a]", [(np.float32(1.5), True, np.int8(-3))]),
    Row("{v: k for k, v in a.items()}, set(a)", {"b": 1.5, "\xe9": -0.0}),
    Row("sorted(a), {x % 2 for x in a}", {3, 4, 9}),
    Row("[x for x in a if x is not None], a[:1]", [None, 1j, None]),
    Row("a[1], [x[1:] for x in a], [a[0] + 1] * 2", [GRID, GRID[:3]], [GRID[::2], GRID]),
    Row("a[1], [a[0]] * 2, [[0] * 2] * 2", [[1], [2, 3]], [SHARED, SHARED]),
    Row("[a.append]", [1], refused="which an export cannot"),
    Row("None if a is None else a + [1]", None, [4], signature="(optional(List(i8)))"),
    Row("[], {}"),
    Row("a[1:] + a[:1], {a: len(a)}", ((1, 2, 3),), ((),), signature="(tuple[int, ...])"),
    Row("[(1, 2), (a, 4)]", 3, signature="list[tuple[i8, ...]](i8)"),
    Row("a.append(1)\nyield 1", [1], refused="it has only a copy of"),
    Row("[1, 2.5]", signature="list[f4]()", reference=lambda: [1.0, 2.5]),
    Row("a.append(b[0])\nreturn a is b", ([1], [2]), (SHARED, SHARED)),
    Row("a.append(1)\nb.add(a[0])\nc[2] = 'x'\ndel c[1]", ([5], {1}, {1: "a", 3: "b"})),
    Row("a.reverse()\na.append([7])", [[1], [2]]),
    Row("row = []\nrow.append(2)\na.append(row)", [[1]]),
    Row("a[0].append(1)", (([1], 2),)),
    Row("a.append(np.ones(2))\na[0][0] = 9", [GRID]),
    Row("a.append(1)\na.append(1 // b)", ([], 0)),
    Row("a[0].append(1)", [[1]], refused="a list that is inside an argument"),
    Row("a.append(0.5)", [1], refused="declare the parameter as `list[f8]`"),
    emit=["extension", "bytecode"],
)

SOURCE = """
def count(rows, names=None, seen=None):
    return len(rows)

def grow(row, rows):
    row.append(len(rows))

def clear(arrays):
    for array in arrays:
        array[:] = 0

def total(values):
    return sum(values)

def rotate(entries, step):
    entries.append(entries.pop(0))
    return {name: [array] * (1 // step) for name, array in entries}
"""
EXPORTS = {
    "count": "(list[list[i1]], optional(dict[str, f8]), optional(set[i8]))",
    "grow": "(list[i8], list[list[i8]])",
    "clear": "(list[f8[::1]])",
    "total": ["(list[f8])", "(list[i8])"],
    "rotate": "(list[tuple[str, f8[:]]], i8)",
}


@pytest.fixture(scope="module")
def built():
    return build(SOURCE, EXPORTS, emit=["extension", "bytecode"])


@pytest.mark.parametrize(
    ("call", "kind", "said"),
    [
        ("count([[1], [2, 'x']])", TypeError, "item 1 of item 1 of argument 'rows' must be an int"),
        ("count([[200]])", OverflowError, "item 0 of item 0 of argument 'rows'"),
        (
            "count(([1],))",
            TypeError,
            "argument 'rows' must be a list (list[list[i1]]), not a tuple",
        ),
        ("count([], {1: 1.0})", TypeError, "the key 1 of argument 'names' must be a str"),
        ("count([], {'a': None})", TypeError, "the value for 'a' of argument 'names'"),
        ("count([], Counter())", TypeError, "not Counter"),
        ("count([], seen={2.5})", TypeError, "the item 2.5 of argument 'seen'"),
        ("grow(row := [], [row])", TypeError, "also passed in another role"),
        (
            "clear([np.broadcast_to(1.0, 1)])",
            ValueError,
            "item 0 of argument 'arrays' must be a writ",
        ),
        ("total([1, None])", TypeError, "(list[i8]): item 1 of argument 'values'"),
    ],
)
def test_a_bad_item_is_named(built, call, kind, said):
    for module in built.native, built.bytecode:
        with pytest.raises(kind) as raised:
            eval(call, {"np": np, "Counter": collections.Counter}, vars(module))
        assert said in str(raised.value)
    assert built.native._pycc_live_allocations() == 0


def test_the_costliest_item_chooses_the_signature(built):
    for module in built.native, built.bytecode:
        assert [repr(module.total(it)) for it in ([1] * 70000, [1, 2.0])] == ["70000", "3.0"]


def test_a_list_that_shrinks_while_it_is_read(built):
    class Clearing:
        def __index__(self):
            row.clear()
            return 1

    row = [Clearing(), 2, 3]
    with pytest.raises(IndexError):
        built.native.count([row])


def test_calls_leave_memory_and_references_flat(built):
    native, row, data = built.native, [1, 2], np.ones(2)
    entries = [("a", data), ("b", data)]
    calls = [
        lambda: native.rotate(entries, 1),
        lambda: native.rotate(entries, 0),
        lambda: native.count([row, row], {"a": 1.0}, {3}),
        lambda: native.count([row, [data]]),
    ]
    assert_flat(native, calls, [row, data, entries], count=300_000)


def test_c_has_no_containers():
    said = refusal(SOURCE, {"total": "(list[f8])"}, emit=["shared"])
    assert "`list[f8]` has no form in C" in said
