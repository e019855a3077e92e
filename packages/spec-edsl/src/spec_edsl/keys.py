"""The shape of a spec's result."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

Operations = list[dict[str, Any]]


class Keys(NamedTuple):
    """The three keys of each operation's dict."""

    name: str = "operation_name"
    args: str = "operation_args"
    nested: str = "nested_spec"


DEFAULT_KEYS = Keys()


def checked_keys(names: Iterable[str]) -> Keys:
    given = (names,) if isinstance(names, str | dict) else tuple(names)
    if len(given) != 3 or not all([type(name) is str for name in given]) or len(set(given)) != 3:
        raise ValueError(f"keys must be three different strings, not {names!r}")
    return Keys(*given)


def rekey(operations: Operations, old: Keys, new: Keys) -> Operations:
    """The same operations under other keys."""
    return [
        {
            new.name: operation[old.name],
            new.args: operation[old.args],
            new.nested: rekey(operation[old.nested], old, new),
        }
        for operation in operations
    ]
