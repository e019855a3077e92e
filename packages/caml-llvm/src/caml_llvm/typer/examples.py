"""An example of the values that a match leaves out, unless their types rule them all out.

Garrigue and Le Normand, "GADTs and exhaustiveness: looking for the impossible", 2017.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from caml_llvm.typer import predefined, shapes, tree
from caml_llvm.typer.copying import detach, instance, instances, open_poly
from caml_llvm.typer.declarations import Constructor, Field
from caml_llvm.typer.expand import data_declaration, expand_head
from caml_llvm.typer.levels import Mismatch
from caml_llvm.typer.refine import refine
from caml_llvm.typer.state import state
from caml_llvm.typer.types import GENERIC, Con, Tuple, Type, Var

# How many wildcards in a row are opened in search of a type that has no values.
_DEPTH = 5


class Step(NamedTuple):
    """A value that passes the test `key`, or one that passes none of those `avoided`."""

    pattern: tree.Pattern | None
    avoided: Collection[object] | None
    key: object = None


class Form(NamedTuple):
    """One way to build a value: its text, with `%s` for each part, and generic types."""

    text: str
    parts: Sequence[Type] = ()
    whole: Type | None = None


class Hole(NamedTuple):
    """A part still to choose. Those with a `depth` are not described by any step."""

    type: Type
    depth: int | None
    next: Hole | None


def example(steps: Sequence[Step], type: Type, *, thorough: bool) -> str | None:
    with state.attempt(keep=False):
        forms = _fill(steps, 0, Hole(instance(detach(type)), None, None), _DEPTH * thorough)
    if forms is None:
        return None
    return _unbracketed(_text(forms))


def _text(forms: list[Form]) -> str:
    form = forms.pop()
    if not form.parts:
        return form.text
    parts = [_text(forms) for _ in form.parts]
    if form.text == "(%s :: %s)" and " :: " in parts[1]:
        parts[1] = _unbracketed(parts[1])
    return form.text % tuple(parts)


def _unbracketed(text: str) -> str:
    depth = 0
    for index, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if (depth == 0 and index < len(text) - 1) or (depth == 1 and character == ","):
            return text
    return text[1:-1] or text


def _fill(steps: Sequence[Step], at: int, hole: Hole | None, depth: int) -> list[Form] | None:
    """The forms of a well-typed example, last first."""
    if hole is None:
        return []
    step = steps[at] if hole.depth is None and at < len(steps) else None
    at += step is not None
    left = depth if hole.depth is None else hole.depth
    if step is not None and step.pattern is not None:
        inner = None if step.avoided is None else left
        options = _forms(step.pattern, step)
    else:
        inner = left - 1
        options = _only_forms(hole.type) if left > 0 else [Form("_")]
    for form in options:
        with state.attempt(keep=False):
            whole, *parts = instances([form.whole or Var(GENERIC), *form.parts])
            if not _may_be(whole, hole.type):
                continue
            rest = hole.next
            for part in reversed(parts):
                rest = Hole(open_poly(part)[1], inner, rest)
            found = _fill(steps, at, rest, depth)
        if found is not None:
            found.append(form)
            return found
    return None


def _may_be(form: Type, type: Type) -> bool:
    try:
        refine(form, type, 0)
    except Mismatch as mismatch:
        return mismatch.reason not in ("differ", "row")
    return True


def _only_forms(type: Type) -> list[Form]:
    """The forms of a type whose values may turn out not to exist, else a wildcard."""
    if isinstance(head := expand_head(type), Tuple):
        return [_tuple(len(head.items))]
    known = data_declaration(type)
    if known is not None and known[1].fields is not None:
        return [_record(known[1].fields)]
    cases = known[1].constructors if known else None
    if cases is not None and (len(cases) == 1 or all([each.generalized for each in cases])):
        return [_constructor(each) for each in cases]
    return [Form("_")]


def _forms(pattern: tree.Pattern, step: Step) -> list[Form]:
    avoided = step.avoided
    match pattern:
        case tree.PConstruct(_, constructor):
            if avoided is None:
                return [_constructor(constructor)]
            others = [each for each in constructor.siblings if each.name not in avoided]
            return [_constructor(each) for each in others] or [Form("_")]
        case tree.PTuple(_, items):
            return [_tuple(len(items))]
        case tree.PRecord(_, fields):
            return [_record(fields[0][0].siblings)]
        case tree.PLazy(_, tree.PAny() | tree.PVar()):
            # A suspension exists even if its type has no values.
            return [Form("(lazy %s)", [Var(GENERIC)])]
        case tree.PLazy():
            content = Var(GENERIC)
            return [Form("(lazy %s)", [content], Con(GENERIC, predefined.LAZY, [content]))]
        case tree.PVariant():
            return _tags(pattern, avoided)
        case tree.PArray(_, items):
            size = len(items) if avoided is None else next(n for n in count() if n not in avoided)
            element = Var(GENERIC)
            whole = Con(GENERIC, predefined.ARRAY, [element])
            return [Form(f"[|{'; '.join(['%s'] * size)}|]", [element] * size, whole)]
    kind = pattern.kind if isinstance(pattern, tree.PConstant) else "char"
    value = step.key if avoided is None else next(v for v in _values(kind) if v not in avoided)
    return [Form(_literal(kind, value))]


def _values(kind: str) -> Iterator[object]:
    for number in count():
        yield (
            b"*" * number if kind == "string" else (number + 97) % 256 if kind == "char" else number
        )


def _literal(kind: str, value: object) -> str:
    if isinstance(value, bytes):
        return '"' + value.decode("latin-1").encode("unicode_escape").decode() + '"'
    if kind == "char" and isinstance(value, int):
        code = value
        return f"'{chr(code)}'" if chr(code).isalnum() and code < 128 else f"'\\{code:03}'"
    suffix = {"int32": "l", "int64": "L", "nativeint": "n", "float": "." * isinstance(value, int)}
    return f"{value}{suffix.get(kind, '')}"


def _tags(pattern: tree.PVariant, avoided: Collection[object] | None) -> list[Form]:
    row = shapes.variant_row(pattern)
    tags: dict[str, tuple[Type, ...]]
    if avoided is None:
        tags = {pattern.tag: () if pattern.arg is None else (pattern.arg.type,)}
    elif row is None or not row.closed:
        return [Form("`AnyOtherTag")]
    else:
        tags = {name: tag.args[:1] for name, tag in row.tags.items() if name not in avoided}
    return [
        Form(f"(`{name} %s)", [detach(args[0])]) if args else Form(f"`{name}")
        for name, args in tags.items()
    ]


def _tuple(size: int) -> Form:
    parts = [Var(GENERIC) for _ in range(size)]
    return Form(f"({', '.join(['%s'] * size)})", parts, Tuple(GENERIC, parts))


def _record(fields: Sequence[Field]) -> Form:
    text = "{" + "; ".join([f"{field.name} = %s" for field in fields]) + "}"
    return Form(text, [field.type for field in fields], fields[0].record)


def _constructor(constructor: Constructor) -> Form:
    name, size = constructor.name, len(constructor.args)
    if name == "::" and size == 2:
        text = "(%s :: %s)"
    elif size > 1:
        text = f"({name} ({', '.join(['%s'] * size)}))"
    else:
        text = f"({name} %s)" if size else name
    return Form(text, constructor.args, constructor.result)
