"""How deep a syntax tree may be, which bounds the recursion of every later pass."""

from __future__ import annotations

from compilerkit_core.diagnostics import Diagnostic, DiagnosticError
from compilerkit_core.source import Span

MAX_BRACKETS = 2_000
"""Brackets and `begin`s, `struct`s and the like that are open at once."""
MAX_DEPTH = 50_000
"""The length of a list literal, of a chain of operators, or of a run of `let ... in` or `;`."""


def too_deep(what: str, limit: int, span: Span) -> DiagnosticError:
    return DiagnosticError(
        Diagnostic.error(
            "too-deep",
            f"more than {limit:,} {what}",
            span,
            help="split this into several top-level definitions",
        )
    )
