"""Lowering operators, literals and comprehensions."""

from __future__ import annotations

import ast
from collections.abc import Callable

from transpile_hooks import ir
from transpile_hooks.frontend.constants import fold
from transpile_hooks.frontend.context import NONE, Lowering, lowers, runtime, temporary
from transpile_hooks.frontend.installed import known_truth
from transpile_hooks.frontend.modules import SourceModule
from transpile_hooks.frontend.scopes import Binding, target_names

# fmt: off
OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%",
    ast.Pow: "**", ast.MatMult: "@", ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&",
    ast.BitOr: "|", ast.BitXor: "^", ast.USub: "-", ast.UAdd: "+", ast.Invert: "~", ast.Not: "not",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in",
}
# fmt: on

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


@lowers("Constant")
def _constant(cx: Lowering, node: ast.Constant) -> ir.Expr:
    return ir.Const(node.value)


@lowers("BinOp")
def _binary(cx: Lowering, node: ast.BinOp) -> ir.Expr:
    if isinstance(node.op, ast.Pow):
        cx.program.note_exponent(cx, node.right)
    return fold(ir.Binary(OPERATORS[type(node.op)], cx.expr(node.left), cx.expr(node.right)))


@lowers("UnaryOp")
def _unary(cx: Lowering, node: ast.UnaryOp) -> ir.Expr:
    return fold(ir.Unary(OPERATORS[type(node.op)], cx.expr(node.operand)))


@lowers("BoolOp")
def _logical(cx: Lowering, node: ast.BoolOp) -> ir.Expr:
    cx.check_depth(len(node.values), node)
    result = cx.expr(node.values[0])
    with cx.maybe_skipped():
        for value in cx.exprs(node.values[1:]):
            result = ir.Logical("and" if isinstance(node.op, ast.And) else "or", result, value)
    return result


@lowers("Compare")
def _compare(cx: Lowering, node: ast.Compare) -> ir.Expr:
    left, right = cx.expr(node.left), cx.expr(node.comparators[0])
    with cx.maybe_skipped():
        rest = cx.exprs(node.comparators[1:])
    result: ir.Expr | None = None
    for op, following in zip(node.ops, [*rest, None], strict=True):
        again = right
        if following is not None and not isinstance(right, ir.Name | ir.Const):
            again = temporary()
            right = ir.Block((ir.Assign(again, right),), again)
        link = ir.Compare(OPERATORS[type(op)], left, right)
        result = ir.Logical("and", result, link) if result else link
        left, right = again, following or NONE
    return result or NONE


@lowers("IfExp")
def _conditional(cx: Lowering, node: ast.IfExp) -> ir.Expr:
    if (truth := known_truth(cx, node.test)) is not None:
        return cx.expr(node.body if truth else node.orelse)
    test = cx.expr(node.test)
    with cx.maybe_skipped():
        then = cx.expr(node.body)
    with cx.maybe_skipped():
        return ir.Conditional(test, then, cx.expr(node.orelse))


@lowers("NamedExpr")
def _walrus(cx: Lowering, node: ast.NamedExpr) -> ir.Expr:
    value = cx.expr(node.value)
    name = cx.store(node.target.id)
    return ir.Block((ir.Assign(name, value),), name)


@lowers("Subscript")
def _subscript(cx: Lowering, node: ast.Subscript) -> ir.Expr:
    return ir.Index(cx.expr(node.value), cx.expr(node.slice))


@lowers("Slice")
def _slice(cx: Lowering, node: ast.Slice) -> ir.Expr:
    return ir.Slice(cx.optional(node.lower), cx.optional(node.upper), cx.optional(node.step))


@lowers("Starred")
def _starred(cx: Lowering, node: ast.Starred) -> ir.Expr:
    return ir.Star(cx.expr(node.value))


@lowers("List")
def _list(cx: Lowering, node: ast.List) -> ir.Expr:
    return ir.Collection("list", cx.exprs(node.elts))


@lowers("Tuple")
def _tuple(cx: Lowering, node: ast.Tuple) -> ir.Expr:
    return ir.Collection("tuple", cx.exprs(node.elts))


@lowers("Set")
def _set(cx: Lowering, node: ast.Set) -> ir.Expr:
    return ir.Collection("set", cx.exprs(node.elts))


@lowers("Dict")
def _dict(cx: Lowering, node: ast.Dict) -> ir.Expr:
    pairs = zip(node.keys, node.values, strict=True)
    return ir.Dict(tuple([(cx.expr(key) if key else None, cx.expr(item)) for key, item in pairs]))


@lowers("JoinedStr")
def _text(cx: Lowering, node: ast.JoinedStr) -> ir.Expr:
    parts = cx.exprs(node.values)
    match parts:
        case [ir.Const(str()) as text]:
            return text
    return ir.Text(parts)


@lowers("FormattedValue")
def _formatted(cx: Lowering, node: ast.FormattedValue) -> ir.Expr:
    value = cx.expr(node.value)
    if node.conversion != -1:
        converter = {"s": "$toStr", "r": "$py$repr", "a": "$py$ascii"}[chr(node.conversion)]
        value = runtime(converter, value)
    return runtime("$py$format", value, cx.expr(node.format_spec)) if node.format_spec else value


@lowers("Yield")
def _yield(cx: Lowering, node: ast.Yield) -> ir.Expr:
    cx.scope.frame.yields = True
    value = cx.optional(node.value)
    return ir.Yield(runtime("$asyncItem", value) if cx.scope.frame.is_async else value)


@lowers("YieldFrom")
def _yield_from(cx: Lowering, node: ast.YieldFrom) -> ir.Expr:
    cx.scope.frame.yields = True
    return ir.Delegate(cx.expr(node.value))


@lowers("Await")
def _await(cx: Lowering, node: ast.Await) -> ir.Expr:
    return ir.Delegate(cx.expr(node.value), is_await=True)


def target(cx: Lowering, node: ast.expr) -> ir.Expr:
    """The left side of an assignment."""
    match node:
        case ast.Name(name):
            return cx.store(name)
        case ast.Tuple(items) | ast.List(items):
            return ir.Unpack(tuple([target(cx, item) for item in items]))
        case ast.Starred(value):
            return ir.Star(target(cx, value))
        case ast.Attribute(_, "__defaults__" | "__kwdefaults__" | "__bases__" as name):
            raise cx.unsupported(f"a change to `{name}`", node, "it is fixed when compiling")
        case ast.Attribute(owner, name):
            module = cx.resolver.resolve(cx.scope, owner)
            member = module.scope.bindings.get(name) if isinstance(module, SourceModule) else None
            if isinstance(member, Binding):
                return cx.use(member)
            return ir.Attribute(cx.expr(owner), cx.scope.mangle(name))
    return cx.expr(node)


def async_loop(name: ir.Expr, iterable: ir.Expr, body: ir.Body) -> ir.Body:
    iterator, item = temporary("iterator"), temporary("item")
    step = (
        ir.Assign(item, ir.Delegate(runtime("$asyncStep", iterator), is_await=True)),
        ir.If(runtime("$isAsyncEnd", item), (ir.Break(),)),
        ir.Assign(name, item),
    )
    start = ir.Assign(iterator, runtime("$py$aiter", iterable))
    return start, ir.While(ir.Const(True), step + body)


def _loops(
    cx: Lowering, node: Comprehension, first: ir.Expr, innermost: Callable[[], ir.Stmt]
) -> tuple[ir.Body, tuple[ir.Variable, ...]]:
    """The nested loops of a comprehension, and their variables."""
    scope = cx.scope.child("comprehension", "", node)
    for clause in node.generators:
        for name in target_names(clause.target):
            scope.declare(name, clause)
    with cx.inside(scope), cx.maybe_skipped():
        clauses: list[tuple[ast.comprehension, ir.Expr, ir.Expr, tuple[ir.Expr, ...]]] = []
        for clause in node.generators:
            iterable = cx.expr(clause.iter) if clauses else first
            clauses.append((clause, iterable, target(cx, clause.target), cx.exprs(clause.ifs)))
        body: ir.Body = (innermost(),)
    for clause, iterable, names, tests in reversed(clauses):
        for test in reversed(tests):
            body = (ir.If(test, body),)
        if clause.is_async:
            body = async_loop(names, iterable, body)
        else:
            body = (ir.For(names, iterable, body, span=cx.span(clause.iter)),)
    return body, scope.variables


@lowers("ListComp", "SetComp", "DictComp")
def _comprehension(cx: Lowering, node: ast.ListComp | ast.SetComp | ast.DictComp) -> ir.Expr:
    result = temporary("items")

    def add() -> ir.Stmt:
        if isinstance(node, ast.DictComp):
            return ir.Evaluate(runtime("$dictSet", result, cx.expr(node.key), cx.expr(node.value)))
        adder = "$list$append" if isinstance(node, ast.ListComp) else "$set$add"
        return ir.Evaluate(runtime(adder, result, cx.expr(node.elt)))

    empty: ir.Expr = ir.Dict(())
    if not isinstance(node, ast.DictComp):
        empty = ir.Collection("list" if isinstance(node, ast.ListComp) else "set", ())
    loops, variables = _loops(cx, node, cx.expr(node.generators[0].iter), add)
    return ir.Block((ir.Assign(result, empty), *loops), result, variables)


def _awaits_inside(node: ast.GeneratorExp) -> bool:
    """Whether the generator's own code awaits. Its first iterable is evaluated outside it."""
    first, *others = node.generators
    pending: list[ast.AST] = [node.elt, *first.ifs, *others]
    for each in pending:
        if isinstance(each, ast.Await) or getattr(each, "is_async", False):
            return True
        if isinstance(each, ast.GeneratorExp):
            pending.append(each.generators[0].iter)
        else:
            pending += ast.iter_child_nodes(each)
    return bool(first.is_async)


@lowers("GeneratorExp")
def _generator(cx: Lowering, node: ast.GeneratorExp) -> ir.Expr:
    iterable, source = cx.expr(node.generators[0].iter), temporary("source")
    is_async = _awaits_inside(node)

    def produce() -> ir.Stmt:
        item = cx.expr(node.elt)
        return ir.Evaluate(ir.Yield(runtime("$asyncItem", item) if is_async else item))

    loops, variables = _loops(cx, node, source, produce)
    if isinstance(loops[0], ir.For) and not is_async:
        return ir.Generator(iterable, source.variable, loops[0], variables)
    parameters = (ir.Parameter(source.variable),)
    function = ir.Function("<genexpr>", parameters, loops, variables, "async-generator")
    return ir.Call(function, (iterable,))
