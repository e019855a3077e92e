"""Which right-hand sides `let rec` allows: none may look at a value that is not built yet.

Reynaud, Scherer and Yallop, "A practical mode system for recursive definitions", 2021.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum

from caml_llvm.typer import predefined, tree
from caml_llvm.typer.definitions import value_decl
from caml_llvm.typer.errors import error
from caml_llvm.typer.expand import expand_private
from caml_llvm.typer.paths import Path, roots
from caml_llvm.typer.types import Con, Var
from compilerkit_core.nodes import Node, children, walk


class Use(IntEnum):
    """How much an expression needs of a name: from nothing to its contents."""

    NONE = 0
    DELAYED = 1
    STORED = 2
    RETURNED = 3
    READ = 4

    def then(self, inner: Use) -> Use:
        if Use.NONE in (self, inner):
            return Use.NONE
        if self is Use.RETURNED or (self is Use.STORED and inner is not Use.RETURNED):
            return inner
        return self


def check_recursion(bindings: Sequence[tree.Binding]) -> None:
    names = [each.pattern.ident for each in bindings if isinstance(each.pattern, tree.PVar)]
    for binding in bindings:
        if isinstance(binding.expr, tree.Function):
            continue
        uses = Uses()
        uses.visit(binding.expr, Use.RETURNED)
        allowed = Use.STORED if has_known_size(binding.expr, {}) else Use.NONE
        for name in names:
            if uses.found.get(name, Use.NONE) > allowed:
                raise error(
                    "bad-recursion",
                    f"this needs `{name}` before `let rec` has finished defining it",
                    binding.expr.span,
                    note="a recursive value must be a function, or data that merely holds the name",
                )


def check_class_recursion(classes: Sequence[tree.Class]) -> None:
    """The `let`s that open a class run at once, before any class of its group exists."""
    for each in classes:
        uses, expr, lets = Uses(), each.expr, []
        while isinstance(expr, tree.ClassLet | tree.ClassConstraint):
            if isinstance(expr, tree.ClassLet):
                lets.append(tree.Values(expr.recursive, expr.bindings))
            expr = expr.body
        for let in reversed(lets):
            uses.item(let, Use.RETURNED)
        if any([uses.found.get(other.ident, Use.NONE) > Use.STORED for other in classes]):
            message = "this makes an object of a class that is not defined yet"
            raise error("bad-recursion", message, each.expr.span)


def has_known_size(expr: Node, sized: dict[Path, bool]) -> bool:
    """Whether the result can be allocated before it is computed."""
    match expr:
        case tree.Let(_, _, bindings, body):
            for each in bindings:
                if isinstance(each.pattern, tree.PVar):
                    sized[each.pattern.ident] = has_known_size(each.expr, sized)
            return has_known_size(body, sized)
        case tree.Variable(_, path) | tree.ModulePath(_, path):
            return sized.get(path, False)
        case tree.LetItem(_, item, body):
            if isinstance(item, tree.Module):
                sized[item.ident] = has_known_size(item.expr, sized)
            return has_known_size(body, sized)
        case tree.Sequence(_, _, inner) | tree.Pack(_, inner) | tree.ModuleConstraint(_, inner):
            return has_known_size(inner, sized)
        case tree.Construct(_, constructor, args) if constructor.unboxed:
            return has_known_size(args[0], sized)
        case tree.Record(_, ((field, value),)) if field.layout == "unboxed" and value is not None:
            return has_known_size(value, sized)
        case tree.Lazy(_, body):
            return not _is_ready(body) or has_known_size(body, sized)
        case tree.Apply(_, _, args):
            return _makes_ref(expr) or any([arg is None for arg in args])
    return not isinstance(expr, _COMPUTED)


_COMPUTED = (
    tree.Match,
    tree.Try,
    tree.If,
    tree.GetField,
    tree.Assert,
    tree.Send,
    tree.SendSuper,
    tree.New,
    tree.GetVariable,
    tree.Object,
    tree.Override,
    tree.ModuleApply,
    tree.Unpack,
)


def _is_ready(lazy_body: tree.Expr) -> bool:
    return isinstance(lazy_body, tree.Variable | tree.Constant | tree.Function)


def _makes_ref(call: tree.Apply) -> bool:
    primitive = isinstance(call.callee, tree.Variable) and value_decl(call.callee.path).primitive
    return bool(primitive and primitive.names[0] == "%makemutable")


class Uses:
    def __init__(self) -> None:
        self.found: dict[Path, Use] = {}

    def note(self, path: Path, use: Use) -> None:
        for root in roots(path):
            self.found[root] = max(self.found.get(root, Use.NONE), use.then(_access(path)))

    def each(self, nodes: Sequence[Node | None], use: Use) -> None:
        for node in nodes:
            if node is not None:
                self.visit(node, use)

    def visit(self, node: Node, use: Use) -> None:
        stored, read = use.then(Use.STORED), use.then(Use.READ)
        match node:
            case tree.Variable(_, path) | tree.ModulePath(_, path) | tree.ClassPath(_, path):
                self.note(path, use)
            case tree.New(_, path):
                self.note(path, read)
            case tree.Function() | tree.Functor() | tree.ClassFunction():
                self.each(children(node), use.then(Use.DELAYED))
            case tree.Lazy(_, body):
                self.visit(body, use if _is_ready(body) else use.then(Use.DELAYED))
            case tree.Apply(_, _, args):
                waits = _makes_ref(node) or args[0] is None
                self.each(children(node), stored if waits else read)
            case tree.Construct(_, constructor, args):
                if constructor.extension is not None:
                    self.note(constructor.extension, read)
                self.each(args, use if constructor.unboxed else stored)
            case tree.Record(_, fields, base):
                layout = {"floats": read, "unboxed": use}.get(fields[0][0].layout, stored)
                self.each([value for _, value in fields], layout)
                self.each([base], read)
            case tree.Array(_, items):
                element = expand_private(items[0].type) if items else None
                is_float = isinstance(element, Con) and element.path is predefined.FLOAT
                self.each(items, read if is_float or isinstance(element, Var) else stored)
            case tree.Tuple() | tree.Variant():
                self.each(children(node), stored)
            case tree.Sequence(_, first, second):
                self.visit(first, stored)
                self.visit(second, use)
            case tree.If(_, condition, then, otherwise):
                self.visit(condition, read)
                self.each([then, otherwise], use)
            case tree.While() | tree.For():
                self.each(children(node)[:-1], read)
                self.visit(node.body, stored)
            case tree.Case(_, guard, body):
                self.each([guard], read)
                self.visit(body, use)
            case tree.Match(_, scrutinee, cases):
                self.each(children(node)[1:], use)
                self.visit(scrutinee, max([self.need(case.pattern, use) for case in cases]))
            case tree.Let(_, _, _, body) | tree.ClassLet(_, _, _, body):
                self.visit(body, use)
                self.item(tree.Values(node.recursive, node.bindings), use)
            case tree.LetItem(_, item, body):
                self.visit(body, use)
                self.item(item, use)
            case tree.Structure(_, items):
                for item in reversed(items):
                    self.item(item, use)
            case tree.Try() | tree.Pack() | tree.Unpack() | tree.EffectCase():
                self.each(children(node), use)
            case tree.ModuleConstraint(_, body) if not isinstance(body, tree.ModulePath):
                self.visit(body, use)
            case _:
                self.each(children(node), read)

    def need(self, pattern: tree.Pattern, use: Use) -> Use:
        """How the value that a pattern matches is used, given the uses of its variables."""
        parts = list(walk(pattern))
        if not all([isinstance(p, tree.PAny | tree.PVar | tree.PAlias | tree.POr) for p in parts]):
            return use.then(Use.READ)
        names = [part.ident for part in parts if isinstance(part, tree.PVar | tree.PAlias)]
        return max([use.then(Use.STORED), *[self.found.get(name, Use.NONE) for name in names]])

    def item(self, item: tree.Item, use: Use) -> None:
        if isinstance(item, tree.Values):
            done = None
            while (needs := [self.need(each.pattern, use) for each in item.bindings]) != done:
                for binding, need in zip(item.bindings, needs, strict=True):
                    self.visit(binding.expr, need)
                done = needs
        elif isinstance(item, tree.Module):
            self.visit(item.expr, max(use.then(Use.STORED), self.found.get(item.ident, Use.NONE)))
        elif isinstance(item, tree.Evaluate):
            self.visit(item.expr, use.then(Use.STORED))
        else:
            self.visit(item, use)


def _access(path: Path) -> Use:
    return Use.RETURNED if roots(path) == [path] else Use.READ
