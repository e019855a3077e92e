"""Lua-ML's own functions for files and programs, which older plugins use instead of `Sys`."""

import io
import os
import posixpath
import random
import time
from dataclasses import dataclass

from compilerkit_core.diagnostics import DiagnosticError
from lua_embed import Library, userdata
from lua_embed.site import shell
from lua_embed.site.api.common import Bytes, Host, Str
from lua_embed.site.problems import problem
from lua_embed.site.values import decoded


@userdata(name="channel")
@dataclass(eq=False)
class Channel:
    """An open file, or with no path, standard output."""

    path: str | None
    content: io.BytesIO


class Streams:
    """The current input and output, which each run starts afresh."""

    def __init__(self, host: Host) -> None:
        self._host, self._world = host, host.world
        self._standard = Channel(None, io.BytesIO())
        self.reset()

    def reset(self) -> None:
        self._input = self._output = self._standard

    def open_in(self, path: Str) -> Channel:
        data = self._run(path[1:]).output if path.startswith("|") else self._world.read(path)
        return Channel(path, io.BytesIO(data))

    def open_out(self, path: Str) -> Channel:
        self._world.write(path, b"")
        return Channel(path, io.BytesIO())

    def readfrom(self, source: Channel | Str | None) -> tuple[Channel | None, Str | None]:
        try:
            self._input = (
                self.open_in(source) if isinstance(source, str) else source or self._standard
            )
        except DiagnosticError as error:
            return None, error.diagnostic.message
        return self._input, None

    def writeto(self, target: Channel | Str | None) -> Channel:
        self._output = (
            self.open_out(target) if isinstance(target, str) else target or self._standard
        )
        return self._output

    def appendto(self, path: Str) -> Channel:
        old = self._world.read(path) if self._world.ask("kind", path) else b""
        self.write(self.writeto(path), old)
        return self._output

    def read(self) -> Bytes | None:
        line = self._input.content.readline()
        return line.removesuffix(b"\n") if line else None

    def write(self, *parts: Channel | Bytes) -> int:
        channel = parts[0] if parts and isinstance(parts[0], Channel) else self._output
        data = b"".join([part for part in parts if isinstance(part, bytes)])
        if channel.path is None:
            self._world.log("print", decoded(data))
        else:
            channel.content.write(data)
            self._world.write(channel.path, channel.content.getvalue())
        return 1

    def _run(self, command: str) -> shell.Finished:
        with self._host.untimed():
            return self._world.run(command)

    def execute(self, command: Str) -> int:
        finished = self._run(command)
        self.write(self._standard, finished.output)
        return finished.status

    def remove(self, path: Str) -> Str | None:
        if self._world.ask("kind", path) != "file":
            return None
        self._world.delete(path)
        return "OK"

    def rename(self, old: Str, new: Str) -> Str | None:
        self._world.write(new, self._world.read(old))
        return self.remove(old)

    def tmpname(self) -> Str:
        """A file that goes when the build ends."""
        path = os.path.join(self._world.output.scratch, os.urandom(8).hex())
        self._world.write(path, b"")
        return path

    def getenv(self, name: Str) -> Str | None:
        self._world.ask("variable", name)
        return os.environ.get(name)

    def date(self) -> Str:
        self._world.unrepeatable()
        today = time.localtime()
        return f"{today.tm_mon}/{today.tm_mday}/{today.tm_year}"

    def random(self) -> float:
        self._world.take_turn()
        return random.random()

    def randomseed(self, seed: int) -> None:
        self._world.take_turn()
        random.seed(seed)

    def library(self) -> Library:
        def close(channel: Channel) -> None:
            """Every write is complete at once."""

        def exit(status: int = 0) -> None:
            raise problem("plugin-failed", f"the plugin called exit({status})")

        names = [
            name for name in vars(Streams) if name[0] != "_" and name not in ("reset", "library")
        ]
        members = {name: getattr(self, name) for name in names}
        members |= {"close_in": close, "close_out": close, "exit": exit, "_STDOUT": self._standard}
        return Library("", members) + Library("Caml.Filename", _FILENAME)


_FILENAME = {
    "basename": lambda path: posixpath.basename(path),
    "check_suffix": lambda path, suffix: "t" if path.endswith(suffix) else None,
    "chop_extension": lambda path: posixpath.splitext(path)[0],
    "concat": lambda folder, name: posixpath.join(folder, name),
    "dirname": lambda path: posixpath.dirname(path) or ".",
    "extension": lambda path: posixpath.splitext(path)[1],
    "quote": lambda path: shell.quote(path),
}
