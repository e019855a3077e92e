"""Patterns reduced to what they test, and the splitting of a matrix of them by first column.

Maranget, "Warnings for pattern matching", 2007.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from caml_llvm.typer import tree
from caml_llvm.typer.expand import expand_head
from caml_llvm.typer.types import Variant

EITHER = object()


class Shape(NamedTuple):
    """A test and the shapes below it, or with `EITHER` for a key, alternatives.

    A pattern that tests nothing is None.
    """

    key: object
    args: tuple[Shape | None, ...]
    pattern: tree.Pattern


class Row(NamedTuple):
    """`choices` are the or-pattern alternatives taken. `tracked` is up to the caller."""

    shapes: tuple[Shape | None, ...]
    case: int
    tracked: bool = True
    choices: tuple[int, ...] = ()


Groups = dict[object, tuple[Shape, list[Row]]]


def shape_of(pattern: tree.Pattern) -> Shape | None:
    match pattern:
        case tree.PVar() | tree.PAny() | tree.PUnpack():
            return None
        case tree.PConstruct(_, constructor, args):
            return _shape(constructor.extension or constructor.name, args, pattern)
        case tree.PTuple(_, items):
            return _shape("tuple", items, pattern)
        case tree.PConstant(_, _, value):
            return Shape(value, (), pattern)
        case tree.PAlias(_, inner):
            return shape_of(inner)
        case tree.POr():
            return _shape(EITHER, alternatives(pattern), pattern)
        case tree.PRange(_, low, high):
            codes = tuple([Shape(code, (), pattern) for code in range(low, high + 1)])
            return Shape(EITHER, codes, pattern)
        case tree.PVariant(_, tag, arg):
            return _shape(tag, () if arg is None else (arg,), pattern)
        case tree.PRecord(_, fields):
            parts: list[Shape | None] = [None] * len(fields[0][0].siblings)
            for field, inner in fields:
                parts[field.index] = shape_of(inner)
            return Shape("record", tuple(parts), pattern)
        case tree.PArray(_, items):
            return _shape(len(items), items, pattern)
    assert isinstance(pattern, tree.PLazy)
    return _shape("lazy", (pattern.pattern,), pattern)


def _shape(key: object, parts: Sequence[tree.Pattern], pattern: tree.Pattern) -> Shape:
    return Shape(key, tuple([shape_of(part) for part in parts]), pattern)


def alternatives(pattern: tree.Pattern) -> list[tree.Pattern]:
    found, pending = [], [pattern]
    while pending:
        if isinstance(current := pending.pop(), tree.POr):
            pending += [current.right, current.left]
        else:
            found.append(current)
    return found


def without_alternatives(rows: list[Row]) -> list[Row]:
    """The rows, with one for each alternative in the first column."""
    flat = []
    for row in rows:
        head = row.shapes[0]
        if head is None or head.key is not EITHER:
            flat.append(row)
            continue
        for each in head.args:
            choices = row.choices if each is None else (*row.choices, id(each.pattern))
            flat += without_alternatives([Row((each, *row.shapes[1:]), *row[1:3], choices)])
    return flat


def first_tests(rows: list[Row]) -> dict[object, Shape]:
    return {head.key: head for row in rows if (head := row.shapes[0]) is not None}


def specialized(rows: list[Row], tests: dict[object, Shape], track_wildcards: bool) -> Groups:
    """For each test, the rows that a value which passes it may still match."""
    groups: Groups = {key: (head, []) for key, head in tests.items()}
    for shapes, case, tracked, choices in rows:
        head = shapes[0]
        if head is not None:
            groups[head.key][1].append(Row(head.args + shapes[1:], case, tracked, choices))
            continue
        tracked = tracked and track_wildcards
        for test, group in groups.values():
            group.append(Row((None,) * len(test.args) + shapes[1:], case, tracked, choices))
    return groups


def defaults(rows: list[Row]) -> list[Row]:
    return [Row(row.shapes[1:], *row[1:]) for row in rows if row.shapes[0] is None]


def variant_row(pattern: tree.Pattern) -> Variant | None:
    row = expand_head(pattern.type) if isinstance(pattern, tree.PVariant) else None
    return row if isinstance(row, Variant) else None


def is_complete(pattern: tree.Pattern, keys: Collection[object]) -> bool:
    """Whether every value passes one of the tests, of which `pattern` is one."""
    match pattern:
        case tree.PConstruct(_, constructor):
            return constructor.extension is None and len(keys) == len(constructor.siblings)
        case tree.PTuple() | tree.PRecord() | tree.PLazy():
            return True
        case tree.PRange() | tree.PConstant(_, "char"):
            return len(keys) == 256
    row = variant_row(pattern)
    return row is not None and row.closed and all(tag in keys for tag in row.tags)
