"""Numba's types and the options of a `CC`, as a manifest writes them."""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .._cc import CC

Namer = Callable[[Any], str]
"""Gives the name by which a signature refers to a class or to a structured dtype."""


class Unspellable(Exception):
    """pycc has nothing for one of Numba's types."""


def signature_text(signature: Any, name_of: Namer) -> str:
    types = sys.modules.get("numba.core.types")
    if isinstance(signature, str):
        # To Numba it is any expression. What Numba cannot read is for the compiler to judge.
        with suppress(Exception):
            if types and not isinstance(read := eval(signature, {}, dict(vars(types))), str):
                return signature_text(read, name_of)
        return signature
    params = list(signature if isinstance(signature, tuple) else signature.args)
    while params and types and isinstance(params[-1], types.Omitted):
        params.pop()
    listed = ", ".join(type_text(it, name_of) for it in params)
    result = getattr(signature, "return_type", None)
    return f"({listed})" if result is None else f"{type_text(result, name_of)}({listed})"


def type_text(ty: Any, name_of: Namer) -> str:
    types = sys.modules["numba.core.types"]

    def listed(*parts: Any) -> str:
        return ", ".join(type_text(it, name_of) for it in parts)

    match ty:
        case types.Literal():
            return listed(ty.literal_type)
        case types.Boolean():
            return "b1"
        case types.Integer() | types.Float() | types.Complex():
            return f"{ty.name[0]}{ty.bitwidth // 8}"
        case types.NoneType():
            return "void"
        case types.UnicodeType():
            return "str"
        case types.Bytes():
            return "bytes"
        case types.Buffer():
            return array_text(listed(ty.dtype), ty.ndim, ty.layout)
        case types.Record():
            return name_of(ty.dtype)
        case types.EnumMember():
            return name_of(ty.instance_class)
        case types.BaseNamedTuple():
            return name_of(ty.instance_class) + (f"[{listed(*ty)}]" if len(ty) else "")
        case types.UniTuple():
            return f"UniTuple({listed(ty.dtype)}, {ty.count})"
        case types.BaseTuple():
            return f"tuple[{listed(*ty)}]" if len(ty) else "Tuple(())"
        case types.Optional():
            return f"optional({listed(ty.type)})"
        case types.List() | types.ListType():
            return f"list[{listed(ty.dtype)}]"
        case types.Set():
            return f"set[{listed(ty.dtype)}]"
        case types.DictType():
            return f"dict[{listed(ty.key_type, ty.value_type)}]"
        case types.ClassInstanceType():
            raise Unspellable(
                f"an instance of the jitclass `{ty.classname}` cannot cross the boundary; pass its "
                'fields, or export the class from a manifest with `kind = "class"`'
            )
    raise Unspellable(f"Numba's type `{ty}` is not supported in signatures")


def array_text(element: str, rank: int, layout: str) -> str:
    if not rank:
        return f"Array({element}, 0, 'C')"
    axes = [":"] * rank
    if layout in ("C", "F"):
        axes[-1 if layout == "C" else 0] = "::1"
    return f"{element}[{', '.join(axes)}]"


def module_options(cc: "CC") -> dict[str, object]:
    chosen = {"cpu": "native" if cc.target_cpu == "host" else cc.target_cpu}
    return cc._call.options | (chosen if cc.target_cpu else {})


def assignments(table: dict[str, object]) -> list[str]:
    """A value of the wrong type is written as a string, which the compiler then reports."""
    return [f"{key(name)} = {toml(value)}" for name, value in table.items()]


def key(name: str) -> str:
    return name if name.isascii() and name.replace("-", "_").isidentifier() else toml(name)


def toml(value: object) -> str:
    is_plain = isinstance(value, bool | int | str)
    text = json.dumps(value if is_plain else str(value), ensure_ascii=False)
    return text.encode(errors="replace").decode()
