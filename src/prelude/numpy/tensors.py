"""Products over any axes. They agree with NumPy's to rounding.

A *term* is an operand with a label for each axis. Axes with one label run together, and the labels
that the result lacks are summed over. The axes of an ellipsis are labelled "0", "1"... from the end.
"""

from typing import Any

from ..intrinsics import (
    allocate,
    broadcast_length,
    cast,
    category,
    describe,
    dtype_of,
    fold,
    is_constant,
    load,
    shape_of,
    static_error,
    static_range,
    store,
    tabulate,
)
from .axes import expand_dims, moveaxis
from .broadcasting import shape_text, stretch
from .creation import asarray
from .dtypes import can_cast, result_class, strong
from .elementwise import multiply
from .linalg.stacks import matrices
from .matrices import add_product
from .products import dot, matmul
from .reductions.axes import delivered
from .reductions.walks import for_each
from .reshaping import reshape
from .shapes import Shape, axes_of, checked_axes, integer, is_scalar, other_axes, product, rank_of
from .views import permuted, placed, with_rank

__all__ = ["einsum", "kron", "matvec", "tensordot", "vecdot", "vecmat"]

Labels = tuple[str, ...]
Term = tuple[Any, Labels]

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


def tensordot(a: Any, b: Any, axes: Any = 2) -> Any:
    a, b = asarray(a), asarray(b)
    if is_scalar(axes):
        if not is_constant(axes):
            static_error("the number of axes that `tensordot` sums over must be a constant")
        summed = static_range(integer(axes))
        axes = tuple(k - len(summed) for k in summed), summed
    left, right = checked_axes(axes[0], rank_of(a)), checked_axes(axes[1], rank_of(b))
    x, y = (
        permuted(a, other_axes(left, rank_of(a)) + left),
        permuted(b, right + other_axes(right, rank_of(b))),
    )
    rows, inner = shape_of(x)[: rank_of(a) - len(left)], shape_of(x)[rank_of(a) - len(left) :]
    columns = shape_of(y)[len(right) :]
    if inner != shape_of(y)[: len(right)]:
        raise ValueError(f"shape-mismatch for sum: {shape_of(a)} and {shape_of(b)}")
    x, y = (
        reshape(x, (product(rows), product(inner))),
        reshape(y, (product(inner), product(columns))),
    )
    return reshape(dot(x, y), rows + columns)


def kron(a: Any, b: Any) -> Any:
    a, b = asarray(a), asarray(b)
    a, b = with_rank(a, rank_of(b)), with_rank(b, rank_of(a))
    both = tuple(shape_of(b if k % 2 else a)[k // 2] for k in static_range(2 * rank_of(a)))
    x = placed(a, both, tuple(2 * k for k in axes_of(a)))
    y = placed(b, both, tuple(2 * k + 1 for k in axes_of(a)))
    shape = tuple(shape_of(a)[k] * shape_of(b)[k] for k in axes_of(a))
    return delivered(reshape(multiply(x, y), shape), None)


def vecdot(x1: Any, x2: Any, /, *, axis: int = -1) -> Any:
    a, b = moveaxis(x1, axis, -1), moveaxis(x2, axis, -1)
    if shape_of(a)[-1] != shape_of(b)[-1]:
        raise ValueError(f"vecdot: shapes {shape_of(a)} and {shape_of(b)} are not aligned")
    return einsum("...i,...i", a.conj(), b)


def matvec(x1: Any, x2: Any, /) -> Any:
    return matmul(matrices(x1), expand_dims(x2, -1))[..., 0]


def vecmat(x1: Any, x2: Any, /) -> Any:
    return matmul(expand_dims(asarray(x1).conj(), -2), matrices(x2))[..., 0, :]


def einsum(
    subscripts: str, /, *operands: Any, out: Any = None, dtype: Any = None, optimize: Any = False
) -> Any:
    if category(subscripts) != "str" or not is_constant(subscripts):
        static_error(f"the subscripts of `einsum` must be a constant, not {describe(subscripts)}")
    inputs, *outputs = _split(tuple(c for c in subscripts if c not in " -"), ">")
    groups = _split(inputs, ",")
    if len(groups) != len(operands) or len(outputs) != ("->" in subscripts):
        static_error(f"the subscripts '{subscripts}' do not fit {len(operands)} operands")
    terms = tuple(_term(asarray(a), group) for a, group in zip(operands, groups, strict=True))
    kept = _result_labels(_all_labels(terms), outputs[0] if len(outputs) > 0 else None)
    cls = result_class(*(a for a, _ in terms)) if dtype is None else strong(dtype)
    if not all(can_cast(a, cls) for a, _ in terms):
        static_error(f"the operands of `einsum` cannot be cast safely to {dtype_of(cls).name}")
    return delivered(_in_pairs(terms, kept, cls) if optimize else _summed(terms, kept, cls), out)


def _split(characters: Labels, separator: str) -> tuple[Labels, ...]:
    if separator not in characters:
        return (characters,)
    place = characters.index(separator)
    return (characters[:place], *_split(characters[place + 1 :], separator))


def _expanded(characters: Labels, count: int) -> Labels:
    """With `count` labels in place of an ellipsis."""
    before, *rest = _split(characters, ".")
    if any(c not in _LETTERS for c in characters if c != ".") or (
        len(rest) > 0 and (len(rest) != 3 or len(rest[0] + rest[1]) > 0)
    ):
        static_error("the subscripts of `einsum` are letters, with at most one `...` in a term")
    if len(rest) == 0:
        return before
    return before + tuple(f"{k}" for k in static_range(count)[::-1]) + rest[2]


def _term(a: Any, characters: Labels) -> Term:
    spare = rank_of(a) - sum(c != "." for c in characters)
    labels = _expanded(characters, spare if spare > 0 else 0)
    if len(labels) != rank_of(a):
        static_error(f"`einsum` has {len(labels)} subscripts for {describe(a)}")
    return a, labels


def _all_labels(terms: tuple[Term, ...]) -> Labels:
    return () if len(terms) == 0 else terms[0][1] + _all_labels(terms[1:])


def _distinct(labels: Labels) -> Labels:
    return tuple(labels[k] for k in static_range(len(labels)) if labels[k] not in labels[:k])


def _result_labels(labels: Labels, written: Labels | None) -> Labels:
    """Unless they are written, they are the ellipsis and then the letters that occur once."""
    unnamed = tuple(label for label in _distinct(labels) if label not in _LETTERS)
    if written is None:
        written = (".", ".", ".", *(c for c in _LETTERS if labels.count(c) == 1))
    kept = _expanded(written, len(unnamed))
    if any(c not in labels for c in kept) or any(c not in kept for c in unnamed):
        static_error("the result of `einsum` must have the operands' `...`, and only their letters")
    if len(_distinct(kept)) != len(kept):
        static_error("the result of `einsum` has a subscript twice")
    return kept


def _in_pairs(terms: tuple[Term, ...], kept: Labels, cls: Any) -> Any:
    if len(terms) <= 2:
        return _summed(terms, kept, cls)
    wanted = kept + _all_labels(terms[2:])
    labels = tuple(label for label in _distinct(_all_labels(terms[:2])) if label in wanted)
    return _in_pairs(((_summed(terms[:2], labels, cls), labels), *terms[2:]), kept, cls)


def _summed(terms: tuple[Term, ...], kept: Labels, cls: Any) -> Any:
    labels = _distinct(kept + _all_labels(terms))
    shape = tuple(_length(terms, label) for label in labels)
    views = tuple(_spread(a, tuple(labels.index(c) for c in own), shape) for a, own in terms)
    if len(views) == 1 and len(kept) == len(labels):
        return views[0]
    outer, inner = shape[: len(kept)], shape[len(kept) :]

    def add(total: Any, index: Shape, loose: bool) -> Any:
        factors = tuple(cast(load(a, index), cls) for a in views)
        partial = factors[0] if len(views) > 1 else cast(1, cls)
        for factor in factors[1:-1]:
            partial = partial * factor
        return add_product(total, partial, factors[-1], loose)

    if not any(len(own) > 1 and own[-1:] == kept[-1:] for _, own in terms) or len(inner) == 0:
        return tabulate(
            outer, lambda i: fold(inner, cast(0, cls), lambda total, k: add(total, i + k, True))
        )
    # The result's last axis is an operand's last too, so it makes the best inner loop.
    result, split = allocate(outer, dtype_of(cls), True), len(kept) - 1

    def visit(place: Shape) -> None:
        slot = place[:split] + place[-1:]
        store(result, slot, add(load(result, slot), slot + place[split:-1], False))

    for_each(outer[:-1] + inner + outer[-1:], visit)
    return result


def _length(terms: tuple[Term, ...], label: str) -> int:
    message = "operands could not be broadcast together with shapes"
    for a, _ in terms:
        message = f"{message} {shape_text(shape_of(a))}"
    length = 1
    for a, own in terms:
        lengths = tuple(shape_of(a)[k] for k in axes_of(a) if own[k] == label)
        for n in lengths:
            if n != lengths[0]:
                raise ValueError(f"the axes '{label}' of shape {shape_of(a)} differ in length")
            length = broadcast_length(length, n, message)
    return length


def _spread(a: Any, places: Shape, shape: Shape) -> Any:
    return placed(stretch(a, tuple(shape[k] for k in places)), shape, places)
