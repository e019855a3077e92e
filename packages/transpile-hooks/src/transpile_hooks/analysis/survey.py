"""One walk over the program, which records how each variable is used and what else is there."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from compilerkit_core.nodes import Node, children
from transpile_hooks import ir
from transpile_hooks.analysis.loops import loop_parts

# Their operators take no number but the int of `*`, so they do not count as overloads.
_CONTAINERS = re.compile(r"collections[\w.]*:(Counter|deque)")
_VIEWS = ("keys", "items")
_CONSUMERS = {
    f"$py${name}"
    for name in ("sorted", "list", "tuple", "set", "min", "max", "dict", "enumerate", "len")
}


class ItemOf(NamedTuple):
    """Any item of an iterable."""

    iterable: ir.Expr


class CountFrom(NamedTuple):
    """The counter of an `enumerate`."""

    start: ir.Expr


Source = ir.Expr | ItemOf | CountFrom | None
"""What is stored in a variable. None stands for anything."""


@dataclass(eq=False, slots=True)
class Usage:
    stores: list[Source] = field(default_factory=list)
    calls: list[ir.Call] = field(default_factory=list)
    reads: int = 0
    is_assigned: bool = False
    is_volatile: bool = False
    """Whether a part of an expression can change it, directly or through a call."""


class _Usages(dict[ir.Variable, Usage]):
    def __missing__(self, variable: ir.Variable) -> Usage:
        usage = self[variable] = Usage()
        return usage


class Survey:
    def __init__(self, program: ir.Program) -> None:
        self.usage = _Usages()
        self.functions: list[ir.Function] = []
        self.returns: dict[int, list[Source]] = {}
        self.foreign: list[ir.Foreign] = []
        self.templates: set[str] = set()
        self.attributes: set[str] = set()
        self.defined_names: set[str] = set()
        """The names that a class may have been given, by any means."""
        self.computed_attributes: set[str] = set()
        """Names that may be properties, so that reading one twice could be noticed."""
        self.powers: list[ir.Binary] = []
        """The powers whose results live on: those of negative numbers may be complex."""
        self.mentions_complex = False
        self.mentions_float = False
        self.reaches_javascript = False
        self.field_stores: list[tuple[str, ir.Expr]] = []
        self.module_members: set[str] = set()
        self.loose_views = 0
        """How many results of `keys()` and `items()` are more than iterated over."""
        self._homes: dict[ir.Variable, ir.Function] = {}
        self._inline: set[ir.Variable] = set()
        self._function: ir.Function | None = None
        self._in_expression = self._in_library = False
        self._rules: dict[type, Callable[[Any], None]] = {
            kind: getattr(self, f"_{kind.__name__}")
            for kind in vars(ir).values()
            if isinstance(kind, type) and hasattr(self, f"_{kind.__name__}")
        }
        self._inside(program)

    def _all(self, nodes: Sequence[Node | None]) -> None:
        for node in nodes:
            if node is not None:
                self._rules.get(type(node), self._inside)(node)

    def _inside(self, node: Node) -> None:
        self._all(children(node))

    def _Name(self, node: ir.Name) -> None:
        self.usage[node.variable].reads += 1

    def _Const(self, node: ir.Const) -> None:
        if isinstance(node.value, str):
            self.defined_names.add(node.value)
        self.mentions_complex |= isinstance(node.value, complex)
        self.mentions_float |= isinstance(node.value, float)

    def _Runtime(self, node: ir.Runtime) -> None:
        # The library only tests for the type.
        self.mentions_complex |= node.name in ("$complex", "$builtin$pow") and not self._in_library

    def _Module(self, node: ir.Module) -> None:
        self._in_library = node.is_library
        self._all(node.body)

    def _RuntimeCall(self, node: ir.RuntimeCall) -> None:
        if node.name == "$moduleObject" and isinstance(node.args[0], ir.JsObject):
            self.module_members.update([name for name, _ in node.args[0].fields])
        if node.name in _CONSUMERS and node.args:
            first = node.args[0]
            is_variadic = node.name in ("$py$min", "$py$max", "$py$dict")
            self._iterated(getattr(first, "items", ()) if is_variadic else [first])
        is_plain_power = node.name == "$py$pow" and len(node.args) == 2
        self.mentions_complex |= is_plain_power or node.name == "$py$complex"
        match node:
            case ir.RuntimeCall("$py$isinstance", [value, classes]):
                options = classes.items if isinstance(classes, ir.Collection) else [classes]
                self._all([value, *[each for each in options if type(each) is not ir.Runtime]])
            case ir.RuntimeCall(
                "$class", [ir.Const(str(name)), bases, ir.JsObject(members), *rest]
            ) if _CONTAINERS.fullmatch(name):
                self._all([bases, *[member for _, member in members], *rest])
            case ir.RuntimeCall("$py$int" | "$toFloat", [ir.Binary("**", base, exponent)]):
                self._all([base, exponent])
            case _:
                self._all(node.args)

    def _Binary(self, node: ir.Binary) -> None:
        if node.op == "**":
            self.powers.append(node)
        self._all([node.left, node.right])

    def _Attribute(self, node: ir.Attribute) -> None:
        self.attributes.add(node.name)
        self.loose_views += node.name in _VIEWS
        self._all([node.owner])

    def _Call(self, node: ir.Call) -> None:
        if isinstance(node.callee, ir.Name):
            self.usage[node.callee.variable].calls.append(node)
        self.defined_names.update([keyword.name for keyword in node.keywords if keyword.name])
        self._all([node.callee, *node.args, *[keyword.value for keyword in node.keywords]])

    def _JsObject(self, node: ir.JsObject) -> None:
        self.defined_names.update([name for name, _ in node.fields])
        self._inside(node)

    def _Emit(self, node: ir.Emit) -> None:
        self.templates.add(node.template)
        self.reaches_javascript |= not node.boxed
        self._all(node.args)

    def _Foreign(self, node: ir.Foreign) -> None:
        self.foreign.append(node)

    def _Function(self, node: ir.Function) -> None:
        self.functions.append(node)
        self.returns.setdefault(id(node), [])
        self._all([parameter.default for parameter in node.parameters])
        own = [*node.variables, *[parameter.variable for parameter in node.parameters]]
        self._homes |= dict.fromkeys(own, node)
        around = self._function, self._in_expression
        self._function, self._in_expression = node, False
        self._all(node.body)
        self._function, self._in_expression = around

    def _Block(self, node: ir.Block | ir.Generator) -> None:
        was_inside, self._in_expression = self._in_expression, True
        self._inline.update(node.variables)
        self._inside(node)
        self._in_expression = was_inside

    def _Generator(self, node: ir.Generator) -> None:
        self._iterated([node.iterable])
        self._Block(node)

    def _iterated(self, values: Sequence[ir.Expr | None]) -> None:
        for value in values:
            if isinstance(value, ir.Call) and isinstance(value.callee, ir.Attribute):
                self.loose_views -= value.callee.name in _VIEWS

    def _Return(self, node: ir.Return) -> None:
        self.returns.setdefault(id(self._function), []).append(node.value)
        self._all([node.value])

    def _Try(self, node: ir.Try) -> None:
        self.usage[node.caught].stores.append(None)
        self._inside(node)

    def _Delete(self, node: ir.Delete) -> None:
        if isinstance(node.target, ir.Name):
            self.usage[node.target.variable].is_assigned = True
        else:
            self._inside(node)

    def _Assign(self, node: ir.Assign) -> None:
        self._store(node.target, node.value)
        self._all([node.value])

    def _For(self, node: ir.For) -> None:
        self._iterated([node.iterable])
        self._store_items(node.target, node.iterable)
        self._all([node.iterable, *node.body])

    def _store(self, target: ir.Expr, source: Source) -> None:
        if isinstance(target, ir.Name):
            variable, usage = target.variable, self.usage[target.variable]
            usage.stores.append(source)
            usage.is_assigned = True
            is_far = self._homes.get(variable) is not self._function or self._in_expression
            usage.is_volatile |= is_far and variable not in self._inline
            if variable.may_hide and isinstance(source, ir.Call) and _may_compute(source):
                self.computed_attributes.add(variable.name)
        elif isinstance(target, ir.Unpack):
            for part in target.targets:
                self._store(part.value if isinstance(part, ir.Star) else part, None)
        else:
            if isinstance(target, ir.Attribute):
                self.defined_names.add(target.name)
                if isinstance(source, ir.Expr):
                    self.field_stores.append((target.name, source))
            self._all([target])

    def _store_items(self, target: ir.Expr, iterable: ir.Expr) -> None:
        match loop_parts(target, iterable):
            case "enumerate", [counter, item], [inner, start]:
                self._store(counter, CountFrom(start))
                self._store_items(item, inner)
            case "zip", targets, iterables:
                for item, inner in zip(targets, iterables, strict=True):
                    self._store_items(item, inner)
            case _:
                self._store(target, ItemOf(iterable))


def _may_compute(member: ir.Call) -> bool:
    decorates = bool(member.args) and isinstance(member.args[0], ir.Function)
    return not decorates or "property" in repr(member.callee)


def always_leaves(body: ir.Body) -> bool:
    """Whether control surely does not run off the end of the statements."""
    match body[-1:]:
        case [ir.Return() | ir.Throw()]:
            return True
        case [ir.If(_, first, second) | ir.Try(first, _, second)]:
            return always_leaves(first) and always_leaves(second)
        case [ir.Finally(inner)]:
            return always_leaves(inner)
        case [ir.While(ir.Const(value), inner)]:
            return bool(value) and not _breaks(inner)
    return False


def _breaks(nodes: Sequence[Node]) -> bool:
    inner = [node for node in nodes if isinstance(node, ir.Stmt)]
    return any([isinstance(node, ir.Break) or _breaks(children(node)) for node in inner])
