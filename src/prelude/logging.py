"""The `logging` module. Records go to the caller's loggers, which decide what becomes of them."""

from typing import Any

from .intrinsics import record, write

__all__ = [
    "CRITICAL", "DEBUG", "ERROR", "INFO", "WARNING", "critical", "debug", "error", "getLogger",
    "info", "log", "warning",
]  # fmt: skip

DEBUG = 10
INFO = 20
WARNING = 30
ERROR = 40
CRITICAL = 50


def _emit(name: str, level: int, msg: Any, args: tuple[Any, ...]) -> None:
    write(f"{level:d} {name}\n{str(msg) % args if args else msg!s}", OSError)


def getLogger(name: str | None = None) -> Any:
    title = "root" if name is None else name

    def at(level: int) -> Any:
        return lambda msg, *args: _emit(title, level, msg, args)

    return record(
        name=title,
        log=lambda level, msg, *args: _emit(title, level, msg, args),
        debug=at(DEBUG),
        info=at(INFO),
        warning=at(WARNING),
        error=at(ERROR),
        critical=at(CRITICAL),
    )


def log(level: int, msg: Any, *args: Any) -> None:
    _emit("root", level, msg, args)


def debug(msg: Any, *args: Any) -> None:
    log(DEBUG, msg, *args)


def info(msg: Any, *args: Any) -> None:
    log(INFO, msg, *args)


def warning(msg: Any, *args: Any) -> None:
    log(WARNING, msg, *args)


def error(msg: Any, *args: Any) -> None:
    log(ERROR, msg, *args)


def critical(msg: Any, *args: Any) -> None:
    log(CRITICAL, msg, *args)
