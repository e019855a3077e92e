"""The patterns of a `match` statement."""

from __future__ import annotations

from collections.abc import Sequence

from compilerkit_core.nodes import Node, node
from py_astgen.nodes.expressions import Identifier, Value, expr


class pattern(Node):
    __slots__ = ()


@node
class MatchValue(pattern):
    value: expr


@node
class MatchSingleton(pattern):
    value: Value


@node
class MatchSequence(pattern):
    patterns: Sequence[pattern] = ()


@node
class MatchMapping(pattern):
    keys: Sequence[expr] = ()
    patterns: Sequence[pattern] = ()
    rest: Identifier | None = None


@node
class MatchClass(pattern):
    cls: expr
    patterns: Sequence[pattern] = ()
    kwd_attrs: Sequence[Identifier] = ()
    kwd_patterns: Sequence[pattern] = ()


@node
class MatchStar(pattern):
    name: Identifier | None = None


@node
class MatchAs(pattern):
    pattern: pattern | None = None
    name: Identifier | None = None


@node
class MatchOr(pattern):
    patterns: Sequence[pattern]
