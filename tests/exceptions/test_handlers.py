"""`try`, `except`, `else` and `finally`."""

import numpy as np
from harness import Row, table

V = np.arange(1.0, 6.0)
DIVISORS = (7, 2), (7, 0)
INDICES = (V, 1), (V, 9), (V, -6)
KINDS = tuple(range(-1, 7))

PREAMBLE = """
def fail(kind):
    if kind == 0:
        raise ValueError(f"bad {kind}")
    if kind == 1:
        raise KeyError(kind)
    if kind == 2:
        return 1 // (kind - 2)
    if kind == 3:
        return int(np.zeros(kind)[kind])
    if kind == 4:
        raise NotImplementedError
    assert kind != 5, "five"
    return kind

def descend(n, kind):
    scratch = np.ones(n + 1)
    return fail(kind) if n == 0 else descend(n - 1, kind) + descend(0, -1) + int(scratch[n])

def retry(n):
    try:
        return 100 // n if n % 3 == 0 else retry(n - 1) + retry(0 * n + 3)
    except ZeroDivisionError:
        if n < 2:
            raise
        return -n

def endless(n):
    return endless(n + 1) + endless(n + 2)

try:
    RATE = 1 // (3 - 3)
except ZeroDivisionError:
    RATE = 5
"""


def handled(body, classes, *inputs, handler="return -1", **options):
    return Row(f"try:\n    {body}\nexcept {classes}:\n    {handler}", *inputs, **options)


test_rows = table(
    *(
        handled("return a // b", classes, *DIVISORS)
        for classes in ("ZeroDivisionError", "ArithmeticError", "ValueError", "", "()")
    ),
    handled("return math.exp(a)", "OverflowError", 1e3, handler="return math.inf"),
    *(
        handled(f"return {call}", classes, *KINDS, message=True)
        for call in ("fail(a)", "descend(3, a)")
        for classes in ("LookupError", "(ValueError, RuntimeError, AssertionError)", "Exception")
    ),
    handled("return a[b]", "IndexError", *INDICES, handler="return -1.0"),
    handled("return (a + a[:b]).sum()", "ValueError", (V, 5), (V, 2), handler="return a.max()"),
    handled("return np.ones(a)[:2]", "MemoryError", 2, 2**50, handler="return np.zeros(1)"),
    handled("return math.sqrt(a)", "ValueError", 4.0, -4.0, handler="return math.nan"),
    *(
        handled("return np.linalg.cholesky(a)", name, np.eye(2), -np.eye(2), handler="return a")
        for name in ("np.linalg.LinAlgError", "ValueError")
    ),
    handled("return endless(a)", "RecursionError", 0),
    Row("retry(a)", 0, 1, 2, 3, 5),
    Row("a * RATE", 2),
    Row(
        """
        try:
            x = fail(a)
        except KeyError:
            x = 10
        except LookupError:
            x = 20
        except ValueError:
            x = fail(a + 2)
        else:
            x += fail(a - 2)
        finally:
            print("done", a)
        return x
        """,
        *KINDS,
        id="clauses in order",
    ),
    Row(
        """
        x, step = np.zeros(2), 0
        try:
            x, step = a * 2, 1
            step = 2
            x[b] = 0
            x, step, a[b + 2] = x + 1, 3, 7
            step = 4
        except IndexError:
            return x, step
        return x[::-1], -step
        """,
        (V, 1),
        (V, 4),
        (V, 5),
        id="locals at the failure",
    ),
    Row(
        """
        total = i = 0
        try:
            for i in range(b):
                a[i] += 1
                total += i
        except IndexError:
            pass
        return total, i
        """,
        (V, 3),
        (V, 9),
        (V[::2], 9),
        id="stores before the failure",
    ),
    Row(
        """
        total, misses = 0.0, 0
        for i in range(b):
            try:
                row = np.full(i + 200, 2.0)
                total += row[199 + 2 * i] * a[i] + 1 / (i - 3)
            except (IndexError, ZeroDivisionError):
                misses += 1
                continue
            total += 1
        return total, misses
        """,
        (V, 0),
        (V, 8),
        id="in a loop",
    ),
    Row(
        """
        total = 0.0
        for n in (300, a, 200):
            for _ in range(b):
                try:
                    total += np.zeros(n)[-1] + np.ones(n).sum()
                except MemoryError:
                    n = 100
        return total
        """,
        (2**50, 3),
        id="scratch memory after MemoryError",
    ),
    Row(
        """
        n = 0
        try:
            for x, y in zip(a, a[:b], strict=True):
                n += 1
            while a[n]:
                n += 1
        except ValueError:
            return n
        except IndexError:
            return -n
        return 99
        """,
        (V, 3),
        (V, 5),
        id="headers of loops",
    ),
    Row(
        """
        try:
            a[b]
        except IndexError:
            print("caught")
        return a[b]
        """,
        *INDICES,
        id="a check is made again",
    ),
    Row(
        """
        try:
            x = 1 // a
        except ZeroDivisionError:
            pass
        return x
        """,
        0,
        1,
        id="unbound afterwards",
    ),
    Row(
        """
        for i in range(6):
            kept = np.full(3, i)
            try:
                try:
                    if i == a:
                        continue
                    if i == b:
                        break
                    if i == c:
                        return kept
                    kept = kept + 10 // (4 - i)
                finally:
                    print("inner", i, kept[0])
            finally:
                print("outer", i)
        return np.zeros(1, int)
        """,
        (0, 2, 9),
        (1, 9, 3),
        (4, 9, 9),
        (9, 9, 9),
        id="ways through finally",
    ),
    Row(
        """
        for i in range(3):
            try:
                return fail(a + i)
            finally:
                if i == b:
                    return -5
                if i < 2:
                    continue
        return 0
        """,
        (0, 0),
        (0, 9),
        (6, 1),
        (6, 9),
        id="finally overrides",
    ),
    Row(
        """
        x = 0
        try:
            try:
                fail(a)
            finally:
                x = 1
                try:
                    fail(b)
                except ValueError:
                    x = 2
        except LookupError:
            return x
        return -x
        """,
        (1, 0),
        (0, 0),
        (0, 1),
        (2, 0),
        (6, 6),
        message=True,
        id="failures in finally",
    ),
    Row(
        """
        try:
            if a is None:
                return 0
            assert b is not None
            x = a + b
        except AssertionError:
            return -1
        return x
        """,
        (None, 1),
        (1, None),
        (1, 2),
    ),
    handled("if (n := a // b) > 2: return n + 1\n    return 0", "ArithmeticError", *DIVISORS),
    handled("return (n := a) // b", "", (1, 0), handler="return n", refused="statement of its own"),
    handled("return 1 // a", "int", 0, refused="an exception class"),
    Row("raise", refused="inside an `except`"),
    preamble=PREAMBLE,
    emit=["extension", "bytecode"],
)

test_values = table(
    *(
        handled("fail(a)", "Exception as e", *KINDS, handler=f"print({shown})")
        for shown in (
            "e, f'{e!r} {type(e).__name__}: {e}', len(str(e)), 'bad' in str(e)",
            "isinstance(e, LookupError), isinstance(e, (TypeError, ValueError))",
            "type(e) is KeyError, e.__class__.__name__",
        )
    ),
    handled("fail(a)", "(ValueError, AssertionError) as e", *KINDS, handler="print(e.args[0])"),
    handled("fail(a)", "(ValueError, RuntimeError) as e", *KINDS, handler="print(len(e.args))"),
    *(
        handled("descend(2, a)", "Exception as e", *KINDS, handler=again, message=True)
        for again in ("raise", "raise e", "raise TypeError(f'{e}!') from e", "raise e from None")
    ),
    Row(
        """
        last = None
        for kind in range(a):
            try:
                fail(kind)
            except Exception as e:
                last = e
        if last is not None:
            raise last
        """,
        *KINDS,
        message=True,
        id="kept for later",
    ),
    Row("try:\n    fail(a)\nexcept ValueError as e:\n    pass\nprint(e)", 0),
    Row("e = ValueError(a, 'b')\nprint(e, f'{e!r}', e.args, isinstance(e, Exception))", 3),
    Row("raise KeyError((a, f'it{a}\\'s\\n', 2.5))", 3, message=True),
    Row("raise OSError(a, 'b')", 2, refused="only a message"),
    preamble=PREAMBLE,
    emit=["extension", "bytecode"],
)

test_unchecked = table(
    handled("return a[b]", "LookupError", *INDICES, handler="return -1.0"), bounds_check=False
)
