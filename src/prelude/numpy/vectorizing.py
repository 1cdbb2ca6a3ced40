"""`np.vectorize`."""

from typing import Any

from ..intrinsics import (
    category,
    dtype_of,
    examined,
    length_of,
    load,
    python_type,
    record,
    shape_of,
    static_error,
)
from .axes import broadcast_arrays
from .creation import asarray
from .dtypes import strong, uint64
from .elementwise.custom import in_order, results_of
from .elementwise.driver import Operands, deliver_all, operand
from .shapes import size_of

__all__ = ["vectorize"]


def vectorize(pyfunc: Any = None, otypes: Any = None, doc: Any = None) -> Any:
    """As in NumPy, the function gets Python numbers, after one more call that finds the dtypes."""
    if pyfunc is None:
        return lambda function: vectorize(function, otypes)

    def function(*args: Any) -> Any:
        arrays = tuple(broadcast_arrays(*args))
        dtypes = _first_dtypes(pyfunc, arrays) if otypes is None else tuple(otypes)
        result = dtypes if length_of(dtypes) > 1 else dtypes[0]
        classes = tuple(uint64 if strong(a) is uint64 else python_type(a) for a in arrays)

        def kernel(*xs: Any) -> Operands:
            return results_of(
                lambda *ys: pyfunc(*(y.item() if category(y) == "numpy" else y for y in ys)),
                classes,
                result,
                xs,
            )

        operands = tuple(operand(a) for a in arrays)
        if examined(pyfunc, *classes)[2]:
            results = deliver_all("", kernel, operands, (None,) * length_of(dtypes), True)
        else:
            results = in_order(kernel, operands, dtypes)
        return (
            tuple(asarray(it) for it in results) if length_of(dtypes) > 1 else asarray(results[0])
        )

    return record(__call__=function, __wrapped__=pyfunc, pyfunc=pyfunc)


def _first_dtypes(function: Any, arrays: Operands) -> Operands:
    if size_of(arrays[0]) == 0:
        raise ValueError("cannot call `vectorize` on size 0 inputs unless `otypes` is set")
    first = function(*(load(a, (0,) * length_of(shape_of(a))) for a in arrays))
    results = first if category(first) == "tuple" else (first,)
    if any(length_of(shape_of(asarray(it))) > 0 for it in results):
        static_error("a vectorized function must return numbers")
    return tuple(dtype_of(asarray(it)) for it in results)
