"""Recognises the dict and list literals that stand for operations, and reads them into the tree."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

import libcst as cst

from compilerkit_core.source import Span
from spec_edsl.keys import Keys
from spec_edsl.migrate.printer import Clause, Include
from spec_edsl.migrate.syntax import PythonFile
from spec_edsl.tree import Argument, Operation, Python, Statement

_SCALARS = (cst.BaseNumber, cst.BaseString, cst.Tuple, cst.Set, cst.GeneratorExp)
_LISTS = (cst.List, cst.ListComp)
_DICTS = (cst.Dict, cst.DictComp)
_EFFECTS = (cst.Call, cst.NamedExpr)


class _Parts(NamedTuple):
    name: str
    args: cst.BaseExpression
    nested: cst.BaseExpression


class Reader:
    """`kept` gathers the spans whose text, comments included, goes into the tree unchanged."""

    def __init__(self, file: PythonFile, keys: Keys) -> None:
        self.file = file
        self.keys = keys
        self.kept: list[Span] = []
        self.uses: Counter[str] = Counter()

    def why_it_stays(self, node: cst.Dict) -> str:
        name, args, nested = self.keys
        for element in node.elements:
            if _key(element) in (args, nested) and self.may_change(element.value):
                return f"later code may change `{self.file.span(element.value).text}`"
        return f"it needs just a literal `{name}`, a dict `{args}` and a list `{nested}`"

    def mentions_name_key(self, node: cst.Dict) -> bool:
        return self.keys.name in map(_key, node.elements)

    def parts(self, node: cst.CSTNode) -> _Parts | None:
        """The parts of a dict, if a spec can give an equal one."""
        if not isinstance(node, cst.Dict) or len(node.elements) != len(self.keys):
            return None
        fields = {_key(element): element.value for element in node.elements}
        if set(fields) != set(self.keys):
            return None
        name, args, nested = _string(fields[self.keys.name]), *[fields[k] for k in self.keys[1:]]
        if name is None or self.may_be(args, _LISTS) or self.may_be(nested, _DICTS):
            return None
        if isinstance(args, cst.Dict) and any([_has_other_key(e) for e in args.elements]):
            return None
        if self.may_change(args) or self.may_change(nested):
            return None
        # A spec computes the arguments first.
        order = [key for key in fields if key != self.keys.name]
        if order[0] == self.keys.nested and self.has_effects(args) and self.has_effects(nested):
            return None
        return _Parts(name, args, nested)

    def may_be(self, part: cst.BaseExpression, kinds: tuple[type, ...]) -> bool:
        """Whether a part is a scalar or one of `kinds`, or a variable that is given one."""
        given = self.file.assigned.get(self.file.span(part).text, ())
        return _is_one_of(part, kinds) or any([isinstance(v, _SCALARS + kinds) for v in given])

    def may_change(self, part: cst.BaseExpression) -> bool:
        """Whether later code may fill a list or dict, which a literal holds but a spec copies."""
        if not isinstance(part, cst.Name | cst.Attribute | cst.Subscript):
            return False
        span = self.file.span(part)
        scopes = [p for p, _ in self.file.ancestors(part) if isinstance(p, cst.FunctionDef)]
        is_local = scopes and isinstance(part, cst.Name)
        end = self.file.span(scopes[0]).end if is_local else len(span.source.text)
        return any([span.end <= at < end for at in self.file.changes.get(span.text, ())])

    def has_effects(self, root: cst.CSTNode) -> bool:
        return any([isinstance(node, _EFFECTS) for node in self.file.walk(root)])

    def is_literal(self, node: cst.CSTNode) -> bool:
        """Whether a node is an operation, or a list with one in it."""
        if isinstance(node, cst.List):
            return any([isinstance(e, cst.Element) and self.parts(e.value) for e in node.elements])
        return self.parts(node.elt if isinstance(node, cst.ListComp) else node) is not None

    def read(self, literal: cst.BaseExpression) -> tuple[Statement, ...]:
        self.uses = Counter(self.file.variables_in(literal))
        return (self.item(literal),) if isinstance(literal, cst.Dict) else self.block(literal)

    def keep(self, node: cst.CSTNode) -> str:
        self.kept.append(span := self.file.span(node))
        return span.text

    def block(self, node: cst.BaseExpression) -> tuple[Statement, ...]:
        if isinstance(node, cst.List):
            body: list[Statement] = []
            for element in node.elements:
                is_starred = isinstance(element, cst.StarredElement)
                body += self.block(element.value) if is_starred else [self.item(element.value)]
            return tuple(body)
        if isinstance(node, cst.ListComp) and self.parts(node.elt) and self.can_be_loop(node):
            return (self.loop(node.for_in, node),)
        return (Include(self.keep(node), span=self.file.span(node)),)

    def item(self, node: cst.BaseExpression) -> Statement:
        span, parts = self.file.span(node), self.parts(node)
        if parts is None:
            return Include(f"[{self.keep(node)}]", span=span)
        elements = parts.args.elements if isinstance(parts.args, cst.Dict) else None
        names = [_key(element) for element in elements or ()]
        if elements is None or None in names or len(set(names)) < len(names):
            # In a dict a repeated key wins; in a call it is an error.
            unpacked = Python(self.keep(parts.args), span=self.file.span(parts.args))
            return Operation(parts.name, (), self.block(parts.nested), unpacked, span=span)
        arguments = [
            Argument(
                name or "", Python(self.keep(element.value)), span=self.file.span(element.value)
            )
            for name, element in zip(names, elements, strict=True)
        ]
        return Operation(parts.name, tuple(arguments), self.block(parts.nested), span=span)

    def can_be_loop(self, comprehension: cst.ListComp) -> bool:
        """A loop's variable outlives it, so it must not be a name that is used outside."""
        inside = Counter(self.file.variables_in(comprehension))
        inside.subtract(self.file.variables_in(comprehension.for_in.iter))
        bound = bound_by(comprehension.for_in, self.file)
        return all([inside[name] == self.uses[name] for name in bound])

    def loop(self, clause: cst.CompFor, comprehension: cst.ListComp) -> Statement:
        span = self.file.span(comprehension)
        header = f"for {self.inline(clause.target)} in {self.inline(clause.iter)}"
        tests = [self.inline(condition.test) for condition in clause.ifs]
        inner = clause.inner_for_in
        body = self.loop(inner, comprehension) if inner else self.item(comprehension.elt)
        for test in reversed(tests):
            body = Clause(f"if {test}", (), (body,), span=span)
        return Clause(header, tuple(self.file.variables_in(clause.target)), (body,), span=span)

    def inline(self, node: cst.CSTNode) -> str:
        """Text that may stand outside brackets."""
        text = self.keep(node)
        return f"({text})" if "\n" in text else text


def bound_by(clause: cst.CompFor | None, file: PythonFile) -> list[str]:
    return file.variables_in(clause.target) + bound_by(clause.inner_for_in, file) if clause else []


def _string(node: cst.BaseExpression) -> str | None:
    value = (
        node.evaluated_value
        if isinstance(node, cst.SimpleString | cst.ConcatenatedString)
        else None
    )
    return value if isinstance(value, str) else None


def _key(element: cst.BaseDictElement) -> str | None:
    return _string(element.key) if isinstance(element, cst.DictElement) else None


def _has_other_key(element: cst.BaseDictElement) -> bool:
    """Whether the key is certainly not a string, and so cannot be a keyword."""
    if not isinstance(element, cst.DictElement) or isinstance(element.key, cst.BaseString):
        return False
    return _is_one_of(element.key, (cst.UnaryOperation,))


def _is_one_of(node: cst.BaseExpression, kinds: tuple[type, ...]) -> bool:
    """Whether a node is one of `kinds`, or a literal that is neither a list nor a dict."""
    is_word = isinstance(node, cst.Name) and node.value in ("None", "True", "False")
    return is_word or isinstance(node, kinds + _SCALARS)
