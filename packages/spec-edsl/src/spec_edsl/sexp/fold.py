"""Folds specs that stand side by side into the nested form.

`inner = (b)` and `(a inner)` become `(a (b))`. The result holds the forms that no other refers to.
"""

from __future__ import annotations

from typing import NamedTuple

from compilerkit_core.diagnostics import did_you_mean
from compilerkit_core.nodes import walk
from spec_edsl.errors import SpecError
from spec_edsl.sexp.parse import MAX_DEPTH, Definition, Reference, too_deep, twice
from spec_edsl.tree import Constant, Operation, Statement
from spec_edsl.vocabulary import Vocabulary

MAX_SIZE = 500_000
"""Operations and values after folding, which can double a spec with each line."""


class _Folded(NamedTuple):
    operation: Operation
    size: int
    height: int


def fold(
    forms: list[Operation | Definition], vocabulary: Vocabulary | None
) -> tuple[Statement, ...]:
    folder = _Folder(forms, vocabulary)
    folded = [(form, folder.statement(form, 1)) for form in forms]
    roots = [
        result
        for form, result in folded
        if isinstance(form, Operation) or form.name not in folder.referenced
    ]
    size = 0
    for root in roots:
        size += root.size
        if size > MAX_SIZE:
            message = f"the spec is over the limit of {MAX_SIZE:,} operations and values"
            raise SpecError.at(root.operation.span, "too-large", message)
    return tuple([root.operation for root in roots])


class _Folder:
    def __init__(self, forms: list[Operation | Definition], vocabulary: Vocabulary | None) -> None:
        self.declared = {declared.name: declared for declared in vocabulary or ()}
        self.definitions: dict[str, Definition] = {}
        for form in forms:
            if (
                isinstance(form, Definition)
                and self.definitions.setdefault(form.name, form) is not form
            ):
                raise twice("duplicate-spec", form.name, self.definitions[form.name], form)
        self.done: dict[str, _Folded] = {}
        self.path: list[str] = []
        self.referenced: set[str] = set()

    def statement(self, form: Statement | Definition, depth: int) -> _Folded:
        if depth > MAX_DEPTH:
            raise too_deep(form.span)
        if isinstance(form, Operation):
            return self.operation(form, depth)
        assert isinstance(form, Reference | Definition)
        if isinstance(form, Reference):
            self.check(form)
            self.referenced.add(form.name)
        if form.name not in self.done:
            self.path.append(form.name)
            self.done[form.name] = self.operation(self.definitions[form.name].operation, depth)
            self.path.pop()
        if depth + self.done[form.name].height - 1 > MAX_DEPTH:
            raise too_deep(form.span)
        return self.done[form.name]

    def check(self, reference: Reference) -> None:
        name = reference.name
        if name not in self.definitions:
            hint = did_you_mean(name, self.definitions) or f"define it: `{name} = (operation ...)`"
            raise SpecError.at(
                reference.span, "unknown-reference", f"no spec is named `{name}`", hint
            )
        if name in self.path:
            cycle = " -> ".join([*self.path[self.path.index(name) :], name])
            raise SpecError.at(reference.span, "cycle", f"`{name}` contains itself: {cycle}")

    def operation(self, old: Operation, depth: int) -> _Folded:
        namesake = self.definitions.get(old.name)
        if namesake and namesake.operation.name != old.name and not (old.arguments or old.body):
            message = f"`{old.name}` names a spec, but in parentheses it would be an operation"
            hint = f"to refer to the spec, write `{old.name}` alone"
            raise SpecError.at(old.span, "ambiguous-name", message, hint)
        children = [self.statement(child, depth + 1) for child in old.body]
        body = tuple([child.operation for child in children])
        new = Operation(
            old.name, old.arguments, body, None, self.declared.get(old.name), span=old.span
        )
        values = [
            1 if isinstance(a.value, Constant) else len(list(walk(a.value))) for a in old.arguments
        ]
        size = 1 + sum(values) + sum([child.size for child in children])
        return _Folded(new, size, 1 + max([child.height for child in children], default=0))
