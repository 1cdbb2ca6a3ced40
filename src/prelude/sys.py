"""The standard streams, and the constants of `sys` that describe numbers."""

from typing import Any, NoReturn

from .arithmetic import floats, integers
from .intrinsics import category, describe, record, static_error, write

__all__ = ["exit", "float_info", "maxsize", "stderr", "stdout"]

maxsize = integers.GREATEST

float_info = record(
    max=floats.LARGEST,
    max_exp=1024,
    max_10_exp=308,
    min=floats.SMALLEST_NORMAL,
    min_exp=-1021,
    min_10_exp=-307,
    dig=15,
    mant_dig=53,
    epsilon=floats.EPSILON,
    radix=2,
    rounds=1,
)


def _stream(send: Any) -> Any:
    """Sending an empty text flushes."""

    def write_text(text: str, /) -> int:
        if category(text) != "str":
            static_error(f"write() takes a string, not {describe(text)}")
        if text:
            send(text)
        return len(text)

    return record(write=write_text, flush=lambda: send(""))


stdout = _stream(lambda text: write(text))
stderr = _stream(lambda text: write(f"stderr\n{text}", OSError))


def exit(status: Any = None, /) -> NoReturn:
    if status is None:
        raise SystemExit
    raise SystemExit(status)
