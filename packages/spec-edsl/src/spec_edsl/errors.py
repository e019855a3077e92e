"""The package's exceptions, and spans for code whose source has not been read."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from types import CodeType

from compilerkit_core.diagnostics import Diagnostic, DiagnosticError
from compilerkit_core.source import Source, Span

_LINE_WIDTH = 2**24


class CodeSource(Source):
    """A file known only from bytecode. An offset packs a line and a column in UTF-8 bytes."""

    __slots__ = ()

    def __init__(self, name: str) -> None:
        super().__init__(name, "")

    def position(self, offset: int) -> tuple[int, int]:
        line, column = divmod(offset, _LINE_WIDTH)
        return line, column + 1

    def between(
        self, line: int | None, end_line: int | None, column: int | None, end_column: int | None
    ) -> Span:
        """The span of an entry of `co_positions`."""
        start = (line or 1) * _LINE_WIDTH + (column or 0)
        return Span(self, start, max(start, (end_line or 1) * _LINE_WIDTH + (end_column or 0)))


def instruction_span(code: CodeType, offset: int) -> Span:
    position = next(islice(code.co_positions(), offset // 2, None))
    return CodeSource(code.co_filename).between(*position)


def definition_span(code: CodeType) -> Span:
    return CodeSource(code.co_filename).between(code.co_firstlineno, None, None, None)


def with_excerpts(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Point spans from bytecode into their file's text, where that text can be had."""
    import linecache

    sources: dict[str, Source] = {}

    def offset(source: Source, packed: int) -> int:
        line, column = divmod(packed, _LINE_WIDTH)
        before = source.line_text(line).encode()[:column].decode(errors="ignore")
        return source.offset(line, len(before) + 1)

    def resolve(d: Diagnostic) -> Diagnostic:
        if d.primary is None or not isinstance(d.primary.span.source, CodeSource):
            return d
        span = d.primary.span
        name = span.source.name
        if name not in sources:
            sources[name] = Source(name, "".join(linecache.getlines(name)))
        source = sources[name]
        if len(source.line_text(span.line).encode()) < span.column:
            return d
        found = source.span(offset(source, span.start), offset(source, span.end))
        return d._replace(primary=d.primary._replace(span=found))

    return [resolve(d) for d in diagnostics]


class SpecError(DiagnosticError):
    """A spec that cannot be compiled or run as written. Lines and columns count from 1."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*with_excerpts(diagnostics))
        primary = self.diagnostic.primary
        self.filename = primary and primary.span.source.name
        self.line = primary and primary.span.line
        self.column = primary and primary.span.column

    @classmethod
    def at(cls, span: Span | None, code: str, message: str, help: str | None = None) -> SpecError:
        return cls(Diagnostic.error(code, message, span, help=help))


class UndefinedNameError(SpecError, NameError):
    """An undefined name was read: an operation used as a value, or a misspelt variable."""


class SpecWarning(UserWarning):
    """A spec that compiles, but probably not to what was meant."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic

    def __str__(self) -> str:
        return "; ".join(filter(None, [self.diagnostic.message, self.diagnostic.help]))


def raise_errors(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Raise if any is an error; otherwise return the warnings, in source order."""
    ordered = sorted(
        set(diagnostics), key=lambda d: (d.primary.span.start if d.primary else 0, d.message)
    )
    if any([d.severity == "error" for d in ordered]):
        raise SpecError(*ordered)
    return ordered
