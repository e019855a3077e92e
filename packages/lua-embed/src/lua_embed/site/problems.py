"""Errors in a site, and the check of the version that it asks for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from compilerkit_core.diagnostics import Diagnostic, DiagnosticError
from compilerkit_core.source import Source, Span
from lua_embed.site import SOUPAULT_VERSION


def problem(
    code: str, message: str, span: Span | None = None, help: str | None = None
) -> DiagnosticError:
    return DiagnosticError(Diagnostic.error(code, message, span, help=help))


def start_of(path: str) -> Span:
    return Source(path, "").span(0, 0)


@contextmanager
def blaming(context: str, span: Span | None = None) -> Iterator[None]:
    """Put what was being done before an error's message, and give it a place if it has none."""
    try:
        yield
    except DiagnosticError as error:
        raise blamed(error, context, span) from error.__cause__
    except (ValueError, OSError) as error:
        raise blamed(error, context, span) from None


def blamed(error: Exception, context: str, span: Span | None) -> DiagnosticError:
    if not isinstance(error, DiagnosticError):
        return problem("site", f"{context}: {error}", span)
    found = error.diagnostic
    primary = found.primary or Diagnostic.error("", "", span).primary
    return DiagnosticError(found._replace(message=f"{context}: {found.message}", primary=primary))


def require_version(wanted: str) -> None:
    def numbers(version: str) -> list[int]:
        if not (parts := re.fullmatch(r"(\d+(?:\.\d+){0,2})(?:-.*)?", version.strip())):
            raise problem("bad-version", f"`{version}` is not a version such as 5.0.0")
        return [*map(int, parts[1].split(".")), 0, 0][:3]

    if numbers(wanted) > numbers(SOUPAULT_VERSION):
        message = f"this needs soupault {wanted}, and lua-embed follows {SOUPAULT_VERSION}"
        raise problem("newer-version", message)
