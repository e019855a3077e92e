"""One Lua state under limits: the only module that touches lupa's runtime.

lupa pushes values and takes references outside Lua's protected mode, where passing the
memory limit would abort or hang the process. So each crossing either makes sure of room
first (`make_room`), or lifts the limit (`push`, `fetch`).
"""

from __future__ import annotations

import os
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import cache, partial
from math import inf
from pathlib import Path
from time import monotonic, sleep
from types import SimpleNamespace
from typing import Any, NamedTuple, NoReturn, TypeVar

from lupa import lua54

from compilerkit_core.depth import deep_recursion
from compilerkit_core.diagnostics import DiagnosticError
from compilerkit_core.source import Source
from lua_embed.checkpoints import add_checkpoints
from lua_embed.errors import (
    Halt,
    LimitExceeded,
    LuaError,
    LuaTypeError,
    Mismatch,
)
from lua_embed.limits import Limits
from lua_embed.locating import Sources
from lua_embed.operations import Style
from lua_embed.survey import survey

T = TypeVar("T")
Raw = Any
"""A Lua value as lupa shows it: None, bool, int, float, bytes, or a reference."""

MAX_CHUNK_BYTES = 32 * 2**20
PATTERN_STEPS = 2e8
"""The most steps that a pattern may take in C, where it cannot be interrupted."""
LONG_STRING = 512 * 1024
"""Longer strings make single operations slow enough to need the hook."""
GLUE_FILE = "<lua-embed glue>"
_FILES = (
    *("boot", "guard", "weak", "collisions", "stores"),
    *("boundary", "sandbox", "matcher", "strings", "environments"),
)
_RESIZE_STEPS_PER_SECOND = 1e8
_MARGIN = 128 * 1024
_BATCH = 4096
_LONGEST_MESSAGE = 16 * 1024
_SHALLOW = 16
_STOPPED = -1.0
_SAME: Any = object()

lua_type: Callable[[Raw], str | None] = lua54.lua_type


class Passed(Exception):
    """Python-side work for a script passed the limit that this names."""


class _Failure(NamedTuple):
    """Why a host function failed."""

    message: bytes
    cause: BaseException | None
    value: Raw = None
    """What a script raised, if that was no string and the function let it pass."""


def text(raw: bytes) -> str:
    """A Lua string for a message."""
    return raw.decode(errors="backslashreplace")


@cache
def _bytecode() -> list[bytes]:
    dump = lua54.LuaRuntime(encoding=None).eval(
        "function(source, name) return string.dump(assert(load(source, name)), true) end"
    )
    folder = Path(__file__).with_name("lua")
    return [dump((folder / f"{name}.lua").read_bytes(), name.encode()) for name in _FILES]


class Runtime:
    """The state that types and generated wrappers work on."""

    def __init__(self, limits: Limits, find_module: Callable[[str], Source]) -> None:
        self.limits = limits
        self.deadline: float | None = None
        """None between calls; 0.0 in a call whose clock starts at its first poll."""
        self.level = 0
        self.spent = 0
        """How deep, and how many bytes, the value now crossing has gone."""
        self.memory = limits.memory or 2**62
        self.sources = Sources()
        self.objects: dict[int, Any] = {}
        """The Python objects behind userdata, by `id`."""
        self.compiled: dict[object, Any] = {}
        """What types have generated for this state."""
        self.unlinked: list[Callable[[], object]] = []
        self.describe_value: Callable[[Raw], object] = lambda raw: None
        self._find_module = find_module
        self._stop: BaseException | None = None
        self._failure: _Failure | None = None
        self._raised: _Failure | None = None
        self._references = 0
        self._recursion = ExitStack()
        self._ceiling = 0

        self._lua = lua54.LuaRuntime(
            encoding=None,
            attribute_filter=_no_attributes,
            register_eval=False,
            register_builtins=False,
            unpack_returned_tuples=True,
            max_memory=0,
        )
        self.used: Callable[[], int] = self._lua.get_memory_used
        self._set_ceiling: Callable[[int], None] = self._lua.set_max_memory
        core, host = self._lua.table(), self._lua.table_from(self._services())
        for code in _bytecode():
            self._lua.execute(code, core, host)
        self.core = SimpleNamespace(**{name.decode(): value for name, value in core.items()})
        """What the Lua files define."""
        self.FAILED = core[b"raise"]
        self._reserve_references()
        self._lua.gccollect()
        self.memory += self.used()  # The sandbox's own code does not count.
        self._ceiling = self.memory + _MARGIN
        self._set_ceiling(self._ceiling)

    # Entering Lua.

    def run(self, action: Callable[..., T], *arguments: Any) -> T:
        """Do something that enters Lua, under the limits, and translate its errors."""
        # No thread switch can fall between the last test of `deadline` and its assignment.
        while self.deadline is not None:
            if _is_reentry():
                try:
                    return action(*arguments)
                except (lua54.LuaError, Passed, Mismatch) as error:
                    problem = self.translate(error, outermost=False)
                raise problem
            sleep(0.0002)
        self.deadline = 0.0
        try:
            self.deadline = monotonic() + (self.limits.time or inf)
            result = action(*arguments)
            if self.deadline == _STOPPED:
                raise Passed
        except BaseException as error:
            problem = self.translate(error, outermost=True)
        else:
            return result
        finally:
            self.deadline = None
        raise problem

    def translate(self, error: BaseException, *, outermost: bool) -> BaseException:
        """The exception that the host should see for one that came out of lupa or a type."""
        out_of_memory = isinstance(error, lua54.LuaMemoryError)
        if isinstance(error, Passed) and error.args:
            self._exceeded(error.args[0].encode())
        elif out_of_memory or isinstance(error, RecursionError):
            self._exceeded(b"memory" if out_of_memory else b"depth")
        stop = self._stop if self.deadline == _STOPPED else None
        if isinstance(error, Mismatch) and not stop:
            return self.sources.error(LuaTypeError, str(error), error.stack)
        if not stop and not isinstance(error, lua54.LuaError):
            return error
        saved, self.deadline = self.deadline, inf
        try:
            value, shown, *stack = self.push(self.core.report, outermost, out_of_memory)
        finally:
            self.deadline = saved
        if isinstance(value, BaseException) and not stop:
            stop = self._halt(value)
        if not stop and type(value) is bytes and _is_overflow(value):
            stop = self._halt(Passed("depth"))
        if outermost:
            self._stop = None
        if stop is None:
            problem = self._script_error(value, shown, stack)
            travels = not outermost and type(value) is not bytes
            self._raised = _Failure(b"", problem, value) if travels else None
            return problem
        if not isinstance(stop, Passed):
            return stop
        if isinstance(error, LimitExceeded) and error.traceback:
            return error
        return self.limit_error(stop.args[0], stack)

    def limit_error(self, limit: str, stack: Sequence[Raw] = ()) -> LimitExceeded:
        message = self.limits.describe(limit)
        limit = "time" if limit == "collisions" else limit
        hint = f"if the script is right, raise the {limit} limit"
        exceeded = self.sources.error(LimitExceeded, message, stack, hint)
        exceeded.limit = limit
        return exceeded

    def _script_error(self, value: Raw, shown: Raw, stack: Sequence[Raw]) -> LuaError:
        failure, self._failure = self._failure, None
        converted = None
        with suppress(Mismatch, Passed, lua54.LuaError):
            converted = self.describe_value(value)
        if type(shown) is bytes:
            message = text(shown[:_LONGEST_MESSAGE])
        elif isinstance(converted, dict) and isinstance(converted.get("message"), str):
            message = converted["message"]
        else:
            found = repr(converted)[:400] if converted else self.describe(value)
            message = f"the script raised {found}"
        kind: type[LuaError] = LuaError
        cause = None
        if failure and self._came_from(failure, value):
            cause = failure.cause
            kind = LuaError if cause else LuaTypeError
        if isinstance(cause, LuaError):
            # A script's error that went through a host function keeps its own position.
            return cause
        error = self.sources.error(kind, message, stack)
        error.value, error.__cause__ = converted, cause
        return error

    def _came_from(self, failure: _Failure, value: Raw) -> bool:
        if failure.value is not None:
            return bool(self.push(self.core.same, failure.value, value))
        return type(value) is bytes and failure.message in value

    # Limits.

    def time_left(self) -> float:
        if self._overdue():
            raise Passed
        return self.deadline - monotonic() if self.deadline else self.limits.time or inf

    def seconds_overdue(self) -> float:
        deadline = self.deadline
        return max(monotonic() - deadline, 0) if deadline and deadline != _STOPPED else 0

    def restart_clock(self, seconds: float) -> None:
        if self.deadline is not None and self.deadline != _STOPPED:
            self.deadline = monotonic() + seconds

    def _overdue(self) -> bool:
        deadline = self.deadline
        if deadline == 0.0:
            self.deadline = monotonic() + (self.limits.time or inf)
        elif deadline is not None and monotonic() > deadline:
            self._exceeded(b"time")
            return True
        return False

    def _exceeded(self, limit: bytes) -> None:
        self._halt(Passed(limit.decode()))

    def _halt(self, reason: BaseException) -> BaseException:
        """Stop the running call for good. The first reason is the one that the host sees."""
        if self.deadline != _STOPPED or self._stop is None:
            self.deadline, self._stop = _STOPPED, reason
        return self._stop

    def make_room(self, size: int) -> None:
        """Make sure that Lua can take this many bytes more."""
        if self.used() + size > self.memory:
            self._lua.gccollect()
            if self.used() + size > self.memory:
                raise Passed("memory")

    def expect_strings(self, size: int) -> None:
        """Prepare for strings, of this many bytes in all, that a script will get."""
        self.make_room(size)
        if size > LONG_STRING:
            self.push(self.core.note_string, size)

    def descend(self) -> None:
        """Enter a table of the value now crossing. The caller must `ascend` afterwards."""
        if not self.level:
            self.spent = 0
        elif self.level >= self.limits.nesting:
            raise Passed("nesting")
        self.level += 1
        if self.level == _SHALLOW:
            self._recursion.enter_context(deep_recursion())

    def ascend(self) -> None:
        if self.level == _SHALLOW:
            self._recursion.close()
        self.level -= 1

    def charge(self, size: int) -> None:
        """Count bytes that Python is taking: a small Lua value can share its way to a huge one."""
        self.spent = size + (self.spent if self.level else 0)
        if self.spent > self.memory:
            raise Passed("memory")
        if self._overdue():
            raise Passed

    # Moving values.

    def push(self, helper: Raw, *values: Raw) -> Raw:
        """Call Lua code that runs no script, with values of any size."""
        self._set_ceiling(0)
        try:
            return helper(*values)
        finally:
            self._set_ceiling(self._ceiling)

    def fetch(self, helper: Raw, *values: Raw) -> Raw:
        """Call Lua code that may run a script's metamethods and return many references."""
        previous, self._ceiling = self._ceiling, 2 * self.memory + 8 * _MARGIN
        self._set_ceiling(self._ceiling)
        try:
            return helper(*values)
        finally:
            self._ceiling = previous
            self._set_ceiling(previous)

    def build(self, helper: Raw, slots: Sequence[Raw], width: int = 1) -> Raw:
        """A table that `helper(table, items so far, ...)` fills from `slots`, in batches."""
        table, size = None, _BATCH * width
        for start in range(0, len(slots) or 1, size):
            batch = slots[start : start + size]
            table = self.push(helper, table, start // width, *batch)
            self._received(batch)
        return table

    def tree_of(self, data: list[Any] | dict[Any, Any]) -> Raw:
        """Nested lists and dicts of ready values, and no long string. None may occur twice."""
        table = self.push(partial(self._lua.table_from, recursive=True), data)
        self.make_room(0)
        return table

    def table_of(self, slots: Sequence[Raw]) -> Raw:
        """A list of values that need nothing done to them in Lua."""
        table = self.push(self._lua.table_from, slots)
        self._received(slots)
        return table

    def table_of_alike(self, slots: Iterable[Raw], *, strings: bool) -> Raw:
        """The same but quicker, for values that are all `strings`, or of which none is."""
        table = self.push(self._lua.table_from, slots)
        self.make_room(0)
        if strings:
            self.push(self.core.note_strings, table)
        return table

    def _received(self, slots: Sequence[Raw]) -> None:
        """Hold values that went into a table to the memory limit, and note a long string."""
        self.make_room(0)
        for slot in slots:
            if type(slot) is bytes and len(slot) > LONG_STRING:
                self.push(self.core.note_string, len(slot))

    def batch_size(self) -> int:
        """Every item could be one string as large as the heap, which Python would copy."""
        return max(2, min(_BATCH, 2**29 // max(self.used(), 1)) & -2)

    def read(
        self, helper: Raw, table: Raw, count: int, *, strings: bool = True
    ) -> Iterator[tuple[Raw, ...]]:
        """The results of `helper(table, first, last)` for items 1 to `count`, in batches."""
        self.charge(16 * count + 64)
        size = self.batch_size()
        for first in range(1, count + 1, size):
            batch = self.fetch(helper, table, first, min(count, first + size - 1))
            if type(batch) is not tuple:
                batch = (batch,)
            self.charge(string_bytes(batch) if strings else 0)
            yield batch

    def fields(self, table: Raw, keys: Sequence[bytes]) -> tuple[Raw, ...]:
        """False and the values of these keys; or a description, if this is no table."""
        found: tuple[Raw, ...] = self.fetch(self.core.fields, table, *keys)
        self.charge(64 * len(keys) + string_bytes(found))
        return found

    def keep(self, raw: Raw, binder: Raw = _SAME) -> Raw:
        """A reference that may outlive the call: lupa ties its own to the current coroutine."""
        self._references += 1
        if self._references % 128 == 0:
            self._reserve_references()
        return self.push(self.core.identity if binder is _SAME else binder, raw)

    def _reserve_references(self) -> None:
        """Grow Lua's registry now, so that it never has to while arguments are crossing."""
        self.push(self.core.fresh_tables, 384)

    def describe(self, raw: Raw) -> str:
        return text(self.push(self.core.describe, raw))

    def mismatch(self, expected: str, raw: Raw) -> NoReturn:
        raise Mismatch(expected, self.describe(raw))

    # What the Lua files call.

    def fail(self, error: BaseException, function: str) -> Raw:
        """Record why a host function failed. Its Lua half raises that on seeing the result."""
        # A reference in a frame that the exception keeps could outlive its coroutine.
        for frame, _ in traceback.walk_tb(error.__traceback__):
            if frame.f_globals.get("__name__", "").startswith("lua_embed."):
                with suppress(RuntimeError):
                    frame.clear()
        if isinstance(error, lua54.LuaError):
            error = self.translate(error, outermost=False)
        if isinstance(error, RecursionError | MemoryError):
            self._exceeded(b"memory" if isinstance(error, MemoryError) else b"depth")
        elif isinstance(error, Passed | Halt | BrokenPipeError) or not isinstance(error, Exception):
            self._halt(Passed(*error.args) if isinstance(error, Passed) else error)
        elif isinstance(error, Mismatch):
            error.owner = error.owner or function
            self._failure = _Failure(str(error).encode(errors="replace"), None)
        elif self._raised and self._raised.cause is error and self._raised.value is not None:
            self._failure = self._raised
        else:
            message = _explain(error, function)[:_LONGEST_MESSAGE]
            self._failure = _Failure(message.encode(errors="replace"), error)
        return self.FAILED

    def _services(self) -> dict[bytes, object]:
        def guarded(action: Callable[..., Raw], failed: Raw = None) -> Callable[..., Raw]:
            def call(*arguments: Raw) -> Raw:
                try:
                    result = action(*arguments)
                    parts = result if type(result) is tuple else (result,)
                    self.make_room(string_bytes(parts))
                except BaseException as error:
                    self.fail(error, "")
                    return failed
                return result

            return call

        def failure() -> tuple[bytes, Raw] | None:
            if self.deadline == _STOPPED or not self._failure:
                return None
            return self._failure.message, self._failure.value

        def interrupted(error: Raw) -> bool:
            return isinstance(error, BaseException) and bool(self._halt(error))

        def surveyed(source: bytes, one_in: int) -> tuple[bytes, int]:
            if len(source) > MAX_CHUNK_BYTES:
                raise ValueError(f"a chunk is over the limit of {MAX_CHUNK_BYTES:,} bytes")
            return survey(source, one_in, self._allowance())

        def rewrite(source: bytes, name: bytes | None, *style: bool) -> bytes:
            return add_checkpoints(source, name, self._allowance(), Style(*style))

        def find_module(name: bytes) -> tuple[bytes, bytes]:
            source = self._find_module(text(name))
            return self.sources.add(source)[0], source.name.encode(errors="surrogateescape")

        return {
            b"odd": ...,
            b"depth": min(self.limits.depth, 10**6),
            b"memory": self.memory,
            b"long_string": LONG_STRING,
            b"pattern_steps": PATTERN_STEPS,
            b"resize_steps": _RESIZE_STEPS_PER_SECOND * max(self.limits.time or inf, 1),
            b"seed": int.from_bytes(os.urandom(8), signed=True),
            b"string_hash": guarded(_string_hash),
            b"overdue": self._overdue,
            b"exceeded": self._exceeded,
            b"interrupted": interrupted,
            b"failure": guarded(failure),
            b"survey": guarded(surveyed),
            b"rewrite": guarded(rewrite),
            b"find_module": guarded(find_module),
            b"link": guarded(lambda number: self.unlinked[number]()),
            b"sweep": guarded(self.sweep, failed=True),
        }

    def _allowance(self) -> Callable[[int], None]:
        """Holds one job of Python's, on a script's behalf, to the limits on time and memory."""
        left = self.memory

        def spend(size: int) -> None:
            nonlocal left
            left -= size
            if left < 0:
                raise Passed("memory")
            if self._overdue():
                raise Passed

        return spend

    def sweep(self) -> None:
        """Let go of the objects whose userdata Lua has collected."""
        table, count = self.push(self.core.live_ids)
        live: set[int] = set()
        for first in range(1, count + 1, _BATCH):
            live.update(self.push(self.core.slice, table, first, min(first + _BATCH, count + 1)))
        for key in self.objects.keys() - live:
            del self.objects[key]

    def collect(self) -> None:
        self._lua.gccollect()
        self.push(self.core.release_keys)
        self.sweep()


def string_bytes(values: Sequence[Raw]) -> int:
    return sum([len(value) for value in values if type(value) is bytes])


def _string_hash(address: int) -> int:
    """Lua 5.4 keeps a string's hash after a pointer and four bytes, and has no call to get it."""
    import ctypes  # It is slow to import.

    return ctypes.c_uint32.from_address(address + ctypes.sizeof(ctypes.c_void_p) + 4).value


def _no_attributes(target: object, name: object, setting: bool) -> NoReturn:
    raise AttributeError("scripts may not reach Python attributes")


def _is_reentry() -> bool:
    """Whether the call in progress is this thread's own, rather than another thread's."""
    frame = sys._getframe(2).f_back
    while frame:
        code = frame.f_code
        if code is Runtime.run.__code__ or code.co_filename == GLUE_FILE:
            return True
        frame = frame.f_back
    return False


def _is_overflow(message: bytes) -> bool:
    return message.endswith(b"stack overflow") or b"stack overflow (" in message[:1024]


def _explain(error: Exception, function: str) -> str:
    """What a script sees of a host function's exception."""
    if isinstance(error, LuaError):
        return error.message
    if isinstance(error, DiagnosticError):
        return error.diagnostic.message
    detail = f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
    return f"'{function}' failed: {detail}" if function else str(error)
