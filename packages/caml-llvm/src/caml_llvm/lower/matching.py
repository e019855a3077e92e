"""Turns decision trees into code. Each part of the value is read once, where first needed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr
from caml_llvm.lower import code, decisions, dispatch, kinds
from caml_llvm.lower.blocks import Block
from caml_llvm.lower.decisions import Branch, Capture, Decision, Place, Step
from caml_llvm.lower.locations import raise_at
from caml_llvm.lower.packages import unpack
from caml_llvm.lower.scope import Known, Scope, Use
from caml_llvm.typer import tree
from caml_llvm.typer.definitions import module_type
from caml_llvm.typer.paths import Ident, Path
from caml_llvm.typer.predefined import UNIT_VALUE
from caml_llvm.typer.types import Type
from compilerkit_core.source import Span

Loaded = dict[Place, Expr]


def extension_identity(path: Path, scope: Scope) -> Expr:
    identity: Expr = scope.find(path).get(Use(None, scope))
    return identity


def bind(ident: Ident, value: Expr, scope: Scope) -> None:
    """Bind a pattern's variable, or the module in `(module M)`."""
    is_module = ident.kind == "module"
    scope.names[ident] = unpack(value, module_type(ident), scope) if is_module else Known(value)


def lower_match(
    subject: Expr | list[Expr],
    cases: Sequence[tree.Case],
    scope: Scope,
    failure: Callable[[], Expr],
    body: Callable[[int], Expr] | None = None,
) -> Expr:
    """Match an atom, or a tuple of atoms that is not built unless a case names it.

    `body` lowers the case with a given number, if its `body` alone will not do.
    """
    matcher = _Matcher(subject, [case.pattern for case in cases], scope, failure)
    matcher.guards = [case.guard for case in cases]
    matcher.body = body or (lambda index: scope.lower(cases[index].body))
    result = dispatch.as_switch(matcher.emit(matcher.decide(), matcher.given))
    for index, (label, params) in matcher.shared.items():
        for ident, param in params.items():
            bind(ident, param, scope)
        result = ir.Join(label, tuple(params.values()), result, matcher.body(index))
    return result


def destructure(pattern: tree.Pattern, value: Expr, scope: Scope, block: Block, span: Span) -> None:
    """Bind a pattern's variables for the rest of `block`. `span` is blamed if it fails."""
    if isinstance(pattern, tree.PAny) or _is_unit(pattern):
        block.run(value)
        return
    if isinstance(pattern, tree.PVar):
        held = kinds.held_as(pattern.type, scope)
        scope.names[pattern.ident] = Known(block.define(pattern.ident.name, value, held))
        return
    subject = block.let("matched", value)
    matcher = _Matcher(subject, [pattern], scope, lambda: raise_at("Match_failure", span))
    decision = matcher.decide()
    values: dict[Ident, Expr] = {}
    if isinstance(decision, decisions.Leaf):
        values = matcher.captured(decision.captures, matcher.given, block)
    else:
        matcher.uses[0] = 2
        tests = matcher.emit(decision, matcher.given)
        label, params = matcher.shared[0]
        block.join(label, tuple(params.values()), tests)
        values.update(params)
    for ident, atom in values.items():
        held = atom.type if isinstance(atom, ir.Var) else ir.Type.VALUE
        bind(ident, block.define(ident.name, atom, held), scope)


def _is_unit(pattern: tree.Pattern) -> bool:
    return isinstance(pattern, tree.PConstruct) and pattern.constructor is UNIT_VALUE


class _Matcher:
    def __init__(
        self,
        subject: Expr | list[Expr],
        patterns: Sequence[tree.Pattern],
        scope: Scope,
        failure: Callable[[], Expr],
    ) -> None:
        self.root = Place()
        self.subject = subject
        self.patterns = patterns
        self.scope = scope
        self.failure = failure
        self.guards: Sequence[tree.Expr | None] = [None] * len(patterns)
        self.body: Callable[[int], Expr] = lambda index: ir.UNIT
        self.uses: list[int] = []
        self.shared: dict[int, tuple[ir.Label, dict[Ident, ir.Var]]] = {}
        """The cases that several leaves jump to."""
        self.given: Loaded = (
            {self.root.at(Step("field", i)): item for i, item in enumerate(subject)}
            if isinstance(subject, list)
            else {self.root: subject}
        )

    def decide(self) -> Decision:
        guarded = [guard is not None for guard in self.guards]
        decision, self.uses = decisions.decide(self.root, self.patterns, guarded, self._identity)
        return decision

    def _identity(self, path: Path) -> Expr:
        return extension_identity(path, self.scope)

    def emit(self, decision: Decision, loaded: Loaded) -> Expr:
        if isinstance(decision, decisions.NoMatch):
            return self.failure()
        if isinstance(decision, decisions.Exit):
            return ir.Jump(decision.label)
        if isinstance(decision, decisions.Fallback):
            first = self.emit(decision.first, loaded)
            return ir.Join(decision.exit.label, (), first, self.emit(decision.second, loaded))
        block, loaded = Block(), dict(loaded)
        if isinstance(decision, Branch):
            return block.around(self._branch(decision, loaded, block))
        return block.around(self._leaf(decision, loaded, block))

    def captured(
        self, captures: Sequence[Capture], loaded: Loaded, block: Block
    ) -> dict[Ident, Expr]:
        return {
            ident: self._load(place, type, loaded, block, ident.name)
            for ident, place, type in captures
        }

    def _load(
        self, place: Place, type: Type | None, loaded: Loaded, block: Block, name: str = "part"
    ) -> Expr:
        if place in loaded:
            return loaded[place]
        held = ir.Type.VALUE if type is None else kinds.held_as(type, self.scope)
        if place.parent is None or place.step is None:
            assert isinstance(self.subject, list)
            value = code.allocate(0, self.subject)
        else:
            whole = self._load(place.parent, None, loaded, block)
            value = self._part(whole, place.step, type, held)
        atom = loaded[place] = block.let(name, value, held)
        return atom

    def _part(self, whole: Expr, step: Step, type: Type | None, held: ir.Type) -> Expr:
        if step.how == "field":
            return ir.Field(whole, step.position, held, step.mutable)
        if step.how == "float":
            return code.box("float", ir.Field(whole, step.position, ir.Type.FLOAT, step.mutable))
        if step.how == "force":
            return self.scope.context.call_library("CamlinternalLazy.force", whole)
        kind = "unknown" if type is None else kinds.kind(type, self.scope)
        return code.array_get(kind, whole, ir.Int(step.position))

    def _leaf(self, leaf: decisions.Leaf, loaded: Loaded, block: Block) -> Expr:
        values = self.captured(leaf.captures, loaded, block)
        for ident, value in values.items():
            bind(ident, value, self.scope)
        guard = self.guards[leaf.case]
        condition = None if guard is None else self.scope.lower(guard)
        chosen = self.body(leaf.case) if self.uses[leaf.case] == 1 else self._jump(leaf, values)
        if condition is None or leaf.otherwise is None:
            return chosen
        return ir.If(condition, chosen, self.emit(leaf.otherwise, loaded))

    def _jump(self, leaf: decisions.Leaf, values: dict[Ident, Expr]) -> Expr:
        if leaf.case not in self.shared:
            params = {
                ident: ir.Var(ident.name, kinds.held_as(type, self.scope))
                for ident, _, type in leaf.captures
            }
            self.shared[leaf.case] = ir.Label("case"), params
        label, params = self.shared[leaf.case]
        return ir.Jump(label, tuple([values[ident] for ident in params]))

    def _branch(self, branch: Branch, loaded: Loaded, block: Block) -> Expr:
        place, pattern = branch.test.place, branch.test.pattern
        value = self._load(place, pattern.type, loaded, block)
        if branch.family == "lazy":
            self._load(place.at(Step("force")), None, loaded, block)
        cases: dispatch.Cases = [(keys, self.emit(then, loaded)) for keys, then in branch.cases]
        default = None if branch.default is None else self.emit(branch.default, loaded)
        if isinstance(default, ir.Unreachable):
            default = None
        if branch.family == "variant":
            return dispatch.on_variant(value, cases, default, decisions.variant_keys(pattern))
        if isinstance(branch.family, Path):
            key: Any = cases[0][0][0]
            cases = [([(key[0], self._identity(branch.family))], cases[0][1])]
            return dispatch.on_extension(value, cases, default)
        return dispatch.BY_FAMILY[str(branch.family)](value, cases, default)
