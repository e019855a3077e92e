"""What editing needs to know about a hand-written file."""

from __future__ import annotations

from typing import NamedTuple


class Entry(NamedTuple):
    """A statement on the lines `first` to `last`, counted from 1."""

    kind: str
    """`definition`, `import`, `string`, `main` (the test of `__name__`) or `other`."""
    name: str | None
    first: int
    last: int
    shares_line: bool
    decorators: list[str]
    imports: dict[tuple[str, str | None], str]
    """The local name for each module and member that it imports."""
    members: list[Entry] | None
    """The statements of a class whose body is indented."""


class Outline(NamedTuple):
    entries: list[Entry]
    indent: str
