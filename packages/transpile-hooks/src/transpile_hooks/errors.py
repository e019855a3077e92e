"""The exception that every failure of a compilation raises."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from compilerkit_core.diagnostics import Diagnostic, DiagnosticError
from compilerkit_core.source import Span


class CompileError(DiagnosticError):
    """The program, the options or a plugin is at fault. See `diagnostics`."""


def refuse(
    code: str, message: str, span: Span | None, *, help: str | None = None, note: str | None = None
) -> CompileError:
    return CompileError(Diagnostic.error(code, message, span, help=help, note=note))


@contextmanager
def as_compile_errors() -> Iterator[None]:
    """Around the core's readers, which raise the base class."""
    try:
        yield
    except DiagnosticError as error:
        raise CompileError(*error.diagnostics) from None
