"""What a group of patterns says about polymorphic variant types.

A row is closed if the cases would otherwise miss its other tags. In a row that stays open,
the tags that were matched become present.
"""

from __future__ import annotations

from collections.abc import Sequence

from caml_llvm.typer import shapes, tree
from caml_llvm.typer.copying import Copier, instance
from caml_llvm.typer.errors import error
from caml_llvm.typer.rows import is_exact
from caml_llvm.typer.shapes import Row
from caml_llvm.typer.state import state
from caml_llvm.typer.types import Con, Tuple, Type, Var, Variant, resolve


def settle_variants(patterns: Sequence[tree.Pattern], variants: Sequence[tree.PVariant]) -> None:
    _covers([Row((shapes.shape_of(pattern),), 0) for pattern in patterns], closing=True)
    for row in set(_rows(variants).values()):
        if row is not None and any([tag.matched for tag in row.tags.values()]):
            row.tags = {
                name: tag._replace(matched=False, present=not row.closed) if tag.matched else tag
                for name, tag in row.tags.items()
            }


def _rows(variants: Sequence[tree.PVariant]) -> dict[Type, Variant | None]:
    """By the pattern's type. The cases of a match share one, so it is expanded once."""
    samples = {variant.type: variant for variant in variants}
    return {type: shapes.variant_row(variant) for type, variant in samples.items()}


def _covers(rows: list[Row], closing: bool) -> bool:
    """Whether the tracked rows would match everything, were all their variant types closed."""
    if not rows or not rows[0].shapes:
        return any([row.tracked for row in rows])
    if not closing and rows[0].tracked and not any(rows[0].shapes):
        return True
    rows = shapes.without_alternatives(rows)
    tests = shapes.first_tests(rows)
    if not tests:
        return _covers(shapes.defaults(rows), closing)
    sample = next(iter(tests.values())).pattern
    variant = shapes.variant_row(sample)
    complete = could_be = shapes.is_complete(sample, tests)
    if variant is not None and variant.is_flexible:
        could_be = all(n in tests for n, t in variant.tags.items() if t.present or t.matched)
    if not could_be and not closing:
        return _covers(shapes.defaults(rows), False)
    counted = [r if could_be or not r.shapes[0] else r._replace(tracked=False) for r in rows]
    groups = shapes.specialized(counted, tests, True)
    covered = all([_covers(group, closing) for _, group in groups.values()])
    if variant is None or not variant.is_flexible or complete or not closing:
        return covered
    if not _covers(shapes.defaults(rows), False):
        _close(variant)
    return covered


def _close(row: Variant) -> None:
    tags = {name: tag for name, tag in row.tags.items() if tag.present or tag.matched}
    if len(tags) < len(row.tags):
        row.name = None
    row.tags, row.closed = tags, True
    if is_exact(tags, True):
        row.rest = None


def without_optional_tags(type: Type) -> Type | None:
    """The type without what its rows merely allow, or None if there is nothing like that.

    Patterns are checked against this, so that they decide which tags are required.
    """
    return instance(_Loosener().copy(type)) if _has_optional_tags(type, set()) else None


def _has_optional_tags(type: Type, seen: set[Type]) -> bool:
    type = resolve(type)
    if isinstance(type, Variant) and type.closed and type.is_flexible:
        return True
    if not isinstance(type, Con | Tuple | Variant) or type in seen:
        return False
    seen.add(type)
    return any([_has_optional_tags(part, seen) for part in type.parts()])


class _Loosener(Copier):
    def variable(self, old: Type) -> Type:
        if not isinstance(old, Variant) or not old.closed or not old.is_flexible:
            return old
        tags = {name: tag for name, tag in old.tags.items() if tag.present}
        return self.memo.setdefault(old, Variant(state.level, tags, False, Var(state.level)))


def check_still_possible(variants: Sequence[tree.PVariant]) -> None:
    """Later code may not rule out a tag that a case matches."""
    rows = _rows(variants)
    for variant in variants:
        row = rows[variant.type]
        if row is not None and row.closed and not row.is_flexible and variant.tag not in row.tags:
            message = f"this matches `` `{variant.tag} ``, which the type `{row}` does not allow"
            raise error("type-mismatch", message, variant.span)
