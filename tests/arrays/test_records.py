"""Structured dtypes, packed and aligned."""

import numpy as np
import pytest
from harness import Row, build, pycc, table

PREAMBLE = """
FIELDS = [("tag", "u1"), ("x", np.float64), ("n", "i4"), ("at", "f4", (2, 3)), ("z", complex)]
Packed = np.dtype(FIELDS)
Aligned = np.dtype(FIELDS, align=True)
Pair = np.dtype([("x", "f8"), ("n", "i2")])

def moved(record, step):
    record["x"] += step
    return record["n"]
"""
DTYPES = {}
exec(PREAMBLE, {"np": np}, DTYPES)  # noqa: S102


def sample(name, shape=5):
    records = np.zeros(shape, DTYPES[name])
    for number, field in enumerate(records.dtype.names):
        records[field].flat = np.arange(records[field].size) * 3 % 7 + number
    return records


def rows(code, name="Packed"):
    inputs = sample(name), sample(name, 9)[::-2], sample(name, 0)
    return Row(code, *inputs, signature=f"({name}[:])")


test_records = table(
    rows("a['x'], a['at'][:, 1], a['z'] * a['n'], a['x'].sum(), a['x'] @ a['x']"),
    rows("len(a), a.shape, a.size, a.itemsize, a.dtype.names, a.dtype == Packed", "Aligned"),
    rows("a, a[1:], a[a['n'] > 3], a[[0, 0]], a.copy(), a[-1]", "Aligned"),
    rows("a[1]['x'] = 7\na[0]['at'][1] = 2\na['n'] += a['tag']\na['z'] = 1j"),
    rows("a[0] = 2.5, 3\na[1] = a[0]\na[2:] = a[:-2]\na[a['n'] > 3] = 0", "Pair"),
    rows("[moved(record, 0.5) for record in a], [x * n for x, n in a]", "Pair"),
    rows("np.zeros((2, len(a)), dtype=Aligned), np.zeros_like(a), np.array([(1, 2)], Pair)"),
    rows("b = np.empty(len(a), [('y', 'f4')])\nb['y'] = a['x']\nreturn b"),
    Row(
        "a[1, 2]['n'], a[:, 0], a[..., 1]['x']", sample("Pair", (2, 3)), signature="(Pair[:, ::1])"
    ),
    Row("a['x'] + a[1]", sample("Pair")[2], signature="(Pair)"),
    Row("a.x[0] = a[1].n\na[2].n += 1", sample("Pair").view(np.recarray), signature="(Pair[::1])"),
    Row("np.ones(2, Packed), isinstance(a, np.ndarray)", sample("Pair"), signature="(Pair[:])"),
    Row("a == a", sample("Pair"), signature="(Pair[:])", refused="cannot be compared"),
    Row("a['y']", sample("Pair"), signature="(Pair[:])", refused="has no field `y`"),
    Row("a", sample("Pair"), signature="Packed[:](Pair[:])", refused="signature says `Packed[:]`"),
    preamble=PREAMBLE,
    emit=["extension", "bytecode"],
)


def test_arguments_are_checked_and_verified():
    source = f"import numpy as np\n{PREAMBLE}\ndef step(a):\n    moved(a[0], 1)\n    return a"
    built = build(source, {"step": "(Packed[:])"}, emit=["extension", "bytecode"])
    for module in built.native, built.bytecode:
        records = sample("Packed")
        assert module.step(records) is records
        for other in sample("Aligned"), sample("Packed", (1, 1)), np.ma.array(records), [1]:
            with pytest.raises(TypeError, match=r"1-dimensional array of records \(Packed\[:\]\)"):
                module.step(other)
        with pytest.raises(ValueError, match="is read-only"):
            module.step(np.broadcast_to(records[:1], 1))
    done = pycc("verify", "--count", "8", cwd=built.folder)
    assert done.returncode == 0 and "not verified" not in done.stderr, done.stderr
