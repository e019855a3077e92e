"""What the printing functions share: precedence levels, dispatch tables and the walk's state.

They read nodes by attribute alone, so the same code prints ours and those of `ast`.
A value of the wrong type fails with `KeyError`, `TypeError` or `AttributeError`,
which costs a good tree nothing; the bridge then finds and explains it.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from typing import Any

from py_astgen.errors import Step
from py_astgen.names import KEYWORDS, Fresh, Imported, Speller, objection

Version = tuple[int, int]

OLDEST, DEFAULT, NEWEST = (3, 8), (3, 11), (3, 14)

_SPECIAL = KEYWORDS | {"__debug__"}

MAX_CHAIN = 2_000_000
"""The longest chain that is followed by a loop; a tree that holds itself ends here."""

# What a place accepts without parentheses, from the most to the least.
STATEMENT, BARE_TUPLE, ARGUMENT, TEST, OR, AND, NOT, COMPARE = range(8)
BIT_OR, BIT_XOR, BIT_AND, SHIFT, SUM, PRODUCT, UNARY, POWER, AWAIT, ATOM = range(8, 18)

ExpressionTable = dict[type, Callable[["Printer", Any, int], str]]

EXPRESSIONS: ExpressionTable = {}
ITEMS: ExpressionTable = {}
"""Expressions, and `*x`."""

StatementTable = dict[type, Callable[["Printer", Any, str], None]]

STATEMENTS: StatementTable = {}


class Refusal(Exception):
    """No source means `node`, or the part of it that `steps` lead to."""

    def __init__(
        self, code: str, reason: str, node: object = None, *steps: Step, help: str | None = None
    ) -> None:
        self.code, self.reason, self.node, self.steps, self.help = code, reason, node, steps, help


class Scope:
    """A module, class, function, comprehension or annotation, or a fragment of any of them."""

    def __init__(self, kind: str, node: Any, parent: Scope | None, first_line: int = 0) -> None:
        self.kind = kind
        self.node = node
        self.parent = parent
        self.first_line = first_line
        self.blocks = 0
        self.in_loop = False
        self.in_except_star = False
        """Inside `except*`, with no loop in between."""
        self.under_except_star = False
        self.in_iterable = False
        self.awaits = False
        self.yields = False
        self.returned: object = None
        """The first `return` that has a value."""
        self.declares = False

    def mangled(self, name: str) -> str:
        """`name` as the compiler sees it: inside class `C`, `__x` is `_C__x`."""
        scope: Scope | None = self
        while scope and scope.kind != "class":
            scope = scope.parent
        owner = scope.node.name.lstrip("_") if scope else ""
        return f"_{owner}{name}" if owner and name[:2] == "__" != name[-2:] else name


class Printer:
    """The state of one walk. `lines` hold the marks of `marks.py`."""

    def __init__(self, root: object, rename: bool, min_version: Version | None) -> None:
        self.root = root
        self.rename = rename
        self.min_version = min_version
        self.spelling = min_version or DEFAULT
        self.indent = "    "
        self.statements = STATEMENTS
        self.lines: list[str] = []
        self.owners: list[tuple[int, int, Any]] | None = None
        """If wanted: the first line, the line after the last, and the node that printed them."""

        self.names: dict[str, str] = {}
        self.reserved: Iterable[str] = ()
        self.speller: Speller | None = None
        self.imports: list[Imported] = []

        self.scope = Scope("fragment", root, None)
        self.declaring: dict[Scope, None] = {}
        """The scopes whose `global` and `nonlocal` statements need a closer look."""
        self.futures: list[object] = []
        self.lazy_annotations = self.reads((3, 14))
        self.in_generic: object = None
        """Inside the signature of a function with type parameters."""
        self.in_hole = False
        """Inside the braces of an f-string."""
        self.parameter_comments = False
        """Whether a parameter of the function being printed has a type comment."""
        self.owed = ""
        """What came last, if it bears on the blank lines before the next statement."""

    def name(self, name: str, is_bound: bool = False) -> str:
        """The spelling of an identifier. Hot paths try `names` first."""
        if type(name) is str and name.isidentifier() and name.isascii() and name not in _SPECIAL:
            self.names[name] = name
            return name
        if name == "__debug__":
            # Kept out of `names`, so that any name found there may be bound.
            if is_bound:
                raise Refusal("bad-target", "cannot assign to or delete `__debug__`", name)
            return "__debug__"
        if name not in self.names:
            self.names[name] = self._unusual(name)
        return self.names[name]

    def _unusual(self, name: str) -> str:
        text = str.__str__(name)
        reason = objection(text)
        if reason is None:
            return text
        if not self.rename and not isinstance(name, Fresh):
            constant = name in ("None", "True", "False")
            hint = f"write `Constant({name})`" if constant else "renaming can choose a valid one"
            raise Refusal("bad-identifier", reason, name, help=hint)
        if isinstance(name, Imported):
            self.imports.append(name)
        self.speller = self.speller or Speller(self.root, self.reserved)
        return self.speller.choose(name)

    def own(self, first: int, node: object) -> None:
        """Record that `node` printed the lines from `first` on."""
        if self.owners is not None:
            self.owners.append((first, len(self.lines), node))

    def require(self, version: Version, feature: str, node: object) -> None:
        if self.min_version and self.min_version < version:
            oldest = "{}.{}".format(*self.min_version)
            reason = f"{feature} needs Python 3.{version[1]}, but Python {oldest} must read this"
            raise Refusal("too-new", reason, node)

    def reads(self, version: Version) -> bool:
        """Whether newer syntax may be used where the older has no spelling for a tree."""
        return (self.min_version or sys.version_info[:2]) >= version


def expression(p: Printer, node: Any, level: int = TEST) -> str:
    """Print an expression. Hot paths do this inline, to save the call."""
    return EXPRESSIONS[type(node)](p, node, level)


def same_length(node: Any, first: str, second: str) -> None:
    counts = len(getattr(node, first)), len(getattr(node, second))
    if counts[0] != counts[1]:
        reason = f"`{first}` and `{second}` must be equally long, but hold {counts[0]} and "
        raise Refusal("length-mismatch", f"{reason}{counts[1]}", node)


def too_few(node: object, field: str, least: str = "one item") -> Refusal:
    return Refusal("too-few", f"`{type(node).__name__}` needs at least {least} here", node, field)
