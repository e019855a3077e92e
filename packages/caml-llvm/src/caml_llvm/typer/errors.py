"""How the checker rejects a program. `hints` adds advice afterwards, from the syntax tree."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from caml_llvm.typer.copying import MAX_TYPE_NODES, TypeTooLarge
from caml_llvm.typer.definitions import MissingComponent
from caml_llvm.typer.expand import expand_head
from caml_llvm.typer.levels import Mismatch
from caml_llvm.typer.state import state
from caml_llvm.typer.type_printing import TypePrinter
from caml_llvm.typer.types import Row, Type, resolve
from caml_llvm.typer.unify import Unifier, unify
from compilerkit_core.diagnostics import Diagnostic, DiagnosticError, Label
from compilerkit_core.source import Span

_CODES = {"occurs": "infinite-type"} | dict.fromkeys(
    ["escape", "ambiguous", "self"], "type-escapes"
)


class Rejected(DiagnosticError):
    """`found` and `expected` are the types at fault, where the error has such."""

    found: Type | None = None
    expected: Type | None = None

    def point_at(self, span: Span, text: str) -> None:
        secondary = (*self.diagnostic.secondary, Label(span, text))
        self.args = self.diagnostics = (self.diagnostic._replace(secondary=secondary),)


def error(
    code: str,
    message: str,
    span: Span | Label,
    *,
    secondary: Iterable[Label] = (),
    note: str | Iterable[str] | None = None,
    help: str | None = None,
) -> Rejected:
    return Rejected(
        Diagnostic.error(code, message, span, secondary=secondary, note=note, help=help)
    )


@contextmanager
def blamed_on(span: Span) -> Iterator[None]:
    """Give a place to the failures that arise deep inside operations on types."""
    try:
        yield
    except TypeTooLarge:
        message = f"a type here has more than {MAX_TYPE_NODES:,} distinct parts"
        note = "types can double in size with each definition that uses the last one twice"
        raise error("type-too-large", message, span, note=note) from None
    except MissingComponent as missing:
        message = f"`{missing.path}` is needed here, but its module does not have it"
        raise error("unbound-type", message, span) from None
    except Mismatch as mismatch:
        notes = causes(TypePrinter(*mismatch.culprits), mismatch)
        code = _CODES.get(mismatch.reason, "type-mismatch")
        raise error(code, "the types here do not fit", span, note=notes) from None


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def agree(span: Span, found: Type, expected: Type, subject: str = "expression") -> None:
    """Unify the type that something has with the type that its place calls for."""
    try:
        unify(found, expected)
    except Mismatch as mismatch:
        raise clash(span, found, expected, mismatch, subject) from None


def revealed(span: Span, type: Type) -> Type:
    """Like `expand_head`, for code that relies on the result: equations leave their mark."""
    if not state.equations:
        return expand_head(type)
    with blamed_on(span):
        return Unifier().head(resolve(type))


def clash(span: Span, found: Type, expected: Type, mismatch: Mismatch, subject: str) -> Rejected:
    printer = TypePrinter(found, expected, *mismatch.culprits)
    has, wanted = printer.show(found), printer.show(expected)
    rejected = error(
        _CODES.get(mismatch.reason, "type-mismatch"),
        f"this {subject} has type `{has}`, but `{wanted}` was expected",
        Label(span, f"expected `{wanted}`, found `{has}`"),
        note=_abbreviations(printer, found, expected) + causes(printer, mismatch),
    )
    rejected.found, rejected.expected = found, expected
    return rejected


def _abbreviations(printer: TypePrinter, *types: Type) -> list[str]:
    expansions = [(resolve(type), expand_head(type)) for type in types]
    return [
        f"`{printer.show(short)}` is `{printer.show(long)}`"
        for short, long in expansions
        if short is not long and not isinstance(long, Row)
    ]


def causes(printer: TypePrinter, mismatch: Mismatch) -> list[str]:
    shown = [f"`{printer.show(culprit)}`" for culprit in mismatch.culprits]
    match mismatch.reason:
        case "occurs":
            return [f"{shown[0]} occurs inside {shown[1]}, so the type would be infinite"]
        case "escape":
            return [f"the type {shown[0]} would be used outside the scope that defines it"]
        case "ambiguous":
            return [
                f"{shown[0]} equals another type only inside a GADT case, "
                "so an annotation has to say which one leaves the case"
            ]
        case "universal":
            return [f"{shown[0]} is polymorphic, and the other type is not as general"]
        case "self":
            return [
                "subclasses extend the type of self, so it cannot leave its class; "
                "coerce it to a class type, as in `(self :> c)`"
            ]
        case "row":
            return [f"{shown[0]} {mismatch.detail}"]
    if len(mismatch.trace) < 2:
        return []
    a, b = mismatch.trace[0]
    return [f"`{printer.show(a)}` differs from `{printer.show(b)}`"]
