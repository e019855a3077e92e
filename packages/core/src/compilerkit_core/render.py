"""Diagnostics as text: for people, editors, programs and GitHub Actions."""

from __future__ import annotations

import json
import unicodedata
from collections.abc import Iterable
from typing import Any

from compilerkit_core.diagnostics import Diagnostic, Label
from compilerkit_core.source import Source

_EXCERPT_WIDTH = 160
_COLOURS = {"error": "1;31", "warning": "1;33", "margin": "1;34", "title": "1"}


def render(diagnostics: Iterable[Diagnostic], format: str = "human", colour: bool = False) -> str:
    """Every format but `human` gives exactly one line for each diagnostic."""
    if format == "human":
        return "\n".join([_Human(d, colour).text() for d in diagnostics])
    line = {"short": _short, "json": _json, "github": _github}[format]
    return "".join([line(d) + "\n" for d in diagnostics])


def to_data(diagnostic: Diagnostic) -> dict[str, Any]:
    """The object that the `json` format prints."""
    primary = diagnostic.primary
    return {
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "message": diagnostic.message,
        "primary": None if primary is None else _label_data(primary),
        "secondary": [_label_data(label) for label in diagnostic.secondary],
        "notes": list(diagnostic.notes),
        "help": diagnostic.help,
    }


def _label_data(label: Label) -> dict[str, Any]:
    source, start, end = label.span
    (line, column), (end_line, end_column) = source.position(start), source.position(end)
    return {
        "file": source.name,
        "line": line,
        "column": column,
        "end_line": end_line,
        "end_column": end_column,
        "message": label.message,
    }


def _json(diagnostic: Diagnostic) -> str:
    return json.dumps(to_data(diagnostic))


def _summary(diagnostic: Diagnostic) -> list[str]:
    label = diagnostic.primary.message if diagnostic.primary else ""
    return [part for part in (diagnostic.message, label, diagnostic.help) if part]


def _short(diagnostic: Diagnostic) -> str:
    place = f"{diagnostic.primary.span}: " if diagnostic.primary else ""
    text = f"{place}{diagnostic.severity}[{diagnostic.code}]: {'; '.join(_summary(diagnostic))}"
    return _printable(text.replace("\n", " "))


def _github(diagnostic: Diagnostic) -> str:
    def escape(text: object, special: str = "") -> str:
        return str(text).translate({ord(c): f"%{ord(c):02X}" for c in "%\r\n" + special})

    properties = {}
    if diagnostic.primary:
        at = _label_data(diagnostic.primary)
        properties = {"file": at["file"], "line": at["line"], "col": at["column"]}
        properties |= {"endLine": at["end_line"], "endColumn": at["end_column"]}
    properties["title"] = diagnostic.code
    head = ",".join([f"{key}={escape(value, ':,')}" for key, value in properties.items()])
    body = "\n".join([*_summary(diagnostic), *diagnostic.notes])
    return _printable(f"::{diagnostic.severity} {head}::{escape(body)}")


def _printable(text: str) -> str:
    """Keep control characters in users' text from acting on the terminal."""
    if text.isprintable():
        return text
    return "".join(
        [
            "\ufffd" if c != "\n" and unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") else c
            for c in text.replace("\t", "    ")
        ]
    )


def _width(text: str) -> int:
    """The terminal cells that `text` takes."""
    visible = [c for c in _printable(text) if not unicodedata.combining(c)]
    return sum([2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in visible])


class _Human:
    def __init__(self, diagnostic: Diagnostic, colour: bool) -> None:
        self.diagnostic = diagnostic
        self.colour = colour
        self.labels = [label for label in (diagnostic.primary, *diagnostic.secondary) if label]
        self.margin = max([len(str(label.span.line)) for label in self.labels], default=0)
        self.lines: list[str] = []

    def paint(self, text: str, role: str) -> str:
        text = _printable(text)
        return f"\x1b[{_COLOURS[role]}m{text}\x1b[0m" if self.colour and text else text

    def row(self, text: str = "", number: object = "") -> None:
        edge = self.paint(f"{number:>{self.margin}} |", "margin")
        self.lines.append(f"{edge} {text}".rstrip())

    def text(self) -> str:
        d = self.diagnostic
        kind = self.paint(f"{d.severity}[{d.code}]", d.severity)
        self.lines.append(kind + self.paint(f": {d.message}", "title"))
        by_source: dict[Source, list[Label]] = {}
        for label in self.labels:
            by_source.setdefault(label.span.source, []).append(label)
        for source, labels in by_source.items():
            self.excerpt(source, labels)
        for word, text in [*[("note", note) for note in d.notes], ("help", d.help)]:
            if text:
                head = f"{'':{self.margin}} = {word}: "
                self.lines.append(head + _printable(text).replace("\n", "\n" + " " * len(head)))
        return "\n".join(self.lines) + "\n"

    def excerpt(self, source: Source, labels: list[Label]) -> None:
        arrow = self.paint("-->", "margin")
        self.lines.append(f"{'':{self.margin}}{arrow} {_printable(str(labels[0].span))}")
        if not source.text:
            return
        self.row()
        previous = None
        for line in sorted({label.span.line for label in labels}):
            if previous is not None and line > previous + 1:
                self.lines.append(self.paint("...", "margin"))
            here = [label for label in labels if label.span.line == line]
            text = source.line_text(line)
            # A very long line is shown as one window around each label.
            for group in [here] if len(text) <= _EXCERPT_WIDTH else [[label] for label in here]:
                self.labelled_line(line, text, group)
            previous = line

    def labelled_line(self, number: int, text: str, labels: list[Label]) -> None:
        shift = 0
        if len(text) > _EXCERPT_WIDTH:
            cut = max(0, labels[0].span.column - 1 - _EXCERPT_WIDTH // 2)
            head = "..." if cut else ""
            tail = "..." if cut + _EXCERPT_WIDTH < len(text) else ""
            text, shift = head + text[cut : cut + _EXCERPT_WIDTH] + tail, cut - len(head)
        self.row(_printable(text), number)

        marks = []
        for label in labels:
            start = label.span.column - 1 - shift
            covered = text[start : start + label.span.end - label.span.start]
            role = self.diagnostic.severity if label is self.diagnostic.primary else "margin"
            marks.append((_width(text[:start]), max(1, _width(covered)), role, label.message))
        marks.sort()

        cells = [""] * max([start + width for start, width, _, _ in marks])
        for start, width, role, _ in sorted(marks, key=lambda mark: mark[2] != "margin"):
            cells[start : start + width] = [role] * width
        underline = "".join(
            [self.paint("-" if role == "margin" else "^", role) if role else " " for role in cells]
        )
        *earlier, (_, _, role, message) = marks
        self.row(f"{underline} {self.paint(message.replace(chr(10), ' '), role)}")

        hanging = [mark for mark in earlier if mark[3]]
        if hanging:
            self.row(self.stems([(start, "|", role) for start, _, role, _ in hanging]))
        while hanging:
            start, _, role, message = hanging.pop()
            stems = [(at, "|", its_role) for at, _, its_role, _ in hanging if at < start]
            self.row(self.stems([*stems, (start, message.replace("\n", " "), role)]))

    def stems(self, pieces: list[tuple[int, str, str]]) -> str:
        row, column = "", 0
        for start, text, role in pieces:
            if start >= column:
                row += " " * (start - column) + self.paint(text, role)
                column = start + len(text)
        return row
