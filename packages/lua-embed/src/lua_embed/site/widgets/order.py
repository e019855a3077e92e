"""Orders widgets by their `after` options.

Where those leave a choice, soupault's order follows from OCaml's hash of each name. Sites
come to depend on it unawares, so the same hash (MurmurHash3) breaks ties here.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from compilerkit_core.diagnostics import did_you_mean
from lua_embed.site.options import Table

_MASK = 2**32 - 1
_CONSTRUCTOR_HEADER = 1 << 10


def _rotate(word: int, bits: int) -> int:
    return (word << bits | word >> (32 - bits)) & _MASK


def ocaml_hash(name: str, *, wrapped: bool) -> int:
    """`Hashtbl.hash name`, or the hash of a constructor that is applied to it."""
    data, state = name.encode(), 0
    words = [int.from_bytes(data[at : at + 4], "little") for at in range(0, len(data), 4)]
    for word in [_CONSTRUCTOR_HEADER] * wrapped + words:
        state ^= _rotate(word * 0xCC9E2D51 & _MASK, 15) * 0x1B873593 & _MASK
        state = (_rotate(state, 13) * 5 + 0xE6546B64) & _MASK
    state ^= len(data)
    for shift, factor in (16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1):
        state = (state ^ state >> shift) * factor & _MASK
    return state & 0x3FFFFFFF


def _precedence(name: str) -> tuple[int, int]:
    return -(ocaml_hash(name, wrapped=True) % 128), -(ocaml_hash(name, wrapped=False) % 1024)


def in_order(
    tables: Mapping[str, Table], early: Sequence[str], index: Table
) -> tuple[list[str], list[str]]:
    """The `early` widgets with all that they follow, and then the rest."""
    after = {name: table.texts("after") for name, table in tables.items()}
    mentions = [
        (index, "extract_after_widgets", early),
        *[(tables[n], "after", after[n]) for n in after],
    ]
    for table, key, names in mentions:
        for name in names:
            if name not in tables:
                raise table.error(key, f"there is no widget `{name}`", did_you_mean(name, tables))
    first, pending = set(), list(early)
    while pending:
        if (name := pending.pop()) not in first:
            first.add(name)
            pending += after[name]

    def sort(group: set[str]) -> list[str]:
        names = sorted([name for name in tables if name in group], key=_precedence)
        waiting = {name: group.intersection(after[name]) for name in names}
        done = [name for name in names if not waiting[name]]
        for finished in done:
            for name in names:
                if finished in waiting[name]:
                    waiting[name].remove(finished)
                    done += [name] * (not waiting[name])
        if stuck := [name for name in tables if waiting.get(name)]:
            raise tables[stuck[0]].error(
                "after", f"these widgets wait for each other: {', '.join(stuck)}"
            )
        return done

    return sort(first), sort(tables.keys() - first)
