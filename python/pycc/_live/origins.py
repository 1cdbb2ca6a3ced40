"""Where the compiler finds the source of a function or a class."""

from types import FunctionType, ModuleType
from typing import Any, Protocol


class Sourceless(Exception):
    """A function is the user's, but its text cannot be had. The arguments are why, and advice."""


class Origins(Protocol):
    """A *path* stands for a text together with the globals that its code sees."""

    def path_of(self, function: FunctionType, is_chosen: bool) -> str | None:
        """None for that of a library, unless the user has chosen it to be compiled."""

    def home_of(self, cls: type) -> str | None:
        """The path of the module that a class is from."""

    def source_of(self, module: ModuleType) -> str | None:
        """None if the module is to be known only by its attributes."""

    def statement_of(self, cls: type) -> tuple[str, str] | None:
        """The path and name of a global, if the class is best made by its own statement."""

    def global_at(self, path: str, name: str) -> object:
        """It is `ABSENT` if there is none."""

    def news(self) -> dict[str, Any]:
        """The fields of `Reply` in src/build/peer.rs that tell of files since the last call."""


ABSENT = object()
