"""Builders of lists, names and attributes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NoReturn, TypeVar

from caml_llvm.syntax import ast
from compilerkit_core.diagnostics import Diagnostic, DiagnosticError, Label
from compilerkit_core.nodes import N, replace
from compilerkit_core.source import Span

T = TypeVar("T")


def refuse(
    message: str, span: Span, help: str | None = None, secondary: Sequence[Label] = ()
) -> NoReturn:
    """For what the grammar lets through, but the language does not."""
    message = f"syntax error: {message}"
    raise DiagnosticError(
        Diagnostic.error("syntax-error", message, span, secondary=secondary, help=help)
    )


def unchanged(span: Span, *operands: object) -> object:
    return operands[0] if len(operands) == 1 else operands or None


def enclosed(span: Span, inner: N) -> N:
    # The node is not shared yet, and copying it for each pair of brackets would be slow.
    object.__setattr__(inner, "span", span)
    return inner


def yes(span: Span, *ignored: object) -> bool:
    return True


def no(span: Span) -> bool:
    return False


def empty(span: Span, *ignored: object) -> tuple[()]:
    return ()


def single(span: Span, item: T) -> tuple[T]:
    return (item,)


def prepend(span: Span, item: T, rest: tuple[T, ...]) -> tuple[T, ...]:
    return (item, *rest)


def nothing_yet(span: Span) -> list[Any]:
    return []


def first(span: Span, item: T) -> list[T]:
    return [item]


def begin_group(span: Span, flag: bool, item: N) -> list[bool | N]:
    """Start `let [rec] ... and ...` or `type [nonrec] ... and ...`."""
    return [flag, enclosed(span, item)]


def append(span: Span, items: list[T], item: T) -> list[T]:
    items.append(item)
    return items


def extend(span: Span, items: list[T], more: list[T]) -> list[T]:
    items += more
    return items


def finish(span: Span, items: list[T], *ignored: object) -> tuple[T, ...]:
    return tuple(items)


def spelled(span: Span, *pieces: str | None) -> str:
    return "".join(filter(None, pieces))


def dotted(span: Span, prefix: str, last: str) -> str:
    return f"{prefix}.{last}"


def cons_name(span: Span, *tokens: str) -> str:
    return "::"


def optional(span: Span, label: str) -> str:
    return "?" + label


def unqualified(span: Span, text: str) -> ast.LongIdent:
    return ast.LongIdent(None, text, span=span)


def attach(result: Any, attributes: tuple[ast.Attribute, ...]) -> Any:
    """Put attributes on a node, or on the latest member of a group."""
    if type(result) is list:
        result[-1] = attach(result[-1], attributes)
    elif isinstance(result, ast.Attributed):
        return replace(result, attributes=result.attributes + attributes)
    return result


def attributed(span: Span, inner: N, attribute: ast.Attribute) -> N:
    result: N = attach(inner, (attribute,))
    return result


def keyword_extension(span: Span, name: str, attributes: object) -> NoReturn:
    message = f"the extension `%{name}` needs a preprocessor, which is not supported"
    raise DiagnosticError(Diagnostic.error("unsupported", message, span))
