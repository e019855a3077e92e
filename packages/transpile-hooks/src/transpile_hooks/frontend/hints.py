"""The types that annotations and assignments suggest, by which plugins recognise their calls.

These are worked out on demand, so a build without plugins does not pay for them.
"""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterator
from typing import NamedTuple

from transpile_hooks import ir
from transpile_hooks.frontend.contents import (
    item_of,
    of_function,
    of_method,
    subscripted,
    substituted,
    unpacked,
)
from transpile_hooks.frontend.modules import SourceModule
from transpile_hooks.frontend.scopes import Binding, Definition, FunctionNode, Scope, statements
from transpile_hooks.frontend.statics import External, Resolver, Static, full_name
from transpile_hooks.linker.index import runtime_index
from transpile_hooks.plugin import CONSTRUCTOR

_DISPLAYS = {
    **dict.fromkeys([ast.List, ast.ListComp], "list"),
    **dict.fromkeys([ast.Set, ast.SetComp], "set"),
    **dict.fromkeys([ast.Dict, ast.DictComp], "dict"),
    ast.Tuple: "tuple",
    ast.JoinedStr: "str",
    ast.Compare: "bool",
}
_ALIASES = {
    f"typing.{name}": f"builtins.{name.lower()}" for name in ("List", "Dict", "Set", "Tuple")
}
_TRANSPARENT = ("typing.Optional", "typing.Final", "typing.ClassVar", "typing.Annotated")


class Member(NamedTuple):
    """A function, method, constructor or attribute, and what owns it."""

    owner: str
    name: str
    receiver: ast.expr | None = None
    definition: Definition | None = None
    scope: Scope | None = None
    """Where the names in `definition` are looked up."""
    owner_args: tuple[ir.Type, ...] = ()
    method_args: tuple[ir.Type, ...] = ()


class Hints:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self._classes: dict[str, tuple[Scope, ast.ClassDef]] = {}
        self._known: dict[ast.expr, ir.Type] = {}

    def of(self, scope: Scope, node: ast.expr) -> ir.Type:
        if node not in self._known:
            self._known[node] = ir.ANY
            self._known[node] = self._infer(scope, node)
        return self._known[node]

    def callee(self, scope: Scope, node: ast.expr) -> Member | None:
        type_args: tuple[ir.Type, ...] = ()
        if isinstance(node, ast.Subscript):
            static = self.resolver.resolve(scope, node.value)
            if not (isinstance(static, External) or _definition(static)):
                return None
            type_args, node = self._arguments(scope, node), node.value
        static = self.resolver.resolve(scope, node)
        if static and self._is_class(static):
            home = static.scope if isinstance(static, Binding) else None
            return Member(
                full_name(static), CONSTRUCTOR, None, _definition(static), home, type_args
            )
        member = self.member(scope, node)
        return member._replace(method_args=type_args) if member else None

    def member(self, scope: Scope, node: ast.expr) -> Member | None:
        if static := self.resolver.resolve(scope, node):
            owner, _, name = full_name(static).rpartition(".")
            home = static.scope if isinstance(static, Binding) else None
            return Member(owner, name, None, _definition(static), home)
        if not isinstance(node, ast.Attribute):
            return None
        holder = self.resolver.resolve(scope, node.value)
        is_static = holder is not None and self._is_class(holder)
        owner_type = (
            ir.Type(full_name(holder)) if holder and is_static else self.of(scope, node.value)
        )
        receiver = None if is_static else node.value
        for name in self._lineage(owner_type.name):
            if name not in self._classes:
                return Member(name, node.attr, receiver, owner_args=owner_type.args)
            home, cls = self._classes[name]
            if found := next(self._definitions(cls, node.attr), None):
                method = found[0] if isinstance(found[0], FunctionNode) else None
                return Member(name, node.attr, receiver, method, home, owner_type.args)
        return Member(owner_type.name, node.attr, receiver, owner_args=owner_type.args)

    def ancestors(self, scope: Scope, node: ast.ClassDef) -> list[str]:
        name = f"{scope.module.name}.{scope.qualify(node.name)}"
        self._classes[name] = scope, node
        return self._lineage(name)[1:]

    def _lineage(self, name: str) -> list[str]:
        found = [name]
        for each in found:
            if each in self._classes:
                scope, cls = self._classes[each]
                bases = [self._annotation(scope, base).name for base in cls.bases]
                found += [b for b in bases if b not in found and not b.startswith("typing.")]
        return found

    def _is_class(self, static: Static) -> bool:
        if isinstance(static, External):
            owner, _, name = static.full_name.rpartition(".")
            if owner == "builtins":
                return isinstance(getattr(builtins, name, None), type)
            return name[:1].isupper() and not name.isupper()
        definition = _definition(static)
        if isinstance(static, Binding) and isinstance(definition, ast.ClassDef):
            self._classes[full_name(static)] = static.scope, definition
            return True
        return False

    def _definitions(
        self, cls: ast.ClassDef, name: str
    ) -> Iterator[tuple[ast.stmt, FunctionNode | None]]:
        """The statements that give a class the attribute, each with the method that holds it."""
        for outer in cls.body:
            if isinstance(outer, FunctionNode):
                if outer.name == name:
                    yield outer, None
                for inner in statements(outer.body):
                    if any([getattr(target, "attr", "") == name for target in _targets(inner)]):
                        yield inner, outer
            elif any([getattr(target, "id", "") == name for target in _targets(outer)]):
                yield outer, None

    def _infer(self, scope: Scope, node: ast.expr) -> ir.Type:
        match node:
            case ast.Constant(value):
                return _builtin(type(value).__name__)
            case ast.List([first, *_]) | ast.Set([first, *_]):
                return ir.Type(f"builtins.{_DISPLAYS[type(node)]}", (self.of(scope, first),))
            case ast.Tuple(items) if not any([isinstance(i, ast.Starred) for i in items]):
                return _builtin("tuple", *[self.of(scope, item) for item in items])
            case ast.Dict([ast.expr() as key, *_], [first, *_]):
                return _builtin("dict", self.of(scope, key), self.of(scope, first))
            case ast.ListComp(ast.Call() as made) | ast.SetComp(ast.Call() as made):
                return _builtin(_DISPLAYS[type(node)], self._constructed(scope, made))
            case ast.DictComp(_, ast.Call() as made):
                return _builtin("dict", ir.ANY, self._constructed(scope, made))
            case ast.Name() | ast.Attribute() if static := self.resolver.resolve(scope, node):
                return self._variable(static) if isinstance(static, Binding) else ir.ANY
            case ast.Attribute():
                return self._attribute(scope, node)
            case ast.Call(function, args) if member := self.callee(scope, function):
                if member.owner == "builtins" or member.name == CONSTRUCTOR:
                    given = [self.of(scope, arg) for arg in args]
                    name = member.name if member.owner == "builtins" else member.owner
                    if found := of_function(name.removeprefix("builtins."), given):
                        return found
                owner = ir.Type(member.owner, member.owner_args)
                return of_method(owner, member.name) or self._bound(self._result(member), member)
            case ast.Subscript(owner, ast.Slice()):
                return self.of(scope, owner)
            case ast.Subscript(owner, key):
                place = key.value if isinstance(key, ast.Constant) else None
                return subscripted(self.of(scope, owner), place)
            case ast.BinOp(left, op, right):
                sides = {self.of(scope, left), self.of(scope, right)}
                if sides <= {ir.INT, ir.FLOAT}:
                    return ir.FLOAT if ir.FLOAT in sides or isinstance(op, ast.Div) else ir.INT
                return ir.STR if ir.STR in sides else sides.pop() if len(sides) == 1 else ir.ANY
            case ast.UnaryOp(ast.Not()):
                return ir.BOOL
            case ast.UnaryOp(_, inner) | ast.NamedExpr(_, inner) | ast.Await(inner):
                return self.of(scope, inner)
            case ast.IfExp(_, first, second) | ast.BoolOp(_, [first, second]):
                known = {self.of(scope, first), self.of(scope, second)} - {ir.NONE}
                return known.pop() if len(known) == 1 else ir.ANY
        return _builtin(_DISPLAYS[type(node)]) if type(node) in _DISPLAYS else ir.ANY

    def _constructed(self, scope: Scope, call: ast.Call) -> ir.Type:
        """Only a class's name is safe to read outside the comprehension that holds the call."""
        static = self.resolver.resolve(scope, call.func)
        return ir.Type(full_name(static)) if static and self._is_class(static) else ir.ANY

    def _bound(self, found: ir.Type, member: Member) -> ir.Type:
        """The type with the receiver's arguments in place of its class's type variables."""
        if member.owner not in self._classes or not member.owner_args:
            return found
        home, cls = self._classes[member.owner]
        bases = [self._annotation(home, base) for base in cls.bases]
        variables = next((base.args for base in bases if base.name == "typing.Generic"), ())
        return substituted(found, dict(zip(variables, member.owner_args, strict=False)))

    def _inside(self, home: Scope, function: FunctionNode) -> Scope:
        inner, args = home.child("function", function.name, function), function.args
        for arg in [*args.posonlyargs, *args.args, *args.kwonlyargs]:
            inner.declare(arg.arg, arg).annotation = arg.annotation
        inner.declare_body(function.body)
        return inner

    def _returned(self, home: Scope, function: FunctionNode) -> ir.Type:
        if function.returns:
            return self._annotation(home, function.returns)
        values = [s.value for s in statements(function.body) if isinstance(s, ast.Return)]
        calls = [value for value in values if isinstance(value, ast.Call)]
        if function.decorator_list or len(calls) < len(values):
            return ir.ANY
        inner = self._inside(home, function)
        known = {self._constructed(inner, call) for call in calls}
        return known.pop() if len(known) == 1 else ir.ANY

    def _result(self, member: Member) -> ir.Type:
        if member.name == CONSTRUCTOR:
            return ir.Type(member.owner, member.owner_args)
        if isinstance(member.definition, FunctionNode) and member.scope:
            return self._returned(member.scope, member.definition)
        owner = "py" if member.owner == "builtins" else member.owner.removeprefix("builtins.")
        declaration = runtime_index().declarations.get(f"${owner}${member.name}")
        returns = declaration.returns.replace("small", "int") if declaration else "any"
        return _builtin(returns) if hasattr(builtins, returns) and returns != "any" else ir.ANY

    def _variable(self, binding: Binding) -> ir.Type:
        scope = binding.scope
        if binding.annotation:
            return self._annotation(scope, binding.annotation)
        owner = scope.parent
        if (
            binding is scope.frame.first_parameter
            and owner
            and isinstance(owner.node, ast.ClassDef)
        ):
            decorators = [ast.unparse(each) for each in getattr(scope.node, "decorator_list", ())]
            if owner.parent and not {"staticmethod", "classmethod"}.intersection(decorators):
                name = f"{scope.module.name}.{owner.qualname}"
                self._classes[name] = owner.parent, owner.node
                return ir.Type(name)
        known = {self._assigned(scope, site, binding.variable.name) for site in binding.sites} - {
            ir.NONE
        }
        return known.pop() if len(known) == 1 else ir.ANY

    def _assigned(self, scope: Scope, site: ast.AST, name: str) -> ir.Type:
        match site:
            case ast.AnnAssign(annotation=annotation):
                return self._annotation(scope, annotation)
            case ast.Assign([ast.Name() | ast.Attribute()], value):
                return self.of(scope, value)
            case ast.Assign([target], value):
                return unpacked(target, self.of(scope, value), name)
            case ast.AugAssign():
                return ir.NONE
            case ast.For(target, iterable) | ast.comprehension(target, iterable):
                return unpacked(target, item_of(self.of(scope, iterable)), name)
            case ast.With([item]):
                return self.of(scope, item.context_expr)
        return ir.ANY

    def _attribute(self, scope: Scope, node: ast.Attribute) -> ir.Type:
        member = self.member(scope, node)
        if member is None or member.owner not in self._classes:
            return ir.ANY
        home, cls = self._classes[member.owner]
        for statement, method in self._definitions(cls, node.attr):
            if isinstance(statement, FunctionNode):
                is_property = any(["property" in ast.unparse(d) for d in statement.decorator_list])
                return self._annotation(home, statement.returns) if is_property else ir.ANY
            inner = self._inside(home, method) if method else home
            if (found := self._assigned(inner, statement, node.attr)) not in (ir.NONE, ir.ANY):
                return self._bound(found, member)
        return ir.ANY

    def _annotation(self, scope: Scope, node: ast.expr | None) -> ir.Type:
        match node:
            case ast.Constant(None):
                return ir.NONE
            case ast.Constant(str(text)):
                try:
                    return self._annotation(scope, ast.parse(text, mode="eval").body)
                except SyntaxError:
                    return ir.ANY
            case ast.BinOp(left, ast.BitOr(), right):
                known = {self._annotation(scope, left), self._annotation(scope, right)} - {ir.NONE}
                return known.pop() if len(known) == 1 else ir.ANY
            case ast.Subscript(generic):
                name, args = self._annotation(scope, generic).name, self._arguments(scope, node)
                return args[0] if name in _TRANSPARENT else ir.Type(name, args)
            case ast.Name() | ast.Attribute() if static := self.resolver.resolve(scope, node):
                self._is_class(static)
                if not isinstance(static, SourceModule):
                    return ir.Type(_ALIASES.get(full_name(static), full_name(static)))
        return ir.ANY

    def _arguments(self, scope: Scope, node: ast.Subscript) -> tuple[ir.Type, ...]:
        items = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        return tuple([self._annotation(scope, item) for item in items])


def _definition(static: Static | None) -> Definition | None:
    site = static.only_site if isinstance(static, Binding) else None
    return site if isinstance(site, Definition) else None


def _targets(statement: ast.stmt) -> list[ast.expr]:
    if isinstance(statement, ast.AnnAssign):
        return [statement.target]
    return statement.targets if isinstance(statement, ast.Assign) else []


def _builtin(name: str, *args: ir.Type) -> ir.Type:
    return ir.Type(f"builtins.{name}", args)
