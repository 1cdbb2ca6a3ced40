"""The methods of `bytes`."""

from .strings.binary import fromhex, hex, maketrans, translate
from .strings.cases import (
    capitalize,
    isalnum,
    isalpha,
    isascii,
    isdigit,
    islower,
    isspace,
    istitle,
    isupper,
    lower,
    swapcase,
    title,
    upper,
)
from .strings.encodings import decode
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

__all__ = [
    "capitalize", "center", "count", "decode", "endswith", "expandtabs", "find", "fromhex", "hex",
    "index", "isalnum", "isalpha", "isascii", "isdigit", "islower", "isspace", "istitle", "isupper",
    "join", "ljust", "lower", "lstrip", "maketrans", "partition", "removeprefix", "removesuffix",
    "replace", "rfind", "rindex", "rjust", "rpartition", "rsplit", "rstrip", "split", "splitlines",
    "startswith", "strip", "swapcase", "title", "translate", "upper", "zfill",
]  # fmt: skip
