"""The state of one call of compiled code."""

import sys
from collections.abc import Container, Iterable
from types import ModuleType, TracebackType
from typing import NamedTuple

from . import support
from .arrays import Array, Fault, Memory, Scratch, Shape, fault, new_array
from .objects import MOST_ROWS, NO_OBJECT, Object, forget_cycles
from .tracebacks import Inlined, with_frames

Allocation = Memory | Scratch | Object

# How many frames it may take to raise an error, and to release what the call holds.
SPARE_FRAMES = 30


class Told(NamedTuple):
    """What compiled code can read of an exception."""

    number: int
    message: str
    arguments: str

    def words(self) -> list[int]:
        """A record as the native runtime lays it out, with no frames."""
        middle = 5 + len(self.message)
        end = middle + len(self.arguments)
        return [end, self.number, 5, middle, end, *map(ord, self.message + self.arguments)]


class Caught(NamedTuple):
    error: BaseException
    traceback: TracebackType | None
    told: Told


class Call:
    def __init__(self, module: ModuleType) -> None:
        self.module = module
        self.allocations: list[Allocation] = []
        self.room = 64
        # An exception from elsewhere, such as KeyboardInterrupt, leaves the counts as they are.
        self.is_disturbed = False
        self.raised: BaseException | None = None
        self.told = Told(0, "", "")
        self.payload = 0, NO_OBJECT

    def note(self, allocation: Allocation) -> None:
        if len(self.allocations) >= self.room:
            self.allocations = self.held()
            self.room = 2 * len(self.allocations) + 64
        self.allocations.append(allocation)

    def held(self) -> list[Allocation]:
        return [allocation for allocation in self.allocations if allocation.references]

    def allocate(self, dtype: str, shape: Shape) -> Array | None:
        if array := new_array(dtype, shape, 1):
            self.note(array.memory)
        return array

    def new_object(self, length: int) -> Object | None:
        if not 0 <= length < MOST_ROWS:
            return None
        self.note(new := Object(length, 1))
        return new

    def scratch(self) -> Scratch:
        self.note(scratch := Scratch())
        return scratch

    def has_stack(self) -> bool:
        try:
            sys._getframe(sys.getrecursionlimit() - SPARE_FRAMES)
        except ValueError:
            return True
        return False

    def write(self, pieces: Iterable[object]) -> None:
        """An empty text flushes the stream."""
        text = "".join(map(str, pieces))
        if sys.stdout is not None:
            sys.stdout.write(text) if text else sys.stdout.flush()

    def report(self, pieces: Iterable[object], kind: "type[Warning]", inlined: Inlined) -> None:
        caller = sys._getframe(1)
        own = caller.f_code.co_filename, caller.f_code.co_name, caller.f_lineno
        file, function, line = next(iter(inlined), own)
        support.report("".join(map(str, pieces)), file, function, line, kind, self.module)

    def error_class(self, home: str, name: str, bases: tuple[type, ...]) -> type[BaseException]:
        return support.error_class(home, name, bases, self.module)

    def error(
        self, kind: type[BaseException], number: int, pieces: tuple[object, ...], inlined: Inlined
    ) -> None:
        """An ellipsis ends the message, and the exception's arguments follow it."""
        end = next((k for k, piece in enumerate(pieces) if piece is ...), len(pieces))
        message, arguments = ("".join(map(str, it)) for it in (pieces[:end], pieces[end + 1 :]))
        if arguments:
            self.raised = support.rebuilt(message, arguments, kind)
        else:
            self.raised = kind(message) if message else kind()
        self.told = Told(number, message, arguments)
        self.raised.with_traceback(with_frames(inlined, None, self.module))

    def catches(self, kind: type[BaseException]) -> bool:
        error = sys.exception()
        self.is_disturbed |= error is not self.raised
        return isinstance(error, kind) and not isinstance(error, Fault)

    def catch(self, inlined: int) -> Array | None:
        """Record the exception being handled, without the frames that its function was inlined in."""
        error = sys.exception()
        assert error is not None
        told = self.told if error is self.raised else Told(0, str(error), "")
        traceback = error.__traceback__
        for _ in range(inlined):
            traceback = traceback and traceback.tb_next
        if record := self.allocate("u4", (len(words := told.words()),)):
            record.fill((word,) for word in words)
            record.memory.recorded = Caught(error, traceback, told)
        return record

    def resume(self, inlined: Inlined, record: Array, cause: Array | None = None) -> None:
        record.memory.alive()
        caught: Caught = record.memory.recorded
        self.raised, self.told = caught.error, caught.told
        if cause is not None:
            earlier: Caught = cause.memory.recorded
            caught.error.__cause__ = earlier.error.with_traceback(earlier.traceback)
        caught.error.with_traceback(with_frames(inlined, caught.traceback, self.module))

    def attach(self, number: int, payload: Object) -> None:
        payload.retain()
        self.payload[1].release()
        self.payload = number, payload

    def attached(self) -> tuple[int, Object]:
        self.payload[1].retain()
        return self.payload

    def drop_frame(self) -> None:
        if (error := sys.exception()) and error.__traceback__:
            error.__traceback__ = error.__traceback__.tb_next

    def pass_on(self, error: BaseException, inlined: Inlined) -> None:
        if (entry := error.__traceback__) is not None:
            entry.tb_next = with_frames(inlined, entry.tb_next, self.module)

    def settle(self, arguments: Iterable[Memory], kept: Container[object]) -> None:
        """Check that every reference has been given up, except to what handles keep."""
        forget_cycles([it for it in self.held() if isinstance(it, Object) and it not in kept])
        if leaked := [it for it in self.held() if it not in kept]:
            raise fault(f"leaked {len(leaked)} of its arrays and objects")
        if any(memory.references for memory in arguments if memory not in kept):
            raise fault("miscounted its references to an argument")
