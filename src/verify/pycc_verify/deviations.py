"""The ways in which compiled code may differ from its source, applied to the source itself.

A watcher runs one trial of an instrumented program. It notes which of the documented deviations the
call meets, and makes one of the choices that each leaves open: it moves every inexact result by a
few units in the last place, and it fills `np.empty` with a byte of its own.
"""

import math
import operator
import random
from collections.abc import Callable
from enum import Enum
from functools import partial, reduce
from types import ModuleType
from typing import Any

import numpy as np

from .substitutes import SUBSTITUTES, Function

# Compiled code is within 2 of the true value, and so is NumPy, more or less.
ULPS = 4

# Compiled code partitions a row of up to this length by sorting it.
SORTED_PARTITION = 256


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


LIBRARIES = words("builtins cmath math _operator numpy scipy")
# Others, such as `super` and `globals`, look at the frame that calls them.
BUILTINS = words("abs divmod int map pow round")
TRANSCENDENTAL = words("""
    exp exp2 expm1 log log2 log10 log1p logaddexp logaddexp2 logspace geomspace cbrt hypot dist
    pow ipow power float_power sin cos tan sinh cosh tanh sinc asin acos atan atan2 asinh acosh atanh
    arcsin arccos arctan arctan2 arcsinh arccosh arctanh angle phase polar rect erf erfc gamma lgamma
    expit hanning hamming blackman
""")
# The special functions, with how many times as far as the others the manual lets them be off.
SPECIAL = {
    name: ulps / (2 * ULPS)
    for ulps, names in [
        (32, "logit log_expit xlogy xlog1py entr rel_entr exprel factorial erfinv erfcinv ndtri"),
        (32, "logsumexp softmax log_softmax kaiser i0 i0e i1 i1e"),
        (2000, "ndtr log_ndtr erfcx gammaln psi"),
        (20_000, "beta betaln comb gammainc gammaincc j0 j1 y0 y1"),
    ]
    for name in names.split()
}
# NumPy uses fused multiplications for these where the CPU has them.
INEXACT_IF_COMPLEX = words("""
    mul imul multiply truediv itruediv divide reciprocal square sqrt abs absolute sign
    prod cumprod outer kron cross var std
""")
PRODUCTS = words("""
    matmul imatmul dot vdot inner vecdot matvec vecmat tensordot einsum convolve correlate
    cov corrcoef
""")
# Each number that these give is rounded as coarsely as the largest is.
NORMWISE = words("""
    solve inv det slogdet cholesky qr eig eigh eigvals eigvalsh svd svdvals pinv lstsq cond norm
    matrix_norm vector_norm matrix_rank matrix_power multi_dot tensorsolve tensorinv polyfit roots
    fft ifft rfft irfft hfft ihfft fft2 ifft2 rfft2 irfft2 fftn ifftn rfftn irfftn poly
""")
# Their results are real or complex, as the values decide.
SPECTRA = words("eig eigvals roots poly")
# Their order follows that of the memory, which may differ for a new array with several axes.
REDUCTIONS = words("sum nansum prod nanprod mean nanmean average var nanvar std nanstd reduce")
FAST_MATH = REDUCTIONS | words("add iadd sub isub subtract mul imul multiply cumsum")
# Which of 0.0 and -0.0 they take depends on the CPU.
EXTREMES = words("""
    max min amax amin nanmax nanmin maximum minimum fmax fmin clip sort partition median nanmedian
    percentile nanpercentile quantile nanquantile unique intersect1d union1d setdiff1d
""")
SEEDERS = words("seed default_rng Random RandomState SeedSequence PCG64 MT19937")
IN_PLACE = words("iadd isub imul imatmul")


class Deviation(Enum):
    """Each value completes "the call ..."."""

    ROUNDING = "is too sensitive to rounding"
    EMPTY = "depends on the contents of np.empty"
    WIDE = "needs an int of more than 64 bits"
    TYPE = "has a value whose type is not the usual one"
    ORDER = "depends on the memory order of an array"
    UNSORTED = "searches an array that is not sorted"
    CAST = "casts a float to an integer type that cannot hold it"
    ENTROPY = "draws random numbers with no seed"
    SIDES = "depends on the order on each side of a partition"
    BASIS = "depends on the order of eigenvalues, or on a choice among vectors"
    OVERFLOW = "overflows in a sum whose order is not fixed"


def is_inexact(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "fc"
    return isinstance(value, float | complex | np.inexact)


def is_complex(value: object) -> bool:
    return isinstance(value, np.ndarray | np.generic) and value.dtype.kind == "c"


def is_wide(value: object) -> bool:
    if isinstance(value, tuple):
        return any(map(is_wide, value))
    return isinstance(value, int) and not -(2**63) <= value < 2**63


def is_new_and_not_c(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.flags.owndata and not value.flags.c_contiguous


def replaced(old: Any, new: np.ndarray) -> Any:
    """An array may be the `out` of a call, so it is changed in place."""
    if not isinstance(old, np.ndarray):
        return type(old)(new)
    if old.flags.writeable:
        old[...] = new
    return old


def library_of(function: Function) -> str:
    owner = getattr(function, "__self__", function)
    if isinstance(owner, np.ndarray | np.generic | np.ufunc):
        return "numpy"
    return str(getattr(function, "__module__", "")).partition(".")[0]


def ascends(a: Any, sorter: Any = None) -> bool:
    if sorter is not None and not np.array_equal(np.sort(sorter), np.arange(np.size(a))):
        return False
    items = np.ravel(a)[slice(None) if sorter is None else sorter]
    return bool((items[:-1] <= items[1:]).all())


# Whether a call's arguments are in the order that the function takes for granted.
SEARCHES: dict[str, Callable[..., bool]] = {
    "searchsorted": lambda a, v, side="left", sorter=None: ascends(a, sorter),
    "interp": lambda x, xp, *_, **__: ascends(xp),
    "digitize": lambda x, bins, *_, **__: ascends(bins) or ascends(np.flip(bins)),
}


class Watcher:
    index = np.s_

    def __init__(self, trial: int | None, filler: int, fast_math: bool) -> None:
        """Trials 0 and 1 round everything up and down, others at random, and None not at all."""
        self.trial, self.filler, self.fast_math = trial, filler, fast_math
        self.random = np.random.default_rng(trial)
        self.met: set[Deviation] = set()
        self.seeded: set[ModuleType] = set()

    def operator(self, name: str) -> Function:
        return partial(self.run, name, getattr(operator, f"__{name}__"))

    def stored(self, value: Any) -> Any:
        """Compiled code reads all of an array before it writes to one that overlaps it."""
        return value.copy() if type(value) is np.ndarray else value

    def compared(self, value: Any) -> Any:
        """In compiled code, a NaN in a tuple is never the same object as another."""
        if type(value) in (tuple, list):
            return type(value)(map(self.compared, value))
        return value + 0 if isinstance(value, float | np.floating) else value

    def inspected(self, value: object) -> object:
        """Its `strides` or `flags` are about to be read."""
        self.met.add(Deviation.ORDER)
        return value

    def widened(self, number: float) -> Any:
        """An int that became a float at the end may have become one earlier, where paths join."""
        return self.with_any_zero(number) if abs(number) < 2**53 else self.nudged(number)

    def callee(self, function: Function) -> Function:
        name = getattr(function, "__name__", "")
        for module in (random, np.random):
            if function is getattr(module, name, None) and name != "Generator":
                return partial(self.draw, module, function)
        library = library_of(function)
        is_numeric = library != "builtins" or name in BUILTINS
        if function is sum:
            return partial(self.run, name, self.sum_in_order)
        if library not in LIBRARIES or not is_numeric:
            return function
        owner = getattr(function, "__self__", None)
        if isinstance(owner, np.ndarray):
            return partial(self.run, name, getattr(np.ndarray, name), owner)
        if isinstance(owner, np.ufunc) and owner.__name__ in TRANSCENDENTAL | EXTREMES:
            name = owner.__name__
        return partial(self.run, name, function)

    def draw(self, module: ModuleType, function: Function, /, *args: Any, **keywords: Any) -> Any:
        """A function of a module of random numbers, which may make or seed a generator."""
        if function.__name__ == "seed":
            self.seeded.add(module)
        has_seed = any(it is not None for it in (*args, *keywords.values()))
        if not (has_seed if function.__name__ in SEEDERS else module in self.seeded):
            self.met.add(Deviation.ENTROPY)
        return function(*args, **keywords)

    def sum_in_order(self, items: Any, /, start: Any = 0) -> Any:
        if isinstance(items, np.ndarray) and items.ndim > 1 and not len(items):
            self.met.add(Deviation.TYPE)
        return reduce(self.operator("add"), items, start)

    def run(self, name: str, function: Function, /, *args: Any, **keywords: Any) -> Any:
        if name == "map":
            args = (self.callee(args[0]), *args[1:])
        if name in SUBSTITUTES:
            function = partial(SUBSTITUTES[name], function)
        if name in SEARCHES and not SEARCHES[name](*args, **keywords):
            self.met.add(Deviation.UNSORTED)
        if name in NORMWISE:
            return self.factorised(name, function, args, keywords)
        if self.is_regrouped(name, args) or (name in REDUCTIONS and "where" in keywords):
            return self.regrouped(name, function, args, keywords)
        result = function(*args, **keywords)
        self.note(name, args, result)
        if name in ("empty", "empty_like") and result.dtype.kind in "biufc":
            self.fill(result)
        if name in EXTREMES and result is None and is_inexact(args[0]):
            self.with_any_zero(args[0])
        if name in EXTREMES and is_inexact(result):
            return self.with_any_zero(result)
        if name in SPECIAL:
            return self.nudged(result, SPECIAL[name])
        is_rounded = name in INEXACT_IF_COMPLEX and any(map(is_complex, (result, *args)))
        return self.nudged(result) if name in TRANSCENDENTAL or is_rounded else result

    def note(self, name: str, args: tuple[Any, ...], result: object) -> None:
        if is_wide((result, *args)):
            self.met.add(Deviation.WIDE)
        if name in ("partition", "argpartition") and args and np.size(args[0]) > SORTED_PARTITION:
            self.met.add(Deviation.SIDES)
        is_new_type = type(result) in {float, complex} - set(map(type, args))
        if name == "squeeze" or (name in ("pow", "ipow") and is_new_type):
            self.met.add(Deviation.TYPE)
        if name in ("nditer", "ravel", "reshape") and any(map(is_new_and_not_c, args)):
            self.met.add(Deviation.ORDER)

    def fill(self, array: np.ndarray) -> None:
        self.met.add(Deviation.EMPTY)
        byte = self.filler & 1 if array.dtype.kind == "b" else self.filler
        array[...] = np.frombuffer(bytes([byte]) * array.itemsize, array.dtype)[0]

    def is_regrouped(self, name: str, args: tuple[Any, ...]) -> bool:
        if name in REDUCTIONS and args and isinstance(args[0], np.ndarray):
            array = args[0]
            if array.ndim > 1 and not array.flags.c_contiguous:
                return True
        is_loose = name in PRODUCTS or (self.fast_math and name in FAST_MATH)
        return is_loose and any(map(is_inexact, args))

    def regrouped(
        self, name: str, function: Function, args: tuple[Any, ...], keywords: dict[str, Any]
    ) -> Any:
        """A sum in another order is the same sum of slightly different terms."""
        count = len(args) if name == "einsum" else 1 if name in REDUCTIONS else 2
        lengths = [max(it.shape, default=1) for it in args if isinstance(it, np.ndarray)]
        scale = math.sqrt(max(lengths, default=1))
        operands = [
            self.nudged(it.copy("K") if isinstance(it, np.ndarray) else it, scale)
            for it in args[:count]
        ]
        result = self.nudged(function(*operands, *args[count:], **keywords))
        if is_inexact(result) and not np.isfinite(result).all():
            self.met.add(Deviation.OVERFLOW)
        is_in_place = name in IN_PLACE and isinstance(args[0], np.ndarray)
        return replaced(args[0], result) if is_in_place else result

    def factorised(
        self, name: str, function: Function, args: tuple[Any, ...], keywords: dict[str, Any]
    ) -> Any:
        """The result is that of slightly different operands."""
        if name in SPECTRA:
            self.met.add(Deviation.TYPE)
        if name in SPECTRA or name in ("svd", "eigh"):
            self.met.add(Deviation.BASIS)
        if name not in ("matrix_power", "multi_dot"):
            args = (np.asarray(args[0]) * 1.0, *args[1:]) if args else args
        result = function(*self.shaken(args[:2]), *args[2:], **keywords)
        return self.nudged(result) if np.isscalar(result) else self.shaken(result)

    def shaken(self, value: Any) -> Any:
        """Every element of each array is moved by the rounding of the largest."""
        if isinstance(value, tuple | list):
            return getattr(value, "_make", type(value))(map(self.shaken, value))
        if not isinstance(value, np.ndarray):
            return self.nudged(value) if isinstance(value, np.generic) else value
        if not is_inexact(value):
            return value
        largest, limits = np.abs(value).max(initial=0), np.finfo(value.dtype)
        if not (largest == 0 or np.sqrt(limits.tiny) < largest < np.sqrt(limits.max)):
            self.met.add(Deviation.OVERFLOW)
        return self.nudged(value.copy(), math.sqrt(max(value.shape, default=1)), largest)

    def directions(self, shape: tuple[int, ...]) -> Any:
        return {0: 1.0, 1: -1.0}.get(self.trial or 0) or self.random.uniform(-1, 1, shape)

    def nudged(self, value: Any, scale: float = 1, floor: Any = 0) -> Any:
        """An element that is smaller than `floor` moves as far as that would."""
        if type(value) is tuple:
            return tuple(self.nudged(item, scale) for item in value)
        if not is_inexact(value):
            return value
        self.met.add(Deviation.ROUNDING)
        if self.trial is None:
            return value
        moved = np.array(value)
        parts = [moved.real, moved.imag] if moved.dtype.kind == "c" else [moved]
        with np.errstate(all="ignore"):
            sizes = np.maximum(np.abs(parts).max(axis=0), floor)
            step = ULPS * scale * np.nan_to_num(np.spacing(sizes), posinf=0)
            for part in parts:
                part += step * self.directions(part.shape)
        return replaced(value, moved)

    def with_any_zero(self, value: Any) -> Any:
        is_zero = np.asarray(value) == 0
        if is_zero.any():
            self.met.add(Deviation.ROUNDING)
        if self.trial is None:
            return value
        return replaced(value, np.where(is_zero, 0.0 * self.directions(is_zero.shape), value))
