"""Abstract base classes."""

from typing import Any

from .intrinsics import ancestors, bound, category, class_item, own_names, record, set_attribute

__all__ = ["ABC", "abstractmethod"]


def abstractmethod(function: Any) -> Any:
    def get(instance: Any, _: Any) -> Any:
        return function if instance is None else bound(function, instance)

    return record(__get__=get, __call__=function, __isabstractmethod__=True)


def _is_abstract(attribute: Any) -> bool:
    function = getattr(attribute, "fget", attribute)
    return category(function) == "other" and hasattr(function, "__isabstractmethod__")


class ABC:
    def __init_subclass__(cls) -> None:
        """The compiler refuses to call a class that lists any in `__abstractmethods__`."""
        names = tuple(name for owner in ancestors(cls) for name in own_names(owner))
        missing = tuple(name for name in names if _is_abstract(class_item(cls, name)))
        set_attribute(cls, "__abstractmethods__", missing, True)
