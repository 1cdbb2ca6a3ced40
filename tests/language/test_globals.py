"""Module-level constants and tables."""

import numpy as np
from harness import Row, build, project, pycc, table

CONSTANTS = """
import json
from typing import Final

GRAVITY: Final = 9.81
HALF, THIRD = 1 / 2, 1 / 3
MASK = (1 << 64) - 1
ROOT = math.sqrt(2 * math.pi)
SMALL = np.float32(0.1)
DTYPE = np.int16
DEBUG = False
MODE = "fast"
STEP = 1
STEP += 2
FIRST = STEP
STEP = STEP * 10
if MODE == "fast":
    ORDER = 2
else:
    ORDER = 8

OFFSETS = ((0, 1), (1, 0), (-1, -1))
PRIMES = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31]
SQUARES = [n * n for n in range(12)]
WEIGHTS = np.array([[1.0, 2.0], [3.0, 4.0]]) / 10
GRID = np.linspace(0, 1, 5)

FACTORIALS = np.ones(15, dtype=np.int64)
for n in range(1, 15):
    FACTORIALS[n] = FACTORIALS[n - 1] * n

def make_table(bits):
    table = np.zeros(1 << bits, np.uint8)
    for i in range(1, len(table)):
        table[i] = table[i >> 1] + (i & 1)
    return table

BITS = make_table(8)
BITS.flags.writeable = False
GRID.setflags(write=False)
WAVE = tuple(math.sqrt(n) + int(BITS[n]) for n in range(20))
SINES = np.array([math.sqrt(n) * float(GRID[1]) for n in range(1000)])
MIXED = [BITS[n] if n % 2 else n for n in range(20)]
PASCAL = [[math.comb(n, k) for k in range(n + 1)] for n in range(6)]
LONG = tuple(n * n for n in range(100))
ROOTS = [[float(GRID[1]) * i + j for j in range(30)] for i in range(30)]
TIMES = [[i * j for j in range(30)] for i in range(30)]
TOTAL = int(BITS.sum())
UNUSED = json.loads('{"a": 1}')

def scaled(x, by=GRAVITY * 2):
    return x * by + LATER

LATER = 0.5

if __name__ == "__main__":
    GRAVITY = float(input())
    WEIGHTS[0] = np.random.rand(2)
"""

test_constants = table(
    Row("a * GRAVITY + HALF - THIRD, ROOT, a * SMALL", 2.0),
    Row("a & MASK, MASK >> 60", 5),
    Row("np.zeros(ORDER, DTYPE), FIRST, STEP", ()),
    Row("if DEBUG:\n    json.dumps(a)\nreturn a", 1),
    Row("scaled(a)", 2.0),
    Row("OFFSETS[a]", -4, -1, 0, 2, 3),
    Row("PRIMES[a], SQUARES[a], len(PRIMES), a in PRIMES", 0, 7, -1, 11),
    Row("n = 0\nfor p in PRIMES:\n    n += a % p == 0\nreturn n", 30, 31),
    Row("WEIGHTS * a, GRID[1:] + a, WEIGHTS.shape", 2.0),
    Row("FACTORIALS[a], BITS[a * 17], TOTAL", 0, 14, 15),
    Row("WAVE[a], WAVE[3], WAVE[1:][a], sum(WAVE[:2])", 0, 18, -1, 20),
    Row("SINES[a], int(MIXED[a] * 100)", 0, 7, 8),
    Row("PASCAL[a][b], len(PASCAL[a]), sum(PASCAL[a])", (4, 2), (2, 4), (-1, -2), (6, 0)),
    Row("sum(n * x for n, x in enumerate(LONG)), a in LONG, max(LONG), LONG.index(a)", 81, 82),
    Row("np.array(LONG), np.array(LONG, 'f4'), np.array([LONG, LONG]), np.array(LONG + (0.5,))"),
    Row("np.array(LONG, np.uint8)"),
    Row(
        "ROOTS[a][b], ROOTS[2][b], ROOTS[a][3], TIMES[a][b], np.array(ROOTS[a]), np.array(TIMES)",
        (1, 2),
        (-1, 29),
        (30, 0),
        (0, 30),
    ),
    Row("np.array([(a * k, a + k) for k in range(12)]), [a / k for k in range(20, -1, -1)][0]", 2),
    Row("x = GRID.copy()\nx[0] = a\nreturn x", 3.0, 4.0),
    Row("GRAVITY = a\nreturn GRAVITY", 1),
    Row("BITS[a]", np.array([1, 255, 7], "u1")),
    preamble=CONSTANTS,
)


def test_a_global_may_shadow_a_builtin():
    source = "def abs(x):\n    return 7\nmax = 3\ndef f(x):\n    return abs(x) + max"
    build(source, {"f": "i8(i8)"}).check("f", -1)


def test_the_module_is_not_run_at_build_time():
    source = "import not_installed\nopen('ran', 'w')\ndef f(x):\n    return x"
    folder = project(source, {"f": "i8(i8)"})
    assert pycc("build", cwd=folder).returncode == 0
    assert not (folder / "ran").exists()
