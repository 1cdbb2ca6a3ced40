"""A module of `CC`, as setuptools builds it."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from setuptools import Extension, errors
from setuptools.command.build_ext import build_ext

from ._build import build
from ._errors import CompileError
from ._outputs import replace, require_replaceable

if TYPE_CHECKING:
    from ._cc import CC


class ScriptExtension(Extension):
    """Of the keywords of `Extension`, those for a C compiler have no effect."""

    def __init__(self, name: str, cc: CC, **keywords: Any) -> None:
        keywords.pop("macros", None)
        script = os.path.relpath(cc._source_path or os.pardir)
        is_inside = script.split(os.sep)[0] != os.pardir
        depends = [*keywords.pop("depends", []), *[script] * is_inside]
        super().__init__(name, sources=[], depends=depends, **keywords)
        self.cc = cc
        extend_commands()

    def build(self, command: build_ext) -> None:
        path = command.get_ext_fullpath(self.name)
        with as_setuptools_error():
            replace(path, contents := build(self.cc, command.get_ext_fullname(self.name)))
        copy_if_newer = command.copy_file

        def copy_file(source: Any, target: Any, *args: Any, **keywords: Any) -> Any:
            """For `--inplace`. Dates are compared in seconds, and a build may take less."""
            if source != path:
                return copy_if_newer(source, target, *args, **keywords)
            with as_setuptools_error():
                require_replaceable(target)
                replace(target, contents)
            return target, True

        vars(command)["copy_file"] = copy_file


@contextmanager
def as_setuptools_error() -> Iterator[None]:
    """setuptools reports its own without a traceback, and passes over them for an optional module."""
    try:
        yield
    except CompileError as error:
        raise errors.CompileError(str(error)) from None


@functools.cache
def extend_commands() -> None:
    """Teach the root of every `build_ext`, so that a project's own goes on placing and listing."""
    root: Any = next(it for it in reversed(build_ext.__mro__) if "build_extension" in vars(it))
    build_from_c = root.build_extension

    def build_extension(command: build_ext, extension: Extension) -> None:
        if isinstance(extension, ScriptExtension):
            extension.build(command)
        else:
            build_from_c(command, extension)

    root.build_extension = build_extension
