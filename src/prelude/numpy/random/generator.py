"""`Generator`, with the methods of NumPy 2.4."""

from typing import Any

from ...containers.lists import list_of
from ...intrinsics import category, describe, immutable, shape_of, static_error
from ...sampling import continuous, streams
from ...special.elementary import log1p
from .. import linalg, shapes
from ..axes import moveaxis
from ..creation import array, asarray, overwrite
from ..dtypes import float64, int64
from ..reductions.walks import for_each
from ..reshaping import flatten, reshape
from ..searching import vector
from ..views import subarray
from . import selection
from .distributions import Distributions
from .draws import drawn, not_negative, precision
from .seeds import PCG64, BitGenerator


class Generator(Distributions):
    _is_legacy = False
    _bits: BitGenerator

    def __new__(cls, bit_generator: BitGenerator) -> Any:
        if not isinstance(bit_generator, BitGenerator):
            static_error(f"expected a PCG64 or an MT19937, not {describe(bit_generator)}")
        fields = bit_generator, bit_generator._engine, bit_generator._words
        return immutable(cls, ("_bits", "_engine", "_words"), fields)

    @property
    def bit_generator(self) -> BitGenerator:
        return self._bits

    def random(self, size: Any = None, dtype: Any = float64, out: Any = None) -> Any:
        cls = precision(dtype)
        return drawn(self, lambda s: streams.uniform(s, cls), size, cls=cls, out=out)

    def standard_normal(self, size: Any = None, dtype: Any = float64, out: Any = None) -> Any:
        cls = precision(dtype)
        return drawn(self, lambda s: continuous.standard_normal(s, cls), size, cls=cls, out=out)

    def standard_exponential(
        self, size: Any = None, dtype: Any = float64, method: str = "zig", out: Any = None
    ) -> Any:
        cls = precision(dtype)
        if category(method) != "str" or method not in ("zig", "inv"):
            static_error('`method` must be "zig" or "inv"')

        def sample(stream: Any) -> Any:
            if method == "inv":
                return cls(-log1p(-float64(streams.uniform(stream, cls))))
            return continuous.standard_exponential(stream, cls)

        return drawn(self, sample, size, cls=cls, out=out)

    def standard_gamma(
        self, shape: Any, size: Any = None, dtype: Any = float64, out: Any = None
    ) -> Any:
        cls = precision(dtype)
        shapes = not_negative(shape, "shape", cls)
        return drawn(self, continuous.standard_gamma, size, shapes, cls=cls, out=out)

    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Any = None,
        dtype: Any = int64,
        endpoint: bool = False,
    ) -> Any:
        return selection.integers(self, low, high, size, dtype, endpoint)

    def choice(
        self,
        a: Any,
        size: Any = None,
        replace: bool = True,
        p: Any = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Any:
        return selection.choice(self, a, size, replace, p, axis, shuffle)

    def shuffle(self, x: Any, axis: int = 0) -> None:
        selection.shuffle(self, x, axis)

    def permutation(self, x: Any, axis: int = 0) -> Any:
        return selection.permutation(self, x, axis)

    def permuted(self, x: Any, *, axis: Any = None, out: Any = None) -> Any:
        result = array(x) if out is None else out
        if out is not None:
            if shape_of(out) != shape_of(asarray(x)):
                raise ValueError("out must have the same shape as x")
            overwrite(out, asarray(x))
        if axis is None:
            # NumPy shuffles the elements as they lie in memory.
            is_turned = (asarray(x) if out is None else out).flags.f_contiguous
            target = result.T if is_turned else result
            items = flatten(target)
            self.shuffle(items)
            overwrite(target, reshape(items, shape_of(target)))
        else:
            rows = moveaxis(result, axis, -1)
            for_each(shape_of(rows)[:-1], lambda index: self.shuffle(subarray(rows, index)))
        return result

    def multivariate_normal(
        self, mean: Any, cov: Any, size: Any = None, *, method: str = "svd"
    ) -> Any:
        if method != "cholesky":
            static_error(
                "this stream depends on the signs that LAPACK gives to singular vectors",
                'pass `method="cholesky"`, which draws from the same distribution',
            )
        centre, spread = vector(mean, "mean"), asarray(cov, float64)
        if shape_of(spread) != (len(centre), len(centre)):
            raise ValueError("cov must be square, and as long as mean")
        shape = (*(() if size is None else shapes.integers(size)), len(centre))
        return centre + self.standard_normal(shape) @ linalg.cholesky(spread).T

    def spawn(self, n_children: int) -> Any:
        children = self._bits.spawn(n_children)
        return list_of(len(children), lambda k: Generator(children[k]))


def default_rng(seed: Any = None) -> Generator:
    if isinstance(seed, Generator):
        return seed
    return Generator(seed if isinstance(seed, BitGenerator) else PCG64(seed))
