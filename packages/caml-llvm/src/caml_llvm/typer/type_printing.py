"""Types as OCaml writes them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from caml_llvm.typer import predefined
from caml_llvm.typer.definitions import type_decl
from caml_llvm.typer.layout import SPACE, Box, Break, Doc, joined, render
from caml_llvm.typer.paths import Applied, Dot, Kind, Path, UnitIdent, roots
from caml_llvm.typer.rows import is_exact
from caml_llvm.typer.types import (
    GENERIC,
    Arrow,
    Con,
    Object,
    Package,
    Poly,
    Row,
    Tag,
    Tuple,
    Type,
    Univar,
    Var,
    Variant,
    reachable,
    resolve,
)

# How tightly a context binds: anything, an arrow's result, its parameter, a tuple's item.
ANY, RESULT, PARAMETER, ATOM = range(4)

_NODES_IN_A_MESSAGE = 300

InScope = Mapping[tuple[Kind, str], Sequence[Path]]
"""What each name has been defined as, latest first."""


def show_type(type: Type) -> str:
    return TypePrinter(type).show(type)


def show_path(path: Path, in_scope: InScope) -> str:
    """`Stdlib.` is left out where that changes nothing, and a hidden `t` is written `t/2`."""
    if isinstance(path, Applied):
        return f"{show_path(path.functor, in_scope)}({show_path(path.argument, in_scope)})"
    meanings = in_scope.get((path.kind, path.name), ())
    if isinstance(path, Dot):
        parent = show_path(path.parent, in_scope)
        return path.name if parent == "Stdlib" and not meanings else f"{parent}.{path.name}"
    if isinstance(path, UnitIdent) and path.in_library and meanings:
        return f"Stdlib.{path.name}"
    if path in predefined.TYPES.values():
        meanings = (*meanings, path)
    hiding = meanings.index(path) if path in meanings else 0
    return f"{path.name}/{hiding + 1}" if hiding else path.name


def _namesakes(nodes: Sequence[Type]) -> InScope:
    """For a message, which has no scope: the latest definition of a name is taken to be in it."""
    found: dict[tuple[Kind, str], list[Path]] = {}
    starts = {root: None for node in nodes if isinstance(node, Con) for root in roots(node.path)}
    for root in sorted(starts, key=lambda path: -path.scope):
        if not isinstance(root, UnitIdent):
            found.setdefault((root.kind, root.name), []).append(root)
    return found


class TypePrinter:
    """Prints types that share their variables' names.

    With a table of `weak` names, variables that are not generic print as `'_weak1`.
    Once `budget` nodes are printed, the rest show as `...`.
    """

    def __init__(
        self,
        *types: Type,
        weak: dict[Type, str] | None = None,
        in_scope: InScope | None = None,
        budget: int = _NODES_IN_A_MESSAGE,
    ) -> None:
        self.weak = weak
        nodes = reachable(*types)
        self.in_scope = _namesakes(nodes) if in_scope is None else in_scope
        self.budget = self.allowance = budget
        self.names: dict[Type, str] = {}
        self.taken = {n.name for n in nodes if isinstance(n, Var | Univar) and n.name}
        self.counter = 0
        self.aliased: set[Type] = set()
        self.defined: set[Type] = set()
        self.visits: dict[Type, int] = {}
        self.nameless: set[Type] = set()

    def show(self, type: Type) -> str:
        self.budget, self.visits = self.allowance, {}
        self.aliased, self.defined = set(), set()
        self.mark(type)
        return render(Box(0, self.doc(type)), wrap=False)

    def mark(self, node: Type, above: set[Type] | None = None) -> None:
        """Find the nodes that need `as 'a`: those on a cycle, and open rows met twice."""
        node = resolve(node)
        above = set() if above is None else above
        if node in above or (node in self.visits and isinstance(node, Row) and _is_open(node)):
            self.aliased.add(node)
        elif self.visits.get(node, 0) < 2:
            self.visits[node] = self.visits.get(node, 0) + 1
            above.add(node)
            for part in _shown_parts(node):
                self.mark(part, above)
            above.remove(node)

    def name(self, node: Type) -> str:
        if node not in self.names:
            self.names[node] = self.new_name(node)
        return self.names[node]

    def is_weak(self, node: Type) -> bool:
        variable = isinstance(node, Var) or (isinstance(node, Row) and node.has_variable)
        return self.weak is not None and variable and node.level != GENERIC

    def new_name(self, node: Type) -> str:
        var = (
            resolve(node.rest)
            if isinstance(node, Row) and node.rest and node.has_variable
            else node
        )
        given = var.name if isinstance(var, Var | Univar) and var.name != "_" else None
        if self.weak is not None and self.is_weak(node):
            return self.weak.setdefault(node, f"'_{given or f'weak{len(self.weak) + 1}'}")
        if given is not None:
            name, suffix = given, 0
            while f"'{name}" in self.names.values():
                name, suffix = f"{given}{suffix}", suffix + 1
            return f"'{' ' * (name[1:2] == chr(39))}{name}"
        while True:
            round, letter = divmod(self.counter, 26)
            self.counter += 1
            if (name := chr(97 + letter) + (str(round) if round else "")) not in self.taken:
                return f"'{name}"

    def path(self, path: Path) -> str:
        return show_path(path, self.in_scope)

    def doc(self, node: Type, context: int = ANY) -> Doc:
        node = resolve(node)
        self.budget -= 1
        if self.budget < 0:
            return "..."
        if isinstance(node, Var | Univar) or node in self.defined:
            return self.name(node)
        if node in self.aliased or self.is_weak(node):
            self.defined.add(node)
            name = self.name(node)
            return _within(context, ANY, Box(0, self.structure(node, ANY), SPACE, "as ", name))
        return self.structure(node, context)

    def structure(self, node: Type, context: int) -> Doc:
        if isinstance(node, Con):
            return self.applied(node.args, self.path(node.path))
        if isinstance(node, Arrow):
            param = self.parameter(node.label, node.param)
            return _within(
                context, RESULT, Box(0, param, " ->", SPACE, self.doc(node.result, RESULT))
            )
        if isinstance(node, Tuple):
            return _within(context, PARAMETER, Box(0, self.product(node.items)))
        if isinstance(node, Row):
            rest = node.rest and resolve(node.rest)
            if (
                isinstance(rest, Con)
                and type_decl(rest.path).private_row
                and node not in self.nameless
            ):
                return self.structure(rest, context)
            return self.object(node) if isinstance(node, Object) else self.variant(node)
        if isinstance(node, Poly):
            return _within(context, ANY, self.poly(node))
        assert isinstance(node, Package)
        pairs = enumerate(zip(node.names, node.args, strict=True))
        constraints: list[Doc] = [
            [f" {'and' if index else 'with'} type {name} = ", self.doc(arg)]
            for index, (name, arg) in pairs
        ]
        return Box(1, "(module ", self.path(node.path), constraints, ")")

    def poly(self, node: Poly, *, quantified: bool = True) -> Doc:
        vars = [resolve(var) for var in node.vars]
        rows = {n.rest and resolve(n.rest): n for n in reachable(node.body) if isinstance(n, Row)}
        bound = [rows.get(var, var) for var in vars]
        names: list[Doc] = []
        for var, row in zip(vars, bound, strict=True):
            if row is var or quantified:
                self.names[var] = self.name(row)
                names.append(self.names[var])
            if row is not var and quantified:
                self.aliased.add(row)
        body = self.doc(node.body)
        for each in vars + bound:
            self.names.pop(each, None)
            self.defined.discard(each)
        return Box(2, joined(names, SPACE), ".", SPACE, body, style="fill") if quantified else body

    def parameter(self, label: str, type: Type) -> Doc:
        option = resolve(type)
        if label[:1] == "?" and isinstance(option, Con) and option.path is predefined.OPTION:
            type = option.args[0]
        return [f"{label}:" if label else "", self.doc(type, PARAMETER)]

    def product(self, items: Sequence[Type]) -> Doc:
        return joined([self.doc(item, ATOM) for item in items], " *", SPACE)

    def applied(self, args: Sequence[Type], name: str) -> Doc:
        if len(args) > 1:
            listed = joined([self.doc(arg) for arg in args], ",", SPACE)
            return Box(0, Box(1, "(", listed, ")"), SPACE, name)
        return Box(0, [self.doc(args[0], ATOM), SPACE] if args else [], name)

    def object(self, node: Object) -> Doc:
        if node.name is not None:
            return self.applied(node.name.args, "#" * bool(node.rest) + self.path(node.name.path))
        parts: list[Doc] = [
            [f"{name} : ", self.doc(node.methods[name])] for name in sorted(node.methods)
        ]
        return Box(2, "< ", joined(parts + [".."] * bool(node.rest), ";", SPACE), " >")

    def variant(self, node: Type) -> Doc:
        assert isinstance(node, Variant)
        exact = is_exact(node.tags, node.closed)
        if node.name is not None and _keeps_name(node):
            listed = self.applied(node.name.args, self.path(node.name.path))
            if exact:
                return listed
        else:
            tags = [self.tag(name, node.tags[name]) for name in sorted(node.tags)]
            listed = joined(tags, Break(1, -2), "| ")
        required: list[Doc] = [f"`{name}" for name in sorted(node.tags) if node.tags[name].present]
        bound: list[Doc] = []
        if node.closed and not exact and required:
            bound = [Break(1, -2), "> ", Box(0, joined(required, SPACE), style="fill")]
        opening = "[ " if exact else "[< " if node.closed else "[> "
        inner = Box(0, Box(0, listed, style="all-or-none"), bound, style="all-or-none")
        return Box(0, opening, inner, SPACE, "]", style="fill")

    def tag(self, name: str, tag: Tag) -> Doc:
        if not tag.args:
            return Box(2, f"`{name}")
        shown = {render(Box(0, doc := self.doc(arg)), wrap=False): doc for arg in tag.args}
        lead: list[Doc] = ["&", SPACE] if tag.constant else []
        args = joined(shown.values(), " &", SPACE)
        return Box(2, f"`{name} of", SPACE, lead, args, style="all-or-none")


def _within(context: int, loosest: int, doc: Doc) -> Doc:
    return doc if context <= loosest else Box(1, "(", doc, ")")


def _is_open(row: Row) -> bool:
    return row.rest is not None and not isinstance(resolve(row.rest), Con)


def _keeps_name(row: Variant) -> bool:
    return all([len(tag.args) + tag.constant == 1 for tag in row.tags.values()])


def _shown_parts(node: Type) -> Sequence[Type]:
    if isinstance(node, Row) and node.name and (not isinstance(node, Variant) or _keeps_name(node)):
        return node.name.args
    if isinstance(node, Object):
        return [node.methods[name] for name in sorted(node.methods)]
    if isinstance(node, Variant):
        return [arg for name in sorted(node.tags) for arg in node.tags[name].args]
    return node.parts()
