"""Prints trees as `@config_spec` functions, with the comments of the text that they came from."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from compilerkit_core.nodes import Node, node
from spec_edsl.keys import DEFAULT_KEYS, Keys
from spec_edsl.spelling import WIDTH, declaration, expression, fresh_name, is_name, string
from spec_edsl.tree import Argument, Operation, Statement

# CPython refuses more than 20 nested blocks, so deeper levels go to a spec of their own.
_MAX_BLOCKS = 16
_NEVER_OPERATIONS = {"print", "breakpoint", "float"}


@node
class Include(Statement):
    """An expression for a list of operations, which is kept as it is."""

    text: str


@node
class Clause(Statement):
    """A `for` or `if` of a comprehension."""

    header: str
    variables: tuple[str, ...]
    body: tuple[Statement, ...]


class Comment(NamedTuple):
    offset: int
    text: str
    trailing: bool
    """Whether code precedes it on its line."""


class Printer:
    """Prints the specs of one file. `taken` holds the names that the file already uses."""

    def __init__(
        self, keys: Keys, taken: set[str], operations: set[str], indent: str = "    "
    ) -> None:
        self.keys = keys
        self.unit = indent
        self.plain = {name for name in operations if is_name(name)} - taken - _NEVER_OPERATIONS
        self.taken = taken | self.plain | _NEVER_OPERATIONS
        self.imports: dict[str, str] = {}
        self.aliases: dict[str, str] = {}
        self.comments: deque[Comment] = deque()
        self.lines: list[str] = []
        self.waiting: deque[tuple[str, tuple[str, ...], tuple[Statement, ...]]] = deque()

    def imported(self, name: str) -> str:
        if name not in self.imports:
            self.imports[name] = fresh_name(name, self.taken)
        return self.imports[name]

    def callee(self, name: str) -> str:
        """A name that the file defines, or that is no identifier, is declared under another."""
        if name not in self.plain and name not in self.aliases:
            self.aliases[name] = fresh_name(name, self.taken)
        return self.aliases.get(name, name)

    def preamble(self) -> str:
        """The imports and declarations that the specs printed so far need."""
        stubs = [
            declaration(self.imported("operation"), alias, name, ["**arguments: object"])
            for name, alias in self.aliases.items()
        ]
        names = [
            name if name == alias else f"{name} as {alias}" for name, alias in self.imports.items()
        ]
        return "\n\n".join([f"from spec_edsl import {', '.join(sorted(names))}\n", *stubs])

    def spec(
        self,
        name: str,
        body: tuple[Statement, ...],
        parameters: tuple[str, ...] = (),
        margin: str = "",
        comments: Iterable[Comment] = (),
    ) -> str:
        """The function, and any that its deepest levels were moved to."""
        decorator = f"@{self.imported('config_spec')}"
        if self.keys != DEFAULT_KEYS:
            decorator += f"(keys=({', '.join(map(string, self.keys))}))"
        self.comments, self.lines = deque(comments), []
        self.waiting.append((name, parameters, body))
        while self.waiting:
            name, parameters, body = self.waiting.popleft()
            self.lines += [""] * ((1 if margin else 2) if self.lines else 0)
            self.lines += [margin + decorator, f"{margin}def {name}({', '.join(parameters)}):"]
            self.block(body, margin + self.unit, parameters, 0)
        self.flush(None, margin + self.unit)
        return "\n".join(self.lines) + "\n"

    def flush(self, before: Node | None, indent: str) -> None:
        """Print the comments that came before a node."""
        while self.comments and (before is None or self.comments[0].offset < before.span.start):
            comment = self.comments.popleft()
            if comment.trailing:
                self.lines[-1] += f"  {comment.text}"
            else:
                self.lines.append(indent + comment.text)

    def block(
        self, body: tuple[Statement, ...], indent: str, variables: tuple[str, ...], depth: int
    ) -> None:
        if depth == _MAX_BLOCKS:
            name = fresh_name("deeper", self.taken)
            self.waiting.append((name, variables, body))
            self.lines.append(f"{indent}{name}({', '.join(variables)})")
            return
        if not body:
            self.lines.append(f"{indent}pass")
        for statement in body:
            self.flush(statement, indent)
            match statement:
                case Include(text):
                    self.lines.append(f"{indent}{self.imported('include')}({text})")
                case Clause(header, bound, inner):
                    self.lines.append(f"{indent}{header}:")
                    visible = tuple(dict.fromkeys(variables + bound))
                    self.block(inner, indent + self.unit, visible, depth + 1)
                case Operation():
                    self.call(statement, indent)
                    if statement.body:
                        self.block(statement.body, indent + self.unit, variables, depth + 1)

    def call(self, operation: Operation, indent: str) -> None:
        items: list[tuple[Node, str]] = [(a, _argument(a)) for a in operation.arguments]
        if operation.unpacked:
            items.append((operation.unpacked, f"**{operation.unpacked.text}"))
        opening = f"{indent}{'with ' if operation.body else ''}{self.callee(operation.name)}("
        closing = "):" if operation.body else ")"
        line = opening + ", ".join([text for _, text in items]) + closing
        commented = items and self.comments and self.comments[0].offset < items[-1][0].span.start
        if not items or (len(line) <= WIDTH and not commented):
            self.lines.append(line)
            return
        self.lines.append(opening)
        for item, text in items:
            self.flush(item, indent + self.unit)
            self.lines.append(f"{indent}{self.unit}{text},")
        while self.comments and self.comments[0].trailing and _ends_line_of(self.comments[0], item):
            self.lines[-1] += f"  {self.comments.popleft().text}"
        self.lines.append(indent + closing)


def _ends_line_of(comment: Comment, item: Node) -> bool:
    return "\n" not in item.span.source.text[item.span.end : comment.offset]


def _argument(argument: Argument) -> str:
    value = expression(argument.value)
    if is_name(argument.name):
        return f"{argument.name}={value}"
    return f"**{{{string(argument.name)}: {value}}}"
