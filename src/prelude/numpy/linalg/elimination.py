"""Gaussian elimination and Cholesky's factorisation of one matrix, in place.

Loops are faster than the numerics library for a small matrix, and one that is known to be small does
not link it. runtime/numerics/src/elimination.rs says what each routine leaves behind.
"""

from collections.abc import Callable
from typing import Any

from ...arithmetic.floats import SMALLEST_NORMAL, sqrt
from ...intrinsics import (
    cast,
    imag_part,
    is_constant,
    load,
    outlined,
    real_part,
    shape_of,
    store,
    type_of,
)
from ..dtypes import kind
from ..elementwise import isfinite
from .stacks import run

_SMALL = 16


def _in_loops(loops: Callable[[Any], Any], matrix: Any) -> Any:
    """Written out where the size is known, so that they unroll."""
    return (loops if is_constant(len(matrix)) else outlined(loops))(matrix)


def _size(x: Any) -> Any:
    return abs(real_part(x)) + abs(imag_part(x)) if kind(x) == "c" else abs(x)


def _less_products(a: Any, i: int, j: int, terms: range, factor: Callable[[int], Any]) -> Any:
    """`a[i, j]`, less the sum of `a[i, k] * factor(k)`.

    Whether a singular matrix gives an exact zero depends on the order of these operations, which is
    the one in NumPy's OpenBLAS.
    """
    total = cast(0, type_of(a))
    for k in terms:
        total += load(a, (i, k)) * factor(k)
    return load(a, (i, j)) - total


def eliminate(system: Any) -> None:
    if len(system) <= _SMALL:
        _in_loops(_eliminate, system)
    else:
        run("eliminate", system)


def _eliminate(system: Any) -> None:
    n, columns = shape_of(system)

    def reduced(i: int, j: int, terms: range) -> Any:
        return _less_products(system, i, j, terms, lambda k: load(system, (k, j)))

    is_odd = False
    for j in range(n):
        for i in range(1, n):
            store(system, (i, j), reduced(i, j, range(min(i, j))))
        is_odd ^= _pivot(system, j)
    for j in range(n, columns):
        for i in range(1, n):
            store(system, (i, j), reduced(i, j, range(i)))
        for i in range(n - 1, -1, -1):
            store(system, (i, j), reduced(i, j, range(i + 1, n)) / load(system, (i, i)))
    if is_odd:
        store(system, (0, 0), -load(system, (0, 0)))


def _pivot(system: Any, j: int) -> bool:
    """Brings the largest of a column to the diagonal and divides by it. Says whether rows moved."""
    n, columns = shape_of(system)
    best, largest = j, _size(load(system, (j, j)))
    for i in range(j + 1, n):
        size = _size(load(system, (i, j)))
        best, largest = (i, size) if size > largest else (best, largest)
    for k in range(columns):
        upper, lower = load(system, (j, k)), load(system, (best, k))
        store(system, (j, k), lower)
        store(system, (best, k), upper)
    pivot = load(system, (j, j))
    reciprocal = 1 / pivot
    for i in range(j + 1, n):
        x = load(system, (i, j))
        store(system, (i, j), x / pivot if largest < SMALLEST_NORMAL else x * reciprocal)
    return best != j


def factorise_definite(a: Any) -> bool:
    """Turns the lower triangle into Cholesky's factor, if there is one. A NaN only spreads."""
    if len(a) <= _SMALL or not isfinite(a).all():
        return _in_loops(_factorise_definite, a)
    run("cholesky", a)
    return bool(isfinite(load(a, (0, 0))))


def _factorise_definite(a: Any) -> bool:
    def reduced(i: int, j: int) -> Any:
        return _less_products(a, i, j, range(j), lambda k: load(a, (j, k)).conjugate())

    for j in range(len(a)):
        square = reduced(j, j).real
        if square <= 0:
            return False
        root = sqrt(square)
        store(a, (j, j), cast(root, type_of(a)))
        for i in range(j + 1, len(a)):
            store(a, (i, j), reduced(i, j) / root)
    return True
