"""`to_source`: from any tree to text, by way of the printer and the wrapper."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from compilerkit_core.depth import deep_recursion
from compilerkit_core.source import NO_SPAN, Span
from py_astgen import nodes as n
from py_astgen.errors import TreeError
from py_astgen.printer import roots
from py_astgen.printer.marks import flatten
from py_astgen.printer.state import (
    EXPRESSIONS,
    NEWEST,
    OLDEST,
    STATEMENTS,
    Printer,
    Refusal,
    Version,
)
from py_astgen.printer.wrap import wrap
from py_astgen.schema import SHAPE_OF, descendants, subnodes

MAX_FRAMES = 30_000
"""Room for 10,000 levels, several times what Python's own parser can read."""


class MappedSource(NamedTuple):
    """`lines` maps line numbers of `text`, counted from 1, to the spans that they came from."""

    text: str
    lines: dict[int, Span]


def to_source(
    node: object,
    rename: bool = False,
    width: int | None = 88,
    *,
    min_version: Version | str | None = None,
) -> str:
    """Python source that means what `node` means; if there is none, raise `TreeError`.

    `node` is a module, a statement, a list of statements or an expression, made of
    our nodes, those of `ast`, or anything that `convert` takes.
    """
    p = print_tree(node, rename, parse_version(min_version))
    if p.imports:
        p = _with_imports(node, p)
    return _text(p, wrapped(p, p.lines, width))


def to_source_with_map(
    node: object,
    rename: bool = False,
    width: int | None = 88,
    *,
    min_version: Version | str | None = None,
) -> MappedSource:
    """Like `to_source`, and also tell which span each line of the text came from."""
    p = print_tree(node, rename, parse_version(min_version), roots.record_owners)
    if p.imports:
        roots.insert_imports(p)
    spans = [NO_SPAN] * len(p.lines)
    # Inner nodes were recorded first, and have the last word.
    for first, end, owner in reversed(p.owners or ()):
        if (span := _span(owner)) != NO_SPAN:
            spans[first:end] = [span] * (end - first)
    texts = wrapped(p, p.lines, width)
    mapped, number = {}, 1
    for text, span in zip(texts, spans, strict=True):
        for row in text.split("\n"):
            if span != NO_SPAN and (row or "\n" in text):
                mapped[number] = span
            number += 1
    return MappedSource(_text(p, texts), mapped)


def _span(owner: Any) -> Span:
    """A node's own span or, failing that, the first one in its header."""
    if (span := getattr(owner, "span", NO_SPAN)) != NO_SPAN:
        return span
    for child in subnodes(owner):
        if not hasattr(child, "body") or type(child) in EXPRESSIONS:
            for inner in () if type(child) in STATEMENTS else descendants(child):
                if (span := getattr(inner, "span", NO_SPAN)) != NO_SPAN:
                    return span
    return NO_SPAN


def _with_imports(node: object, first: Printer) -> Printer:
    """Only a tree with imports pays for recording where its statements are."""
    p = print_tree(node, first.rename, first.min_version, roots.record_owners)
    roots.insert_imports(p)
    return p


def _text(p: Printer, lines: list[str]) -> str:
    text = flatten("\n".join(lines))
    return text + "\n" if lines and not roots.is_expression(p.root) else text


def wrapped(p: Printer, lines: list[str], width: int | None) -> list[str]:
    if width is None:
        return lines
    if width < 1:
        raise ValueError("the width must be positive, or None")
    return [
        line if len(line) <= width and line.isascii() else wrap(line, width, p.indent)
        for line in lines
    ]


def parse_version(version: Version | str | None) -> Version | None:
    if version is None:
        return None
    text = ".".join(map(str, version[:2])) if isinstance(version, tuple) else version
    for minor in range(OLDEST[1], NEWEST[1] + 1):
        if text == f"3.{minor}":
            return 3, minor
    raise ValueError(f"expected a version from '3.{OLDEST[1]}' to '3.{NEWEST[1]}', found {text!r}")


def print_tree(
    tree: object,
    rename: bool,
    min_version: Version | None,
    prepare: Callable[[Printer], None] | None = None,
    margin: str = "",
) -> Printer:
    """Print `tree` as it is if that works, and otherwise after the bridge has been over it."""
    try:
        return _print(tree, rename, min_version, prepare, margin)
    except (KeyError, TypeError, AttributeError, RecursionError):
        pass
    from py_astgen.readers.bridge import convert

    converted = convert(tree)
    try:
        with deep_recursion(MAX_FRAMES):
            return _print(converted, rename, min_version, prepare, margin)
    except RecursionError:
        raise TreeError("too-deep", "the tree is nested deeper than Python can read") from None


def _print(
    tree: Any,
    rename: bool,
    min_version: Version | None,
    prepare: Callable[[Printer], None] | None,
    margin: str,
) -> Printer:
    root, hidden_steps = tree, 0
    if type(tree) in STATEMENTS:
        root, hidden_steps = n.Module([tree]), 2
    elif type(tree) in (list, tuple):
        root, hidden_steps = n.Module(tree), 1
    p = Printer(root, rename, min_version)
    if getattr(root, "type_ignores", None):
        roots.record_owners(p)
    if prepare:
        prepare(p)
    try:
        roots.print_root(p, root is not tree or SHAPE_OF[type(root)].kind != "mod", margin)
        if (line := roots.overnested_line(p)) is not None:
            if p.owners is None:
                return _print(tree, rename, min_version, roots.record_owners, margin)
            owners = [owner for first, end, owner in p.owners if first <= line < end]
            reason = f"Python allows {roots.MAX_BRACKETS} nested brackets"
            raise Refusal("too-deep", reason, owners[0])
    except Refusal as refusal:
        from py_astgen.printer.locate import locate

        raise locate(root, refusal, hidden_steps) from None
    return p
