"""The parts of a *recipe*, which says how compiled code makes an object of its own.

Any other value in a recipe stands for itself. src/specialize/recipes.rs follows them.
"""

from dataclasses import dataclass, field


@dataclass
class Prelude:
    """What a module of the prelude binds to a name."""

    module: str
    name: str

    def __call__(self, /, *args: object, **keywords: object) -> "Call":
        return Call(self, args, keywords)


@dataclass
class Call:
    callee: object
    args: tuple[object, ...]
    keywords: dict[str, object] = field(default_factory=dict)


@dataclass
class Body:
    """A function as it is written, wherever that is, and whatever Numba has registered for it."""

    function: object


@dataclass
class Class:
    itself: type
    bases: list[object]
    attributes: dict[str, object]
