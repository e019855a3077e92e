"""Folds specs that stand side by side into the nested form.

`inner = (b)` and `(a inner)` become `(a (b))`. The result holds the forms that no other refers to.
"""

from __future__ import annotations

from typing import NamedTuple

from compilerkit_core.diagnostics import did_you_mean
from compilerkit_core.nodes import walk
from spec_edsl.errors import SpecError
from spec_edsl.sexp.parse import MAX_DEPTH, Definition, Reference, too_deep, twice
from spec_edsl.tree import Constant, Operation, Statement, operations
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
    forms = _named_by_operation(forms)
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


def _named_by_operation(forms: list[Operation | Definition]) -> list[Operation | Definition]:
    """A form without a label goes by the name of its operation, where a reference wants that."""
    tops = [form.operation if isinstance(form, Definition) else form for form in forms]
    children = [child for operation in operations(tuple(tops)) for child in operation.body]
    wanted = {child.name for child in children if isinstance(child, Reference)}
    wanted -= {form.name for form in forms if isinstance(form, Definition)}
    return [
        Definition(form.name, form, span=form.span)
        if isinstance(form, Operation) and form.name in wanted
        else form
        for form in forms
    ]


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
            is_bare = not (form.arguments or form.body) and form.span.text == form.name
            if not (is_bare and form.name in self.definitions):
                return self.operation(form, depth)
            form = Reference(form.name, span=form.span)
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
