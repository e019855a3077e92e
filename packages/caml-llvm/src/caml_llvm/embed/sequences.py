"""Python's iterables as OCaml's `Seq.t`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from caml_llvm.embed import schema
from caml_llvm.embed.plans import Plan


def as_sequence(plan: Plan, node: schema.Named, items: Iterator[Any]) -> Callable[[], object]:
    """OCaml may go through a sequence twice, so each cell is kept for as long as OCaml has it."""
    end, cell = [plan.library.classes.of_case(node.index, position) for position in (0, 1)]

    def following() -> Callable[[], object]:
        forced: list[object] = []

        def force() -> object:
            if not forced:
                item = next(items, forced)
                forced.append(end() if item is forced else cell(item, following()))
            return forced[0]

        return force

    return following()
