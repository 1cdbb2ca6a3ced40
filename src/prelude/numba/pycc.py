"""A `CC` that does nothing, so that a build script can also be the source that a manifest names."""

from typing import Any

from ..intrinsics import record

__all__ = ["CC", "export", "exportmany"]


def export(*args: Any, **keywords: Any) -> Any:
    return lambda function: function


exportmany = export


def CC(extension_name: Any, source_module: Any = None, **options: Any) -> Any:
    return record(name=extension_name, export=export)
