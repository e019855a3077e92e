"""Every shape that is read: today's nodes, those of older Pythons, and tagged literals."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from py_astgen import nodes as n
from py_astgen.schema import REQUIRED, SHAPES, Shape, declare


def _shape(name: str, kind: str, build: Callable[..., Any], **fields: str) -> Shape:
    declared = [declare(k, v, None if v.endswith("None") else REQUIRED) for k, v in fields.items()]
    return Shape(name, kind, tuple(declared), build)


def _with_stars(name: str) -> Shape:
    """Until Python 3.5, `*` and `**` arguments were two fields after `keywords`."""
    shape = SHAPES[name]

    def build(
        head: object,
        args: Sequence[n.expr],
        keywords: Sequence[n.keyword],
        starargs: n.expr | None,
        kwargs: n.expr | None,
        *rest: object,
    ) -> object:
        args = args if starargs is None else [*args, n.Starred(starargs)]
        keywords = keywords if kwargs is None else [*keywords, n.keyword(None, kwargs)]
        return shape.build(head, args, keywords, *rest)

    stars = [declare(field, "expr | None", None) for field in STAR_FIELDS]
    return shape._replace(fields=(*shape.fields[:3], *stars, *shape.fields[3:]), build=build)


def _with_context(name: str) -> Shape:
    shape = SHAPES[name]
    fields = (*shape.fields, declare("ctx", "context"))
    return shape._replace(fields=fields, build=lambda *values: shape.build(*values[:-1]))


def _same(value: object) -> object:
    return value


_EXPRS, _STMTS = "Sequence[expr]", "Sequence[stmt]"

STAR_FIELDS = ("starargs", "kwargs")

OLD_SHAPES = [
    _shape("Num", "expr", n.Constant, n="number"),
    _shape("Str", "expr", n.Constant, s="text"),
    _shape("Bytes", "expr", n.Constant, s="bytes"),
    _shape("NameConstant", "expr", n.Constant, value="Value"),
    _shape("Ellipsis", "expr", lambda: n.Constant(...)),
    _shape("Index", "expr", _same, value="expr"),
    _shape("ExtSlice", "expr", n.Tuple, dims=_EXPRS),
    *map(_with_stars, ("Call", "ClassDef")),
    _shape(
        "TryExcept", "stmt", n.Try, body=_STMTS, handlers="Sequence[ExceptHandler]", orelse=_STMTS
    ),
    _shape("TryFinally", "stmt", lambda a, b: n.Try(a, (), (), b), body=_STMTS, finalbody=_STMTS),
    *map(_with_context, ("Name", "Attribute", "Subscript", "Starred", "List", "Tuple")),
]

LITERALS = [
    _shape("NoneLit", "Value", lambda: None),
    _shape("EllipsisLit", "Value", lambda: ...),
    _shape("BoolLit", "Value", _same, value="bool"),
    _shape("IntLit", "Value", _same, value="integer"),
    _shape("BigIntLit", "Value", _same, value="digits"),
    _shape("FloatLit", "Value", _same, value="float"),
    _shape("ComplexLit", "Value", complex, real="float", imag="float"),
    _shape("StrLit", "Value", _same, value="text"),
    _shape("BytesLit", "Value", _same, value="bytes"),
    _shape("TupleLit", "Value", tuple, items="Sequence[Value]"),
]

ROOT = "root"
"""The kind of a whole tree: a module, a statement or an expression."""


def simplified(name: str) -> str:
    """`match_case`, `MatchCase` and `MATCH_CASE` are one name in different languages' styles."""
    return name.replace("_", "").lower()


def _index() -> dict[str, dict[str, list[Shape]]]:
    index: dict[str, dict[str, list[Shape]]] = {}
    for shape in [*SHAPES.values(), *OLD_SHAPES, *LITERALS]:
        kinds = [shape.kind, ROOT] if shape.kind in ("mod", "stmt", "expr") else [shape.kind]
        tags = [shape.name, shape.name.removesuffix("Lit")]
        for kind in kinds:
            for tag in dict.fromkeys([*tags, *map(simplified, tags)]):
                index.setdefault(kind, {}).setdefault(tag, []).append(shape)
    return index


CASES = _index()
"""For each kind and tag, the shapes to try."""
