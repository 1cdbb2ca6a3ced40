"""Context managers."""

from typing import Any

from .intrinsics import immutable

__all__ = ["nullcontext", "suppress"]


class nullcontext:
    enter_result: Any

    def __new__(cls, enter_result: Any = None) -> Any:
        return immutable(cls, ("enter_result",), (enter_result,))

    def __enter__(self) -> Any:
        return self.enter_result

    def __exit__(self, *_: object) -> None:
        pass


class suppress:
    _classes: Any

    def __new__(cls, *exceptions: Any) -> Any:
        return immutable(cls, ("_classes",), (exceptions,))

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: object, __: object) -> bool:
        return isinstance(error, self._classes)
