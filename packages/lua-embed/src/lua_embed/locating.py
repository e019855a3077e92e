"""Turns Lua's messages and stack frames into errors that point at the source."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any, TypeVar

from compilerkit_core.diagnostics import Diagnostic
from compilerkit_core.source import Source
from lua_embed.checkpoints import chunk_tag
from lua_embed.errors import Frame, LuaError

E = TypeVar("E", bound=LuaError)

_POSITION = re.compile(r"(?:\.\.\.)?(.+?):(\d+): ")
_MOST_SOURCES = 2048


def _file_name(chunk_name: bytes) -> str:
    name = chunk_name.decode(errors="surrogateescape")
    return name[1:] if name[:1] in "@=" else f'[string "{name.splitlines()[0][:40]}"]'


def _traceback_note(frames: Sequence[Frame]) -> str | None:
    lines = []
    for frame, repeats in groupby(frames):
        count = len(list(repeats))
        lines.append(f"\n  {frame}" + (f" ({count} times or more)" if count > 1 else ""))
    return "Lua traceback, innermost call first:" + "".join(lines) if lines else None


class Sources:
    """The texts of the latest chunks. Many share a name, such as `<string>`, so each has a tag."""

    def __init__(self) -> None:
        self._texts: dict[tuple[str, int], Source] = {}

    def add(self, source: Source, translation: str | None = None) -> tuple[bytes, int]:
        """The code as Lua wants it, and its tag."""
        code = (source.text if translation is None else translation).encode(
            errors="surrogateescape"
        )
        if code.startswith(b"#"):
            code = b"--" + code
        tag = chunk_tag(code)
        self.refresh(source, tag)
        return code, tag

    def refresh(self, source: Source, tag: int) -> None:
        self._texts.pop((source.name, tag), None)
        self._texts[source.name, tag] = source
        if len(self._texts) > _MOST_SOURCES:
            del self._texts[next(iter(self._texts))]

    def error(
        self, kind: type[E], text: str, stack: Sequence[Any] = (), help: str | None = None
    ) -> E:
        """An error at the position that starts `text`, or else at the innermost frame.

        `stack` holds each frame's chunk name, tag, line and description in turn.
        """
        rows = [stack[start : start + 4] for start in range(0, len(stack), 4)]
        frames = [
            Frame(_file_name(name), line, what.decode(errors="replace"))
            for name, _, line, what in rows
        ]
        chunks = [(frame.file, row[1]) for frame, row in zip(frames, rows, strict=True)]
        places = [(chunk, frame.line) for chunk, frame in zip(chunks, frames, strict=True)]
        text = text.removeprefix("?:-1: ").removeprefix("?:?: ")  # Library code has no positions.
        # An error that left a coroutine has several positions, and the last is its origin.
        while position := _POSITION.match(text):
            # Lua keeps only the end of a long file name.
            known = [*chunks, *reversed(self._texts)]
            named = [chunk for chunk in known if chunk[0] == position[1]]
            named += [
                chunk
                for chunk in known
                if text.startswith("...") and chunk[0].endswith(position[1])
            ]
            if not named:
                break
            same_line = [
                chunk for chunk, line in places if chunk in named and line == int(position[2])
            ]
            places.insert(0, ((same_line or named)[0], int(position[2])))
            text = text[position.end() :]
        spans = [
            self._texts[chunk].line_span(line) for chunk, line in places if chunk in self._texts
        ]
        note = _traceback_note(frames)
        error = kind(
            Diagnostic.error(kind.code, text, spans[0] if spans else None, note=note, help=help)
        )
        error.message, error.traceback = text, tuple(frames)
        if places:
            (error.file, _), error.line = places[0]
        return error
