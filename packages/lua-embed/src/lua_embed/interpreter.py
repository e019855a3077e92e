"""Interpreters, their environments, and compiled chunks."""

from __future__ import annotations

import codecs
import os
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache, partial
from math import inf
from typing import TYPE_CHECKING, Any, TypeVar, overload

from compilerkit_core.diagnostics import DiagnosticError
from compilerkit_core.files import StrPath, read_source
from compilerkit_core.source import Source
from lua_embed import stdlib, types
from lua_embed.errors import LuaError, LuaSyntaxError, Mismatch
from lua_embed.library import Library, LuaCode, Member, Standard, Written
from lua_embed.limits import Limits
from lua_embed.runtime import MAX_CHUNK_BYTES, Raw, Runtime, text
from lua_embed.types import ANY, Type
from lua_embed.types.containers import key_step
from lua_embed.types.dynamic import LuaTable, call

if TYPE_CHECKING:
    from typing_extensions import TypeForm

T = TypeVar("T")

_GRACE_SECONDS = 1
_MODULE_NAME = re.compile(r"[\w-]+(?:[./][\w-]+)*")
_GLOBALS = types.Dict(types.STR, ANY)


class Environment(LuaTable):
    """A table of globals. What a script changes in one, even in `string`, no other sees."""

    def defer(self, name: str, compute: Callable[[], Any], type: Any = Any) -> None:
        """Set a global that is only computed and converted if a script reads it."""
        runtime, signature = self._runtime, _thunk(types.of(type))

        def install() -> None:
            runtime.push(
                runtime.core.defer, self._raw, name.encode(), signature.embed(compute, runtime)
            )

        runtime.run(install)


@lru_cache(maxsize=256)
def _thunk(result: Type[Any]) -> types.Function:
    return types.Function([], result)


class Chunk:
    """Compiled code, to run any number of times in any of its interpreter's environments."""

    def __init__(self, interpreter: Interpreter, source: Source, tag: int, maker: Raw) -> None:
        self.source = source
        self._interpreter, self._tag, self._maker = interpreter, tag, maker

    @overload
    def run(self, *, env: Environment | None = None, args: Iterable[object] = ()) -> Any: ...
    @overload
    def run(
        self, returns: Type[T], *, env: Environment | None = None, args: Iterable[object] = ()
    ) -> T: ...
    @overload
    def run(
        self, returns: TypeForm[T], *, env: Environment | None = None, args: Iterable[object] = ()
    ) -> T: ...
    def run(
        self, returns: Any = Any, *, env: Environment | None = None, args: Iterable[object] = ()
    ) -> Any:
        """Run in `env`, or in the interpreter's globals. `args` are the chunk's `...`."""
        runtime, result = self._interpreter._runtime, types.of(returns)
        globals = self._interpreter.globals if env is None else env
        runtime.sources.refresh(self.source, self._tag)

        def start() -> Any:
            table = types.TABLE.embed(globals, runtime)
            function = runtime.push(runtime.core.start, self._maker, table)
            return call(function, self.source.name, tuple(args), result, runtime)

        return runtime.run(start)


class Interpreter:
    """A Lua 5.4 state that holds `library` and nothing else.

    `require` searches the folders in `path`. Threads that share an interpreter take turns.
    """

    def __init__(
        self,
        library: Library = stdlib.SAFE,
        *,
        limits: Limits | None = None,
        path: Iterable[StrPath] = (),
    ) -> None:
        self.library, self.limits = Library() + library, limits or Limits()
        folders = [path] if isinstance(path, str | os.PathLike) else path
        finder = partial(_find_module, [os.fspath(folder) for folder in folders])
        self._runtime = runtime = Runtime(self.limits, finder)
        runtime.describe_value = partial(ANY.project, runtime=runtime)
        self._makers: dict[tuple[int, int], tuple[Raw, Library]] = {}
        self._installed: dict[Member | LuaCode, Raw] = {}
        self._new_globals = runtime.run(self._environments, self.library, True)
        self.globals = self.environment()
        """The environment in which code runs unless it is given another."""

    def register(self, library: Library) -> None:
        """Add members to `globals` and to later environments. A clash raises `NameClash`."""
        combined, runtime = self.library + library, self._runtime
        self._new_globals = runtime.run(self._environments, combined, True)
        self.library = combined
        fresh = runtime.run(self._environments, library, False)
        runtime.run(
            lambda: runtime.fetch(runtime.core.merge, self.globals._raw, runtime.push(fresh))
        )

    def environment(
        self, values: Mapping[str, object] = {}, *, library: Library | None = None
    ) -> Environment:
        """Fresh globals, made in microseconds: these values, and this library or the usual."""
        runtime = self._runtime

        def make() -> Environment:
            extra = _GLOBALS.embed(values, runtime) if values else None
            new_globals = self._new_globals if library is None else self._maker_for(library)
            return Environment(runtime.push(new_globals, extra), runtime)

        return runtime.run(make)

    def compile(
        self, source: str | Source, name: str = "<string>", *, translation: str | None = None
    ) -> Chunk:
        """Compile once. A `translation` runs instead of the source, and has the same lines."""
        if isinstance(source, str):
            source = Source(name, re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff")))
        runtime = self._runtime
        code, tag = runtime.sources.add(source, translation)
        chunk_name = source.name.encode(errors="surrogateescape")

        def load() -> Raw:
            runtime.make_room(len(code))
            return runtime.fetch(runtime.core.compile, code, b"@" + chunk_name)

        maker = runtime.run(load)
        if isinstance(maker, tuple):
            is_utf16 = code.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            hint = "the file is UTF-16; save it as UTF-8" if is_utf16 else None
            raise runtime.sources.error(LuaSyntaxError, text(maker[1]), help=hint)
        return Chunk(self, source, tag, maker)

    def compile_file(self, path: StrPath) -> Chunk:
        try:
            return self.compile(_read(path))
        except LuaError:
            raise
        except DiagnosticError as unreadable:
            error = LuaError(*unreadable.diagnostics)
            error.message, error.file = unreadable.diagnostic.message, os.fspath(path)
            raise error from None

    @overload
    def dostring(self, code: str, *, name: str = ..., env: Environment | None = None) -> Any: ...
    @overload
    def dostring(
        self, code: str, returns: Type[T], *, name: str = ..., env: Environment | None = None
    ) -> T: ...
    @overload
    def dostring(
        self, code: str, returns: TypeForm[T], *, name: str = ..., env: Environment | None = None
    ) -> T: ...
    def dostring(
        self,
        code: str,
        returns: Any = Any,
        *,
        name: str = "<string>",
        env: Environment | None = None,
    ) -> Any:
        """Run code, and give its result as `returns`. A tuple type takes several results."""
        return self.compile(code, name).run(returns, env=env)

    @overload
    def dofile(self, path: StrPath, *, env: Environment | None = None) -> Any: ...
    @overload
    def dofile(self, path: StrPath, returns: Type[T], *, env: Environment | None = None) -> T: ...
    @overload
    def dofile(
        self, path: StrPath, returns: TypeForm[T], *, env: Environment | None = None
    ) -> T: ...
    def dofile(self, path: StrPath, returns: Any = Any, *, env: Environment | None = None) -> Any:
        """Like `dostring`, for a file."""
        return self.compile_file(path).run(returns, env=env)

    def time_left(self) -> float:
        """For a slow host function: its timeout. If no time is left, the script stops here."""
        return self._runtime.time_left()

    @contextmanager
    def clock_paused(self) -> Iterator[None]:
        """For a host function: time spent in this block does not count against the script."""
        left = self._runtime.time_left()
        self._runtime.restart_clock(inf)
        try:
            yield
        finally:
            self._runtime.restart_clock(left)

    def supervise(self, action: Callable[[], T]) -> T:
        """Run `action`, which uses this interpreter, on a thread that the caller can give up on.

        If one operation of Lua's, or a host function, is still running a second after the time
        limit, this raises `LimitExceeded`. The interpreter is busy until that operation ends.
        """
        from concurrent.futures import Future  # It is slow to import.

        outcome: Future[T] = Future()

        def work() -> None:
            try:
                outcome.set_result(action())
            except BaseException as error:
                outcome.set_exception(error)

        worker = threading.Thread(target=work, daemon=True)
        worker.start()
        while worker.is_alive():
            worker.join(0.1)
            if self.seconds_overdue > _GRACE_SECONDS:
                raise self._runtime.limit_error("time")
        return outcome.result()

    @property
    def seconds_overdue(self) -> float:
        """For a watchdog thread: how long the running call has been stuck past its time limit."""
        return self._runtime.seconds_overdue()

    @property
    def memory_used(self) -> int:
        """The bytes that Lua holds."""
        return self._runtime.used()

    def collect_garbage(self) -> None:
        """Free what scripts no longer refer to, the Python objects behind userdata included."""
        self._runtime.run(self._runtime.collect)

    def _maker_for(self, library: Library) -> Raw:
        key = id(library), len(library)  # A library only ever grows.
        if key not in self._makers:
            self._makers[key] = self._environments(library, False), library
        return self._makers[key][0]

    def _environments(self, library: Library, gives_methods: bool) -> Raw:
        runtime, slots = self._runtime, []
        for name, member in library.items():
            if isinstance(member.value, Standard):
                slots += [name.encode(), member.value.path.encode(), None]
                continue
            if member not in self._installed:
                try:
                    self._installed[member] = self._install(name, member)
                except Mismatch as error:
                    error.within(key_step(name))
                    raise
            slots += [name.encode(), None, self._installed[member]]
        template = runtime.build(runtime.core.place, slots, 3)
        return runtime.push(runtime.core.environments, template, gives_methods)

    def _install(self, name: str, member: Member) -> Raw:
        runtime, value = self._runtime, member.value
        if isinstance(value, Written):
            if value.code not in self._installed:
                env = runtime.push(self._environments(value.code.sees, False))
                code = value.code.source.encode()
                self._installed[value.code] = runtime.fetch(runtime.core.load_library, code, env)
            return runtime.fetch(runtime.core.get, self._installed[value.code], value.key.encode())
        type = member.annotation()
        if isinstance(type, types.Function):
            return type.export(value, name, runtime)
        return type.embed(value, runtime)


def _read(path: StrPath) -> Source:
    return read_source(path, errors="surrogateescape", limit=MAX_CHUNK_BYTES)


def _find_module(folders: list[str], name: str) -> Source:
    if len(name) < 4096 and _MODULE_NAME.fullmatch(name):
        relative = os.path.join(*re.split(r"[./]", name))
        for folder in folders:
            for ending in ".lua", os.sep + "init.lua":
                path = os.path.normpath(os.path.join(folder, relative + ending))
                # A symbolic link must not lead out of the folder.
                inside = os.path.realpath(path).startswith(
                    os.path.join(os.path.realpath(folder), "")
                )
                if inside and os.path.isfile(path):
                    return _read(path)
    searched = f"in {', '.join(folders)}" if folders else "(the host has named no folder)"
    raise ImportError(f"module '{name[:200]}' not found {searched}")
