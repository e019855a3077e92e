"""Give a string literal the type of a format.

`"%d: %s"` becomes `Format (Int (String Done), "%d: %s")`, with the constructors
of `CamlinternalFormatBasics`. Typing that expression yields the format's type.
"""

from __future__ import annotations

from caml_llvm.formats.directives import STARRED, Conversion, Directive, parse_format
from caml_llvm.syntax import ast
from compilerkit_core.source import Span

_SHAPES = {"counter": "Int", "set": "String"}
_TAKES_NOTHING = ("flush", "escape", "nothing")


def format_expression(text: bytes, span: Span) -> ast.Expr:
    basics = ast.LongIdent(None, "CamlinternalFormatBasics", span=span)

    def construct(name: str, *args: ast.Expr) -> ast.Expr:
        arg = ast.Tuple(args, span=span) if len(args) > 1 else args[0] if args else None
        return ast.Construct(ast.LongIdent(basics, name, span=span), arg, span=span)

    def shape(directives: tuple[Directive, ...], rest: ast.Expr) -> ast.Expr:
        for directive in reversed(directives):
            if isinstance(directive, Conversion) and directive.kind not in _TAKES_NOTHING:
                rest = prepend(directive, rest)
        return rest

    def prepend(conversion: Conversion, rest: ast.Expr) -> ast.Expr:
        kind = conversion.kind
        if kind == "substitution":
            rest = shape(conversion.inner, rest)
        if conversion.skipped:
            return construct("Skipped_reader", rest) if kind == "reader" else rest
        if kind in ("format", "substitution"):
            return construct("Nested", shape(conversion.inner, construct("Done")), rest)
        rest = construct(_SHAPES.get(kind) or kind.capitalize(), rest)
        for _ in range((conversion.width, conversion.precision).count(STARRED)):
            rest = construct("Int", rest)
        return rest

    whole = shape(parse_format(text, span), construct("Done"))
    return construct("Format", whole, ast.Constant("string", text, span=span))
