"""The methods of `str`."""

from .strings.cases import (
    capitalize,
    casefold,
    isalnum,
    isalpha,
    isascii,
    isdecimal,
    isdigit,
    isidentifier,
    islower,
    isnumeric,
    isprintable,
    isspace,
    istitle,
    isupper,
    lower,
    swapcase,
    title,
    upper,
)
from .strings.encodings import encode
from .strings.padding import center, expandtabs, ljust, rjust, zfill
from .strings.searching import (
    count,
    endswith,
    find,
    index,
    lstrip,
    partition,
    removeprefix,
    removesuffix,
    replace,
    rfind,
    rindex,
    rpartition,
    rstrip,
    startswith,
    strip,
)
from .strings.splitting import join, rsplit, split, splitlines
from .strings.templates import format_map
from .strings.translation import maketrans, translate

__all__ = [
    "capitalize", "casefold", "center", "count", "encode", "endswith", "expandtabs", "find",
    "format_map", "index", "isalnum", "isalpha", "isascii", "isdecimal", "isdigit", "isidentifier",
    "islower", "isnumeric", "isprintable", "isspace", "istitle", "isupper", "join", "ljust",
    "lower", "lstrip", "maketrans", "partition", "removeprefix", "removesuffix", "replace", "rfind",
    "rindex", "rjust", "rpartition", "rsplit", "rstrip", "split", "splitlines", "startswith",
    "strip", "swapcase", "title", "translate", "upper", "zfill",
]  # fmt: skip
