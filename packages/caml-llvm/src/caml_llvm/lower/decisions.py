"""Turns the patterns of a match into a decision tree.

Always tests the leftmost unknown part of the first row, which is also the only order that is
safe for GADTs. A row that does not care about that part is copied into every branch (Maranget,
"Compiling Pattern Matching to Good Decision Trees", 2008). That can grow exponentially, so the
copies are rationed: past the ration, the remaining rows are tried after the first ones fail.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from caml_llvm.ir import nodes as ir
from caml_llvm.typer import tree
from caml_llvm.typer.declarations import Field
from caml_llvm.typer.paths import Ident, Path
from caml_llvm.typer.rows import variant_hash
from caml_llvm.typer.types import Type


class Step(NamedTuple):
    """From a value to a part: by `field`, `float` field, array `element` or `force`."""

    how: str
    position: int = 0
    mutable: bool = False
    variant: Hashable = None
    """Keeps apart the fields of different constructors."""


class Place:
    """A part of the value being matched."""

    __slots__ = ("parent", "parts", "step")

    def __init__(self, parent: Place | None = None, step: Step | None = None) -> None:
        self.parent = parent
        self.step = step
        self.parts: dict[Step, Place] = {}

    def at(self, step: Step) -> Place:
        if step not in self.parts:
            self.parts[step] = Place(self, step)
        return self.parts[step]


class Test:
    """A pattern that may fail at its top. Tests compare by identity, so rows are hashable."""

    __slots__ = ("pattern", "place")

    def __init__(self, place: Place, pattern: tree.Pattern) -> None:
        self.place = place
        self.pattern = pattern


class Capture(NamedTuple):
    ident: Ident
    place: Place
    type: Type


class Exit:
    """Goes on with the second half of a `Fallback`."""

    def __init__(self) -> None:
        self.label = ir.Label("next")
        self.used = False


class Row(NamedTuple):
    tests: tuple[Test, ...]
    captures: tuple[Capture, ...]
    case: int | Exit


class Leaf(NamedTuple):
    """A case is chosen. `otherwise` follows if it has a guard, and that fails."""

    case: int
    captures: tuple[Capture, ...]
    otherwise: Decision | None


class Branch(NamedTuple):
    """`family` says what sort of thing the keys are; see `_Builder.classify`."""

    test: Test
    family: Hashable
    cases: list[tuple[list[Hashable], Decision]]
    default: Decision | None


class Fallback(NamedTuple):
    first: Decision
    exit: Exit
    second: Decision


class NoMatch:
    pass


Decision = Leaf | Branch | Fallback | Exit | NoMatch
Parts = list[tuple[Place, tree.Pattern]]


def decide(
    root: Place,
    patterns: Sequence[tree.Pattern],
    guarded: Sequence[bool],
    extension: Callable[[Path], ir.Expr],
) -> tuple[Decision, list[int]]:
    """The tree, and the number of its leaves that choose each case."""
    builder = _Builder(guarded, extension)
    rows = [_refine(Row((), (), i), 0, [(root, pattern)]) for i, pattern in enumerate(patterns)]
    return builder.build(rows, NoMatch()), builder.uses


def field_position(field: Field) -> int:
    return field.index + (field.layout == "extension")


def _parts(place: Place, pattern: tree.Pattern) -> Parts:
    """The patterns directly inside one, for when its top has matched."""
    if isinstance(pattern, tree.PConstruct):
        constructor = pattern.constructor
        if constructor.unboxed or constructor.inline is not None:
            return [(place, pattern.args[0])]
        variant = constructor.extension or constructor.tag
        args = enumerate(pattern.args, constructor.extension is not None)
        return [(place.at(Step("field", i, False, variant)), arg) for i, arg in args]
    if isinstance(pattern, tree.PTuple):
        return [(place.at(Step("field", i)), item) for i, item in enumerate(pattern.items)]
    if isinstance(pattern, tree.PRecord):
        return [(_field_place(place, field), inner) for field, inner in pattern.fields]
    if isinstance(pattern, tree.PVariant) and pattern.arg is not None:
        return [(place.at(Step("field", 1, False, pattern.tag)), pattern.arg)]
    if isinstance(pattern, tree.PArray):
        return [(place.at(Step("element", i)), item) for i, item in enumerate(pattern.items)]
    if isinstance(pattern, tree.PLazy):
        return [(place.at(Step("force")), pattern.pattern)]
    return []


def _field_place(record: Place, field: Field) -> Place:
    if field.layout == "unboxed":
        return record
    how = "float" if field.layout == "floats" else "field"
    return record.at(Step(how, field_position(field), field.mutable, field.name))


def _cannot_fail_at_top(pattern: tree.Pattern) -> bool:
    if isinstance(pattern, tree.PConstruct):
        return pattern.constructor.extension is None and len(pattern.constructor.siblings) == 1
    return isinstance(pattern, tree.PTuple | tree.PRecord)


def _refine(row: Row, index: int, parts: Parts) -> Row:
    """The row with its test at `index` replaced by what `parts` call for."""
    tests, captures = [], []
    pending = parts[::-1]
    while pending:
        place, pattern = pending.pop()
        if isinstance(pattern, tree.PAny):
            continue
        if isinstance(pattern, tree.PVar | tree.PUnpack | tree.PAlias):
            captures.append(Capture(pattern.ident, place, pattern.type))
            if isinstance(pattern, tree.PAlias):
                pending.append((place, pattern.pattern))
        elif _cannot_fail_at_top(pattern):
            pending += _parts(place, pattern)[::-1]
        else:
            tests.append(Test(place, pattern))
    remaining = (*row.tests[:index], *tests, *row.tests[index + 1 :])
    return Row(remaining, (*row.captures, *captures), row.case)


def _alternatives(row: Row, index: int) -> list[Row]:
    """One row for each side of the or-pattern at `index`."""
    test = row.tests[index]
    rows, pending = [], [test.pattern]
    while pending:
        pattern = pending.pop()
        if isinstance(pattern, tree.POr):
            pending += pattern.right, pattern.left
        else:
            rows.append(_refine(row, index, [(test.place, pattern)]))
    return rows


def _binds(pattern: tree.Pattern) -> bool:
    if isinstance(pattern, tree.POr):
        return _binds(pattern.left)
    inner = [_binds(part) for _, part in _parts(Place(), pattern)]
    return isinstance(pattern, tree.PVar | tree.PUnpack | tree.PAlias) or any(inner)


class _Builder:
    def __init__(self, guarded: Sequence[bool], extension: Callable[[Path], ir.Expr]) -> None:
        self.guarded = guarded
        self.extension = extension
        self.uses = [0] * len(guarded)
        self.ration = 64 + 6 * len(guarded)

    def classify(self, pattern: tree.Pattern) -> tuple[Hashable, Sequence[Hashable]]:
        """A family of keys that exclude each other, and those of them that the pattern admits.

        A variant's key is whether it is a block, and its tag. An extension constructor that is
        not known until run time might be any other, so it is a family of its own.
        """
        if isinstance(pattern, tree.PConstruct):
            path = pattern.constructor.extension
            if path is None:
                return "variant", [(bool(pattern.args), pattern.constructor.tag)]
            identity = self.extension(path)
            family = "extension" if isinstance(identity, ir.Extension) else path
            return family, [(bool(pattern.args), identity if family == "extension" else path)]
        if isinstance(pattern, tree.PConstant):
            return "int" if pattern.kind == "char" else pattern.kind, [pattern.value]
        if isinstance(pattern, tree.PRange):
            return "int", range(pattern.low, pattern.high + 1)
        if isinstance(pattern, tree.PVariant):
            return "tag", [(pattern.arg is not None, variant_hash(pattern.tag))]
        if isinstance(pattern, tree.PArray):
            return "length", [len(pattern.items)]
        return "lazy", [0]

    def build(self, rows: Sequence[Row], failure: Decision) -> Decision:
        if not rows:
            if isinstance(failure, Exit):
                failure.used = True
            return failure
        first = rows[0]
        if not first.tests:
            return self._leaf(rows, failure)
        if not isinstance(first.tests[0].pattern, tree.POr):
            return self._branch(rows, failure)
        if self.ration < 0 and len(first.tests) > 1 and not _binds(first.tests[0].pattern):
            return self._either(rows, failure)
        alternatives = _alternatives(first, 0)
        self.ration -= len(first.tests) - 1
        return self.build([*alternatives, *rows[1:]], failure)

    def _leaf(self, rows: Sequence[Row], failure: Decision) -> Decision:
        case = rows[0].case
        if isinstance(case, Exit):
            return self.build([], case)
        self.uses[case] += 1
        if not self.guarded[case]:
            return Leaf(case, rows[0].captures, None)
        # A guard that fails is not tried again with the other sides of an or-pattern.
        skipped = 1
        while skipped < len(rows) and rows[skipped].case == case:
            skipped += 1
        return Leaf(case, rows[0].captures, self.build(rows[skipped:], failure))

    def _either(self, rows: Sequence[Row], failure: Decision) -> Decision:
        """Test the first row's or-pattern alone, so that the rest of the row is not copied."""
        first, matched, missed = rows[0], Exit(), Exit()
        either = self.build([Row(first.tests[:1], (), matched)], missed)
        rest = self.build([_refine(first, 0, [])], missed)
        return self._then(Fallback(either, matched, rest), missed, rows[1:], failure)

    def _then(
        self, first: Decision, exit: Exit, rows: Sequence[Row], failure: Decision
    ) -> Decision:
        return Fallback(first, exit, self.build(rows, failure)) if exit.used else first

    def _branch(self, rows: Sequence[Row], failure: Decision) -> Decision:
        test = rows[0].tests[0]
        family, _ = self.classify(test.pattern)
        groups, default, rest = self._distribute(rows, test.place, family)
        exit = Exit()
        miss = exit if rest else failure
        keys_by_rows: dict[tuple[Row, ...], list[Hashable]] = {}
        for key, group in groups.items():
            keys_by_rows.setdefault(tuple(group), []).append(key)
        cases = [(keys, self.build(group, miss)) for group, keys in keys_by_rows.items()]
        complete = family == "lazy" or (
            family == "variant" and all([key in groups for key in variant_keys(test.pattern)])
        )
        branch = Branch(test, family, cases, None if complete else self.build(default, miss))
        return self._then(branch, exit, rest, failure)

    def _distribute(
        self, rows: Sequence[Row], place: Place, family: Hashable
    ) -> tuple[dict[Hashable, list[Row]], list[Row], Sequence[Row]]:
        """The rows that remain for each key, those for any other key, and those left for later."""
        groups: dict[Hashable, list[Row]] = {}
        default: list[Row] = []
        pending = list(reversed(rows))
        while pending and self._is_open(default):
            row = pending.pop()
            index = next((i for i, test in enumerate(row.tests) if test.place is place), None)
            pattern = None if index is None else row.tests[index].pattern
            if index is not None and isinstance(pattern, tree.POr):
                pending += reversed(_alternatives(row, index))
                continue
            its_family, keys = (None, ()) if pattern is None else self.classify(pattern)
            if index is None or pattern is None or its_family != family:
                targets = [group for group in groups.values() if self._is_open(group)]
                copies = len(targets)
                targets.append(default)
                remainder = row
            else:
                copies = len(default) * sum([key not in groups for key in keys])
                targets = []
                remainder = _refine(row, index, _parts(place, pattern))
            if copies > max(self.ration, 0):
                return groups, default, [row, *reversed(pending)]
            self.ration -= copies
            if its_family == family:
                targets = [groups.get(key) or groups.setdefault(key, default[:]) for key in keys]
            for target in targets:
                if self._is_open(target):
                    target.append(remainder)
        return groups, default, ()

    def _is_open(self, rows: list[Row]) -> bool:
        """Whether a row that came after these could still be chosen."""
        if not rows or rows[-1].tests:
            return True
        case = rows[-1].case
        return isinstance(case, int) and self.guarded[case]


def variant_keys(pattern: tree.Pattern) -> list[tuple[bool, int]]:
    """The keys of all the constructors of the pattern's type."""
    assert isinstance(pattern, tree.PConstruct)
    return [(bool(sibling.args), sibling.tag) for sibling in pattern.constructor.siblings]
