"""The rules for names, constants, control flow and annotations."""

from __future__ import annotations

from caml_llvm.syntax import ast
from caml_llvm.typer import predefined, tree
from caml_llvm.typer.annotations import annotation
from caml_llvm.typer.calls import check_argument
from caml_llvm.typer.copying import instance
from caml_llvm.typer.declarations import ValueDecl
from caml_llvm.typer.definitions import value_decl
from caml_llvm.typer.env import Env, unsupported
from caml_llvm.typer.errors import Rejected, agree, error
from caml_llvm.typer.expand import expand_head, head_path
from caml_llvm.typer.labels import find_constructor
from caml_llvm.typer.paths import Ident, Path, UnitIdent, roots
from caml_llvm.typer.patterns import inline_record_escapes
from caml_llvm.typer.rules import check, check_is, infer, rule
from caml_llvm.typer.state import state
from caml_llvm.typer.type_printing import TypePrinter
from caml_llvm.typer.types import Arrow, Con, Type, Var
from compilerkit_core.diagnostics import Label
from compilerkit_core.nodes import replace
from compilerkit_core.source import Span


@rule(ast.Ident)
def variable(env: Env, expr: ast.Ident, expected: Type, *, inline: bool = False) -> tree.Expr:
    """With `inline`, this is a place where an inline record may stand."""
    path = env.lookup("value", expr.name)
    env.used.add(path)
    for attribute in expr.attributes:
        if attribute.name.removeprefix("ocaml.") == "tailcall":
            env.tail_calls[expr.span] = [item.span.text for item in attribute.payload] != ["false"]
    decl = value_decl(path)
    type = instance(env.view(decl) if state.equations else decl.type)
    checked: tree.Expr = tree.Variable(type, path, span=expr.span)
    if decl.role != "plain":
        checked = _restricted(decl, path, checked, inline)
    agree(expr.span, type, expected)
    return checked


def _restricted(decl: ValueDecl, path: Path, use: tree.Expr, inline: bool) -> tree.Expr:
    if decl.role == "inline" and not inline:
        raise inline_record_escapes(use.span)
    if decl.role == "hidden":
        message = f"`{path}` is not available while instance variables get their first values"
        raise error("bad-instance-variable", message, use.span)
    if decl.role == "ancestor":
        message = f"the ancestor `{path}` can only be used to call a method"
        raise error("bad-ancestor", message, use.span)
    if decl.role == "variable" and decl.owner is not None and isinstance(path, Ident):
        return tree.GetVariable(use.type, decl.owner.self, path, span=use.span)
    return use


@rule(ast.Constant)
def constant(env: Env, expr: ast.Constant, expected: Type) -> tree.Expr:
    if isinstance(expr.value, bytes) and _is_format(env, expected):
        return _format(env, expr.value, expr.span, expected)
    type = Con(state.level, predefined.TYPES[expr.kind])
    agree(expr.span, type, expected)
    return tree.Constant(type, expr.kind, expr.value, span=expr.span)


def _format(env: Env, text: bytes, span: Span, expected: Type) -> tree.Expr:
    from caml_llvm.formats.literal import format_expression

    shape = format_expression(text, span)
    try:
        with state.attempt():
            return tree.Format(expected, text, check(env, shape, expected), span=span)
    except Rejected:
        found = infer(env, shape).type
    # The constructors that a format stands for mean nothing to the user.
    has, wanted = [expand_head(type).parts()[0] for type in (found, expected)]
    printer = TypePrinter(has, wanted)
    has_text, wanted_text = printer.show(has), printer.show(wanted)
    rejected = error(
        "type-mismatch",
        "this format does not fit the way it is used",
        Label(span, f"its conversions give `{has_text}`, and it is used as `{wanted_text}`"),
        note=f"a format of type `{expected}` was expected",
        help="each `%` conversion takes one argument, and `%a` two",
    )
    rejected.found = found
    raise rejected


def _is_format(env: Env, expected: Type) -> bool:
    path = head_path(expected)
    if path is None or path.name != "format6":
        return False
    root = roots(path)[0]
    return root.in_library if isinstance(root, UnitIdent) else env.in_library


@rule(ast.If)
def conditional(env: Env, expr: ast.If, expected: Type) -> tree.Expr:
    condition = check_is(env, expr.test, predefined.BOOL)
    if expr.otherwise is None:
        then = check_is(env, expr.then, predefined.UNIT)
        agree(expr.span, then.type, expected)
        return tree.If(then.type, condition, then, None, span=expr.span)
    then = check(env, expr.then, expected)
    otherwise = check(env, expr.otherwise, expected)
    return tree.If(expected, condition, then, otherwise, span=expr.span)


def statement(env: Env, expr: ast.Expr) -> tree.Expr:
    checked = infer(env, expr)
    type = expand_head(checked.type)
    if isinstance(type, Arrow) and isinstance(checked, tree.Apply):
        message = "this call lacks arguments, so it does nothing"
        env.warnings.add("ignored-partial-application", message, expr.span)
    elif not isinstance(type, Var) and head_path(type) is not predefined.UNIT:
        message = f"this value of type `{checked.type}` is thrown away"
        env.warnings.add("non-unit-statement", message, expr.span, "pass it to `ignore`")
    return checked


@rule(ast.Sequence)
def sequence(env: Env, expr: ast.Sequence, expected: Type) -> tree.Expr:
    first = statement(env, expr.first)
    second = check(env, expr.second, expected)
    return tree.Sequence(second.type, first, second, span=expr.span)


def _is_constructor(expr: tree.Expr, constructor: object) -> bool:
    return isinstance(expr, tree.Construct) and expr.constructor is constructor


@rule(ast.While)
def while_loop(env: Env, expr: ast.While, expected: Type) -> tree.Expr:
    condition = check_is(env, expr.test, predefined.BOOL)
    body = statement(env, expr.body)
    if not _is_constructor(condition, predefined.TRUE):
        agree(expr.span, Con(state.level, predefined.UNIT), expected)
    return tree.While(expected, condition, body, span=expr.span)


@rule(ast.For)
def for_loop(env: Env, expr: ast.For, expected: Type) -> tree.Expr:
    start = check_is(env, expr.start, predefined.INT)
    stop = check_is(env, expr.stop, predefined.INT)
    if not isinstance(expr.pattern, ast.PVar | ast.PAny):
        raise error("bad-pattern", "a loop's index must be a name or `_`", expr.pattern.span)
    name = expr.pattern.name if isinstance(expr.pattern, ast.PVar) else "_"
    index = Ident("value", name, ValueDecl(Con(state.level, predefined.INT)), 0, expr.pattern.span)
    mark = env.mark()
    env.bind(index)
    body = statement(env, expr.body)
    env.restore(mark)
    agree(expr.span, Con(state.level, predefined.UNIT), expected)
    return tree.For(expected, index, start, stop, expr.upward, body, span=expr.span)


@rule(ast.Assert)
def assertion(env: Env, expr: ast.Assert, expected: Type) -> tree.Expr:
    condition = check_is(env, expr.test, predefined.BOOL)
    if not _is_constructor(condition, predefined.FALSE):
        agree(expr.span, Con(state.level, predefined.UNIT), expected)
    return tree.Assert(expected, condition, span=expr.span)


@rule(ast.Lazy)
def lazy(env: Env, expr: ast.Lazy, expected: Type) -> tree.Expr:
    content = Var(state.level)
    agree(expr.span, Con(state.level, predefined.LAZY, (content,)), expected)
    return tree.Lazy(expected, check(env, expr.expr, content), span=expr.span)


@rule(ast.Constraint)
def constraint(env: Env, expr: ast.Constraint, expected: Type) -> tree.Expr:
    written = annotation(env, expr.type)
    inner = check_argument(env, expr.expr, instance(written))
    type = instance(written)
    agree(expr.span, type, expected)
    return replace(inner, type=type)


@rule(ast.Unreachable)
def unreachable(env: Env, expr: ast.Unreachable, expected: Type) -> tree.Expr:
    return tree.Unreachable(expected, span=expr.span)


@rule(ast.Extension)
def extension(env: Env, expr: ast.Extension, expected: Type) -> tree.Expr:
    match expr.name.removeprefix("ocaml."), expr.payload:
        case "extension_constructor", (ast.Eval(ast.Construct(name, None)),):
            path = find_constructor(env, name, None).extension
            if path is None:
                message = f"`{name}` is not an extension constructor"
                raise error("wrong-constructor", message, name.span)
            agree(expr.span, Con(state.level, predefined.EXTENSION_CONSTRUCTOR), expected)
            return tree.ExtensionSlot(expected, path, span=expr.span)
    raise unsupported(expr)
