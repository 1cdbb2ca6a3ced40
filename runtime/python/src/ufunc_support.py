"""The steps of making a ufunc that are short in Python."""

import sys

TYPE_CHECKING = False  # Importing typing takes longer than all the rest.
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any


def api() -> object:
    """The capsule of NumPy's functions for ufuncs."""
    import numpy

    major = int(numpy.__version__.partition(".")[0])
    if major > 2:
        raise ImportError("this module needs NumPy 1.26 or 2.x; build it again with a newer pycc")
    return sys.modules[f"numpy.{'_core' if major == 2 else 'core'}._multiarray_umath"]._UFUNC_API


def adopt(ufunc: "Any", module: "ModuleType") -> None:
    """Before NumPy 2.2 a ufunc has no attributes, and pickle looks for it in every module."""
    if hasattr(ufunc, "__dict__"):
        ufunc.__module__, ufunc.__qualname__ = module.__name__, ufunc.__name__
    setattr(module, ufunc.__name__, ufunc)
    module.__all__.append(ufunc.__name__)
