"""Advice on everyday slips, and where an expected type came from.

It is worked out after the fact, from the syntax around the place that was blamed, so a
program without errors pays nothing for it.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

from caml_llvm.syntax import ast
from caml_llvm.typer.calls import parameter_labels
from caml_llvm.typer.copying import TypeTooLarge
from caml_llvm.typer.definitions import MissingComponent
from caml_llvm.typer.env import Env
from caml_llvm.typer.expand import expand_head, head_path
from caml_llvm.typer.origins import Site, operator, origin
from caml_llvm.typer.types import Arrow, Con, Tuple, Type, Var
from caml_llvm.typer.unify import unifiable
from compilerkit_core.diagnostics import Diagnostic
from compilerkit_core.nodes import Node

_ARITHMETIC = {"+", "-", "*", "/", "~-"}
_COMPARISONS = {"=", "<>", "<", ">", "<=", ">="}
_CONVERSIONS = {
    ("int", "float"): "float_of_int",
    ("float", "int"): "int_of_float",
    ("int", "string"): "string_of_int",
    ("float", "string"): "string_of_float",
    ("bool", "string"): "string_of_bool",
    ("string", "int"): "int_of_string",
    ("char", "int"): "Char.code",
    ("char", "string"): "String.make 1",
    ("bytes", "string"): "Bytes.to_string",
    ("string", "bytes"): "Bytes.of_string",
}


def explain(
    diagnostic: Diagnostic,
    root: Node,
    env: Env,
    found: Type | None = None,
    expected: Type | None = None,
) -> Diagnostic:
    if diagnostic.primary is None:
        return diagnostic
    site = Site(root, diagnostic.primary.span, diagnostic.code, env, found, expected)
    try:
        labels = origin(site) if expected is not None else []
        advice = next(filter(None, (hint(site) for hint in _HINTS)), None)
    except (TypeTooLarge, MissingComponent):
        return diagnostic
    return diagnostic._replace(
        secondary=(*diagnostic.secondary, *labels), help=advice or diagnostic.help
    )


def _name(type: Type | None) -> str | None:
    path = type and head_path(type)
    return path.name if path else None


def _argument_of(type: Type | None, name: str) -> Type | None:
    head = type and expand_head(type)
    return head.args[0] if isinstance(head, Con) and head.path.name == name and head.args else None


def _fits(a: Type | None, b: Type | None) -> bool:
    return a is not None and b is not None and unifiable(a, b)


def _missing_rec(site: Site) -> str | None:
    if site.code != "unbound-value":
        return None
    for group in site.around(ast.Let, ast.Values):
        inside = any([site.is_in(binding.value) for binding in group.bindings])
        names = [b.pattern.name for b in group.bindings if isinstance(b.pattern, ast.PVar)]
        if inside and not group.recursive and site.span.text.strip("( )") in names:
            return f"to use `{site.span.text}` in its own definition, write `let rec`"
    return None


def _missing_else(site: Site) -> str | None:
    if isinstance(site.node, ast.If) and site.node.otherwise is None and site.found:
        return "an `if` without an `else` gives `()`: add an `else`"
    users = [each for each in site.around(ast.If, ast.Apply) if each is not site.node]
    is_branch = users and isinstance(users[0], ast.If) and users[0].otherwise is None
    if is_branch and _name(site.expected) == "unit" and operator(site.node) != "=":
        is_function = site.found and isinstance(expand_head(site.found), Arrow)
        return None if is_function else "to give a value, the `if` needs an `else` too"
    return None


def _unbracketed_call(site: Site) -> str | None:
    """`f g x` where `f (g x)` was meant."""
    calls = site.around(ast.Apply)
    if not calls or site.found is None or site.code not in ("type-mismatch", "too-many-arguments"):
        return None
    args = [arg for label, arg in calls[0].args if not label]
    type = site.value_type(calls[0].function)
    if type is None or operator(calls[0]) or len(args) <= len(parameter_labels(type)[0]):
        return None
    for index, arg in enumerate(args[:-1]):
        if not isinstance(arrow := expand_head(type), Arrow):
            break
        inner, type = site.value_type(arg), arrow.result
        arity = len(parameter_labels(inner)[0]) if inner else 0
        if arity and not isinstance(expand_head(arrow.param), Arrow):
            call = " ".join([each.span.text for each in args[index : index + 1 + arity]])
            return f"to pass the result of `{arg.span.text}`, put its call in brackets: `({call})`"
    return None


def _swallowed_case(site: Site) -> str | None:
    """A case of an inner `match` that the layout, or its type, gives to the outer one."""
    groups = site.around(ast.Match, ast.Try, ast.Cases)
    for inner, outer in pairwise(groups):
        case = next((each for each in inner.cases[1:] if site.is_in(each.pattern)), None)
        if case is None or inner.span.end != outer.cases[-1].body.span.end:
            continue
        if not inner.span.text.startswith(("(", "begin")):
            return (
                f"this case belongs to the inner `{inner.span.text.split()[0]}` on line "
                f"{inner.span.line}; to give it to the outer one, put the inner one in parentheses"
            )
    return None


def _missing_separator(site: Site) -> str | None:
    """An argument that starts a line no further right than its call is a new statement."""
    if site.found is None and site.expected is None:
        return None
    for call in site.around(ast.Apply)[:2]:
        if operator(call) is not None:
            continue
        start = call.span.source.line_span(call.span.line).column
        parts = [call.function, *[arg for _, arg in call.args]]
        for before, arg in pairwise(parts):
            line = before.span.source.position(before.span.end)[0]
            if arg.span.line > line and arg.span.column <= start:
                if any([call.span.end == each.span.end for each in site.around(ast.Values)]) and (
                    call.span.source.line_span(call.span.line).text.startswith("let ")
                ):
                    return (
                        f"line {arg.span.line} continues line {line}: is an `in` or `;;` missing?"
                    )
                return f"line {arg.span.line} continues the call on line {line}: is a `;` missing?"
    return None


def _unit_with_arguments(site: Site) -> str | None:
    if site.code == "too-many-arguments" and _name(_final_result(site.found)) == "unit":
        return "is a `;` missing, or parentheses around an argument?"
    return None


def _final_result(type: Type | None) -> Type | None:
    while type is not None and isinstance(head := expand_head(type), Arrow):
        type = head.result
    return type


def _wrong_operator(site: Site) -> str | None:
    found, expected = _name(site.found), _name(site.expected)
    outer, own = operator(site.parent), operator(site.node)
    if (outer in _ARITHMETIC and found == "float") or (own in _ARITHMETIC and expected == "float"):
        name = (outer if found == "float" else own) or ""
        return f"`{name[-1]}` is for integers; for floats, write `{name[-1]}.`"
    if outer == "+" and found == "string":
        return "to join strings, write `^`"
    operands = site.parent.args if isinstance(site.parent, ast.Apply) else ()
    if outer == "+" and all([_is_list(site, arg) for _, arg in operands]):
        return "to join lists, write `@`"
    if outer == "mod" and found == "float":
        return "`mod` is for integers; for floats, use `Float.rem`"
    if outer is not None and outer[:-1] in _ARITHMETIC and outer[-1] == "." and found == "int":
        fix = f"`{site.span.text}.`" if isinstance(site.node, ast.Constant) else "`float_of_int`"
        return f"`{outer[-2:]}` is for floats: use {fix} here, or `{outer[-2]}` for integers"
    after = site.span.source.text[site.span.end : site.span.end + 2]
    if outer and after == " -" and isinstance(site.found and expand_head(site.found), Arrow):
        return "the `-` after this subtracts; a negative argument needs parentheses: `f (-1)`"
    if outer and found == "unit" and isinstance(site.node, ast.Apply) and own is None:
        return f"a call binds tighter than `{outer}`: put its whole argument in parentheses"
    if own == "=" and expected == "unit":
        return "`=` compares; to assign, write `:=` for a `ref`, or `<-` for a field or an element"
    return None


def _reference(site: Site) -> str | None:
    text = site.span.text if isinstance(site.node, ast.Ident) else "(...)"
    if _fits(_argument_of(site.found, "ref"), site.expected):
        return f"this is a `ref`; to read it, write `!{text}`"
    is_place = isinstance(site.node, ast.Field) or ".(" in site.span.text
    if is_place and _name(site.expected) == "ref" and operator(site.parent) == ":=":
        return "`:=` sets a `ref`; for a mutable field or an array's element, write `<-`"
    if _name(site.expected) == "ref" and site.found and operator(site.parent) in ("!", ":="):
        return f"`{operator(site.parent)}` needs a `ref`, such as one made by `let x = ref 0`"
    compares = operator(site.parent) in _COMPARISONS
    compares_ref = compares and _fits(_argument_of(site.expected, "ref"), site.found)
    if compares_ref and isinstance(site.parent, ast.Apply):
        return f"the left side is a `ref`; to read it, write `!{site.parent.args[0][1].span.text}`"
    return None


def _list_operator(site: Site) -> str | None:
    if operator(site.parent) == "@" and site.found and _name(site.found) != "list":
        return "`@` joins two lists; to add one element, write `x :: rest` or `rest @ [x]`"
    if site.found is None:
        return None
    for one, other in ((site.found, site.expected), (site.expected, site.found)):
        row, element = _argument_of(one, "list"), _argument_of(other, "list")
        row = row and expand_head(row)
        items = [expand_head(item) for item in row.items] if isinstance(row, Tuple) else []
        if items and all([not isinstance(item, Var) and _fits(item, element) for item in items]):
            return "`[a, b]` is a list of one tuple; the elements of a list are separated by `;`"
    for cons in site.around(ast.Construct)[:3]:
        if cons.name.name != "::" or not isinstance(cons.arg, ast.Tuple):
            continue
        head, tail = cons.arg.items[0], cons.arg.items[-1]
        if cons.name.span.text != "::":
            if isinstance(head, ast.Tuple) and head.span == site.span and head.span.text[0] != "(":
                return "the elements of a list are separated by `;`, not by `,`"
        elif tail.span == site.span and _name(site.found) != "list":
            last = tail.span.text if len(tail.span.text) < 20 else "..."
            return (
                f"`::` needs a list on its right; to add to a list's end, write `list @ [{last}]`"
            )
        elif _is_list(site, head):
            return "`::` puts one element in front of a list; to join two lists, write `@`"
    return None


def _is_list(site: Site, expr: ast.Expr) -> bool:
    type = site.found if expr.span == site.span else site.value_type(expr)
    return _name(type) == "list" or (isinstance(expr, ast.Construct) and expr.span.text[0] == "[")


def _tuple_call(site: Site) -> str | None:
    for call in [each for each in (site.parent, site.node) if isinstance(each, ast.Apply)]:
        type, first = site.value_type(call.function), call.args[0][1]
        if type is None or operator(call) or not isinstance(arrow := expand_head(type), Arrow):
            continue
        name, param = call.function.span.text, expand_head(arrow.param)
        if isinstance(first, ast.Tuple) and not isinstance(param, Tuple):
            if len(parameter_labels(type)[0]) >= len(first.items) and site.found:
                args = " ".join([_as_argument(item) for item in first.items])
                return f"`{name}` takes its arguments one by one, not as a tuple: `{name} {args}`"
        elif isinstance(param, Tuple) and len(param.items) == len(call.args) and site.found:
            args = ", ".join([arg.span.text for _, arg in call.args])
            return f"`{name}` takes one tuple: `{name} ({args})`"
    return None


def _as_argument(expr: ast.Expr) -> str:
    text = expr.span.text
    is_atom = isinstance(expr, ast.Ident | ast.Constant) and not text.startswith("-")
    return text if is_atom or text[0] in "([{" else f"({text})"


def _missing_argument(site: Site) -> str | None:
    arrow = site.found and expand_head(site.found)
    if site.code != "type-mismatch" or not isinstance(arrow, Arrow):
        return None
    if not _fits(_final_result(arrow), site.expected):
        return None
    if _name(arrow.param) == "unit":
        return "this is a function; to call it, add `()`"
    return f"this is a function, which still needs an argument of type `{arrow.param}`"


def _conversion(site: Site) -> str | None:
    pair = _name(site.found) or "", _name(site.expected) or ""
    if isinstance(site.node, ast.Constant):
        if pair == ("int", "float"):
            return f"a float is written with a dot: `{site.span.text.strip('()')}.`"
        if set(pair) == {"char", "string"}:
            return "single quotes make a `char`, and double quotes a `string`"
    if _fits(_argument_of(site.found, "option"), site.expected):
        return "this is an option: take it apart with `match`, or use `Option.value ~default`"
    if pair in _CONVERSIONS and not isinstance(site.node, ast.Constant):
        return f"`{_CONVERSIONS[pair]}` converts it"
    return None


_HINTS: tuple[Callable[[Site], str | None], ...] = (
    _missing_rec,
    _swallowed_case,
    _missing_separator,
    _unbracketed_call,
    _unit_with_arguments,
    _wrong_operator,
    _reference,
    _tuple_call,
    _list_operator,
    _missing_else,
    _missing_argument,
    _conversion,
)
