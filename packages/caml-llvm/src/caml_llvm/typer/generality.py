"""Which expressions may be generalised, and checking that one is as polymorphic as declared."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from caml_llvm.typer import tree
from caml_llvm.typer.copying import detach, instance, open_poly
from caml_llvm.typer.definitions import value_decl
from caml_llvm.typer.errors import error
from caml_llvm.typer.expand import expand_head
from caml_llvm.typer.levels import generalize, restrict
from caml_llvm.typer.state import state
from caml_llvm.typer.types import Object, Type, Var, free_variables, reachable, resolve
from compilerkit_core.diagnostics import Label
from compilerkit_core.source import Span

_ATOMS = {
    tree.Variable,
    tree.Constant,
    tree.Format,
    tree.Function,
    tree.Unreachable,
    tree.ExtensionSlot,
    tree.GetVariable,
}
_RAISES = {"%raise", "%reraise", "%raise_notrace"}


def is_value(expr: tree.Expr | None) -> bool:
    """Whether evaluating `expr` certainly leaves no new mutable state in its result."""
    if expr is None or type(expr) in _ATOMS:
        return True
    match expr:
        case tree.Apply(_, callee, args):
            # The last is missing only where optional parameters were dropped from a function.
            return (args[0] is None or args[-1] is None or _raises(expr)) and _all([callee, *args])
        case tree.Tuple(_, parts) | tree.Construct(_, _, parts):
            return _all(parts)
        case tree.Let(_, _, bindings, body):
            return _all([*[binding.expr for binding in bindings], body])
        case tree.Match(_, scrutinee, cases, _, (), ()):
            return _all([scrutinee, *[part for case in cases for part in (case.guard, case.body)]])
        case tree.Record(_, fields, base):
            return is_value(base) and all(
                [
                    value is None or (not field.mutable and is_value(value))
                    for field, value in fields
                ]
            )
        case tree.Variant(_, _, inner) | tree.GetField(_, inner) | tree.Lazy(_, inner):
            return is_value(inner)
        case tree.Sequence(_, _, last):
            return is_value(last)
        case tree.If(_, _, then, otherwise):
            return is_value(then) and is_value(otherwise)
        case tree.Array(_, items):
            return not items
        case tree.Assert(_, condition):
            return is_value(condition)
        case tree.LetItem(_, item, body):
            return _is_value_item(item) and is_value(body)
        case tree.Pack(_, module):
            return _is_value_module(module)
        case tree.Object(_, body):
            return all([_is_value_field(field) for field in body.fields])
    return False


def _all(exprs: Iterable[tree.Expr | None]) -> bool:
    for expr in exprs:  # noqa: SIM110 - a generator would recurse on the C stack
        if not is_value(expr):
            return False
    return True


def _raises(call: tree.Apply) -> bool:
    primitive = isinstance(call.callee, tree.Variable) and value_decl(call.callee.path).primitive
    return bool(primitive and primitive.names[0] in _RAISES)


def _is_value_field(field: tree.ClassField) -> bool:
    if isinstance(field, tree.InstanceVariable):
        return not field.mutable and is_value(field.value)
    return not isinstance(field, tree.Inherit)


def _is_value_module(module: tree.ModuleExpr) -> bool:
    match module:
        case tree.ModuleConstraint(_, body):
            return _is_value_module(body)
        case tree.Unpack(_, expr):
            return is_value(expr)
        case tree.Structure(_, items):
            return all([_is_value_item(item) for item in items])
    return not isinstance(module, tree.ModuleApply)


def _is_value_item(item: tree.Item) -> bool:
    match item:
        case tree.Values(_, bindings):
            return _all([binding.expr for binding in bindings])
        case tree.Module(_, module) | tree.Include(module):
            return _is_value_module(module)
        case tree.RecursiveModules(modules):
            return all([_is_value_item(module) for module in modules])
        case tree.Extension(_, _, rebinds):
            return rebinds is not None
    return not isinstance(item, tree.Classes)


def generalize_result(expr: tree.Expr, type: Type) -> None:
    """Generalise the type of `expr`, which was checked one level deeper."""
    if not is_value(expr):
        restrict(type)
    generalize(type)


def check_polymorphic(
    poly: Type, check: Callable[[Type], tree.Expr], *, is_method: bool = False
) -> tree.Expr:
    """Check an expression against `'a. body`: `'a` must stay a variable of its own."""
    outer = state.enter()
    opened = Opened(poly)
    checked = check(opened.body)
    state.level = outer
    # A method runs anew at each call, so it need not be a value.
    if not is_method and not is_value(checked):
        restrict(opened.body)
    opened.generalize(checked.span)
    return checked


class Opened:
    """A polymorphic type's `body`, over variables of the current level."""

    def __init__(self, poly: Type) -> None:
        self.poly = poly
        self.free = free_variables(poly)
        self.vars, body = open_poly(poly, fixed=True, named=True)
        self.body = instance(detach(body))
        rows = [node for node in reachable(body) if isinstance(node, Object) and node.is_flexible]
        self.objects = [(row, set(row.methods)) for row in rows]

    def generalize(self, span: Span, *secondary: Label) -> None:
        """One level further out, each variable must still be one of its own."""
        generalize(self.body)
        outside: list[Type] = [*self.free]
        for row, names in self.objects:
            if isinstance(grown := expand_head(row), Object):
                outside += [type for name, type in grown.methods.items() if name not in names]
        found = {resolve(var) for var in self.vars}.difference(free_variables(*outside))
        if len([v for v in found if isinstance(v, Var) and v.level > state.level]) < len(self.vars):
            message = f"this has type `{self.body}`, which is less general than `{self.poly}`"
            raise error("less-general", message, span, secondary=secondary)
