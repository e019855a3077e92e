"""All that the work on a page reads, writes and runs goes through here, and is noted.

A page's result stays valid for as long as every probe that it made gives the same answer.
That one rule decides both what a later build may reuse and what a parallel worker, which
runs ahead of its turn, got right. Only the main process may change anything.
"""

from __future__ import annotations

import errno
import hashlib
import os
import re
import stat
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from compilerkit_core.cache import content_key
from compilerkit_core.diagnostics import DiagnosticError
from compilerkit_core.files import decode_source, write_atomic
from lua_embed import Halt
from lua_embed.site import inputs, shell
from lua_embed.site.dates import format_date
from lua_embed.site.output import Output, write_file
from lua_embed.site.problems import problem

MAX_FILE_BYTES = 256 * 2**20
LEVELS = ("debug", "info", "warning", "error")


class OutOfTurn(Halt):
    """A worker met something that must happen in page order, so the main process takes over."""


@dataclass
class Record:
    """What one piece of work saw and said."""

    seen: dict[str, Any] = field(default_factory=dict)
    """The answer to each probe, by `kind argument`."""
    log: list[tuple[str, str]] = field(default_factory=list)
    repeatable: bool = True
    value: Any = None
    error: DiagnosticError | None = None


def digest(data: bytes) -> str:
    return hashlib.sha1(data, usedforsecurity=False).hexdigest()


def utf8(name: str, data: bytes) -> str:
    return decode_source(name, data).text


def read_checked(path: str | None) -> bytes | None:
    """A cache file's content, unless it is missing or damaged."""
    with suppress(OSError), open(path or "", "rb") as file:
        checksum, data = file.read(40), file.read()
        if checksum == digest(data).encode():
            return data
    return None


def write_checked(path: str | None, data: bytes) -> None:
    if path:
        with suppress(DiagnosticError):
            write_atomic(path, digest(data).encode() + data)


class World:
    def __init__(
        self, output: Output, command_cache: str | None = None, level: str = "warning"
    ) -> None:
        self.output, self.record = output, Record()
        self.is_worker = False
        self.changes = 0
        """How many times the build has changed something that a probe could see."""
        self.exposes_always = False
        self.probes: dict[str, Callable[[str], Any]] = {
            "content": self._content,
            "kind": self._kind,
            "size": lambda path: getattr(self._status(path), "st_size", None),
            "time": lambda path: getattr(self._status(path), "st_mtime", None),
            "names": self._names,
            "now": lambda format: format_date(datetime.now(UTC), format),
            "variable": lambda name: digest(os.fsencode(repr(os.environ.get(name)))),
        }
        self._answers: dict[str, Any] = {}
        self._texts: dict[str, str] = {}
        self._command_cache = command_cache
        self._shown = LEVELS[LEVELS.index(level) :]

    def log(self, level: str, message: str) -> None:
        """`level` is one of `LEVELS`, or `print` for standard output."""
        if level in self._shown or level == "print":
            self.record.log.append((level, message))

    # Reading.

    def answer(self, question: str) -> Any:
        if question not in self._answers:
            kind, _, argument = question.partition(" ")
            self._answers[question] = self.probes[kind](argument)
        return self._answers[question]

    def ask(self, kind: str, argument: str = "") -> Any:
        question = f"{kind} {argument}"
        return self.record.seen.setdefault(question, self.answer(question))

    def still_holds(self, seen: Mapping[str, Any]) -> bool:
        return all([self.answer(question) == answer for question, answer in seen.items()])

    def _status(self, path: str) -> os.stat_result | None:
        try:
            return os.stat(self.output.locate(path))
        except (OSError, ValueError):
            return None

    def _kind(self, path: str) -> str | None:
        status = self._status(path)
        return status and ("folder" if stat.S_ISDIR(status.st_mode) else "file")

    def _names(self, path: str) -> list[str] | None:
        try:
            return self.output.names_in(path)
        except OSError:
            return None

    def _load(self, path: str) -> bytes:
        with open(self.output.locate(path), "rb") as file:
            size = os.fstat(file.fileno()).st_size
            data = file.read(min(size or MAX_FILE_BYTES, MAX_FILE_BYTES) + 1)
        if len(data) > MAX_FILE_BYTES:
            raise OSError(errno.EFBIG, f"it is over the limit of {MAX_FILE_BYTES:,} bytes")
        return data

    def _content(self, path: str) -> str | None:
        try:
            return digest(self._load(path))
        except OSError:
            return None

    def read(self, path: str) -> bytes:
        self.record.seen.setdefault(f"content {path}", None)
        try:
            data = self._load(path)
        except OSError as error:
            raise problem("cannot-read", f"cannot read {path}: {error.strerror}") from None
        self.record.seen[f"content {path}"] = digest(data)
        return data

    def read_shared(self, path: str, decode: Callable[[str, bytes], str] = utf8) -> str:
        """The text of a file that many pages use."""
        question = f"content {path}"
        if path not in self._texts:
            self._texts[path] = decode(path, self.read(path))
            self._answers[question] = self.record.seen[question]
        self.ask("content", path)
        return self._texts[path]

    def unrepeatable(self) -> None:
        """The work depends on something that no probe covers, such as the clock."""
        self.record.repeatable = False

    # Changing.

    def take_turn(self) -> None:
        """Called before anything whose result or effect depends on the order of pages."""
        if self.is_worker:
            raise OutOfTurn
        self.unrepeatable()

    def changed(self) -> None:
        self.changes += 1
        self._answers.clear()
        self._texts.clear()

    def write(self, path: str, data: bytes) -> None:
        self.take_turn()
        self.changed()
        destination = self.output.destination(path)
        (write_atomic if destination is path else write_file)(destination, data)

    def make_folder(self, path: str) -> None:
        self.take_turn()
        self.changed()
        os.makedirs(self.output.destination(path), exist_ok=True)

    def delete(self, path: str) -> None:
        self.take_turn()
        self.changed()
        self.output.delete(path)

    def mentions_output(self, command: str) -> bool:
        name = re.escape(os.path.basename(self.output.build_dir))
        return bool(re.search(rf"TARGET_DIR|(?<![\w.-]){name}(?![\w.-])", command))

    def run(
        self,
        command: str,
        input: bytes | None = None,
        variables: Mapping[str, str] = {},
        *,
        written: str | None = None,
    ) -> shell.Finished:
        """Run a command that may read or change anything. `written` is the part from the config."""
        self.take_turn()
        self.changed()
        if self.exposes_always or self.mentions_output(written or command):
            self.output.expose()
        return self._run(command, input, variables)

    def _run(
        self, command: str, input: bytes | None, variables: Mapping[str, str]
    ) -> shell.Finished:
        self.log("info", f"Running {command}")
        if "TARGET_DIR" in variables:
            os.makedirs(variables["TARGET_DIR"], exist_ok=True)
        finished = shell.run(command, input, variables)
        if finished.errors:
            self.log("debug", finished.errors.decode(errors="replace"))
        return finished

    def _ask_about(self, command: str, input: bytes, file: str) -> list[Any]:
        """Probe all that a command may read."""
        paths = [*shell.named_files(command), *inputs.files_named_in(input, file, self._load)]
        return [
            self.ask("command", command),
            *[self.ask("content", path) for path in paths],
            *[self.ask("variable", name) for name in inputs.variables_in(command)],
        ]

    def filter(
        self,
        command: str,
        input: bytes | None,
        variables: Mapping[str, str] = {},
        *,
        file: str | None = None,
    ) -> bytes:
        """Run a command that only reads, unless its output is cached and still holds.

        If the input is the content of `file`, the command gets that name instead.
        """
        answers = self._ask_about(command, input or b"", file or variables.get("PAGE_FILE", ""))
        key = content_key(command, input or b"", repr((file, variables, answers)))
        uses_output, is_exclusive = self.mentions_output(command), shell.may_keep_state(command)
        if file:
            command, input = f"{command} {shell.quote(file)}", None
        if uses_output:
            return output_of(self.run(command, input, variables), command)
        path = self._command_cache and os.path.join(self._command_cache, key)
        if (data := read_checked(path)) is not None:
            return data
        if is_exclusive and self.is_worker:
            raise OutOfTurn
        data = output_of(self._run(command, input, variables), command)
        write_checked(path, data)
        return data


def output_of(finished: shell.Finished, command: str) -> bytes:
    if finished.status:
        raise problem("command-failed", finished.complaint(command))
    return finished.output
