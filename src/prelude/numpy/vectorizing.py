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
    sealed,
    shape_of,
    static_error,
    static_range,
    unsealed,
)
from ..keywords import collected
from .axes import broadcast_arrays
from .creation import asarray
from .elementwise.custom import in_order, results_of
from .elementwise.driver import Kernel, Operands, deliver_all, operand
from .shapes import size_of

__all__ = ["vectorize"]


def vectorize(pyfunc: Any = None, otypes: Any = None, doc: Any = None, excluded: Any = None) -> Any:
    """As in NumPy, the function gets Python numbers, after one more call that finds the dtypes."""
    if pyfunc is None:
        return lambda function: vectorize(function, otypes, doc, excluded)
    if excluded is not None and category(excluded) not in ("tuple", "list"):
        static_error("`excluded` must be a list of constants that is written out")
    left_out = sealed(() if excluded is None else tuple(excluded))

    def function(*args: Any, **keywords: Any) -> Any:
        count, names, given = length_of(args), tuple(keywords), (*args, *keywords.values())
        varying: tuple[int, ...] = ()
        for k, key in enumerate((*static_range(count), *names)):
            varying += () if key in unsealed(left_out) else (k,)

        def applied(*xs: Any) -> Any:
            values = tuple(xs[varying.index(k)] if k in varying else x for k, x in enumerate(given))
            return pyfunc(*values[:count], **collected(names, values[count:]))

        return _mapped(applied, tuple(given[k] for k in varying), otypes) if varying else applied()

    return record(__call__=function, __wrapped__=pyfunc, pyfunc=pyfunc)


def _mapped(function: Kernel, args: Operands, otypes: Any) -> Any:
    arrays = tuple(broadcast_arrays(*args))
    dtypes = _first_dtypes(function, arrays) if otypes is None else tuple(otypes)
    has_several = length_of(dtypes) > 1
    classes = tuple(python_type(a) for a in arrays)

    def kernel(*xs: Any) -> Operands:
        items = tuple(x.item() for x in xs)
        return results_of(function, classes, dtypes if has_several else dtypes[0], items)

    operands = tuple(operand(a) for a in arrays)
    if examined(function, *classes)[2]:
        results = deliver_all("", kernel, operands, (None,) * length_of(dtypes), True)
    else:
        results = in_order(kernel, operands, dtypes)
    return tuple(asarray(it) for it in results) if has_several else asarray(results[0])


def _first_dtypes(function: Any, arrays: Operands) -> Operands:
    if size_of(arrays[0]) == 0:
        raise ValueError("cannot call `vectorize` on size 0 inputs unless `otypes` is set")
    first = function(*(load(a, (0,) * length_of(shape_of(a))) for a in arrays))
    results = first if category(first) == "tuple" else (first,)
    if any(length_of(shape_of(asarray(it))) > 0 for it in results):
        static_error("a vectorized function must return numbers")
    return tuple(dtype_of(asarray(it)) for it in results)
