"""Errors and warnings as data. `render` turns them into text."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from compilerkit_core.source import NO_SPAN, Span

Severity = Literal["error", "warning"]


class Label(NamedTuple):
    """A place in the source, and what to say beside it."""

    span: Span
    message: str = ""


class Diagnostic(NamedTuple):
    """One finding. `code` is a stable kebab-case name that tools can match on."""

    severity: Severity
    code: str
    message: str
    primary: Label | None = None
    secondary: tuple[Label, ...] = ()
    notes: tuple[str, ...] = ()
    help: str | None = None

    @classmethod
    def error(
        cls,
        code: str,
        message: str,
        primary: Label | Span | None = None,
        *,
        secondary: Iterable[Label] = (),
        note: str | Iterable[str] | None = None,
        help: str | None = None,
    ) -> Diagnostic:
        if isinstance(primary, Span):
            primary = Label(primary)
        if primary is not None and primary.span == NO_SPAN:
            primary = None
        located = tuple([label for label in secondary if label.span != NO_SPAN])
        notes = (note,) if isinstance(note, str) else tuple(note or ())
        return cls("error", code, message, primary, located, notes, help)

    @classmethod
    def warning(
        cls,
        code: str,
        message: str,
        primary: Label | Span | None = None,
        *,
        secondary: Iterable[Label] = (),
        note: str | Iterable[str] | None = None,
        help: str | None = None,
    ) -> Diagnostic:
        error = cls.error(code, message, primary, secondary=secondary, note=note, help=help)
        return error._replace(severity="warning")


class DiagnosticError(Exception):
    """Bad input. Each package raises this class, or its own subclass of it."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    @property
    def diagnostic(self) -> Diagnostic:
        """The first error, which may follow warnings."""
        errors = [d for d in self.diagnostics if d.severity == "error"]
        return (errors or self.diagnostics)[0]

    def __str__(self) -> str:
        from compilerkit_core.render import render

        return render(self.diagnostics).rstrip("\n")


def closest(name: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `name` most likely misspells, if any is near enough."""
    budget = max(1, min(3, len(name) // 3)) if len(name) > 2 else 0
    ranked = [
        (_edit_distance(name.lower(), candidate.lower()), candidate)
        for candidate in candidates
        if candidate != name and abs(len(candidate) - len(name)) <= budget
    ]
    distance, best = min(ranked, default=(budget + 1, ""))
    return best if distance <= budget else None


def did_you_mean(name: str, candidates: Iterable[str]) -> str | None:
    """Text for a diagnostic's `help`, or None if nothing is near."""
    best = closest(name, candidates)
    return None if best is None else f"did you mean `{best}`?"


def _edit_distance(a: str, b: str) -> int:
    """Levenshtein distance, with a swap of two neighbours counted as one edit."""
    older: list[int] = []
    previous = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        row = [i]
        for j, y in enumerate(b, 1):
            cost = min(previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (x != y))
            if i > 1 and j > 1 and x == b[j - 2] and y == a[i - 2]:
                cost = min(cost, older[j - 2] + 1)
            row.append(cost)
        older, previous = previous, row
    return previous[-1]
