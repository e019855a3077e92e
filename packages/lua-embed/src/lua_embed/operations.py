"""Lets the sandbox see the operations that could lead to a long wait in Lua's C code.

`t[k] = f()` becomes, on the same line,

    do local v = f() n=n-1 if n<0 or k=="__mode" or k=="__call" then v=poll("store",t,k,v) end
    t[k]=v end

so every store to those two keys is seen, and a random sample of the others. A store whose
key is written out, and is neither those nor a large number, stays as it is (see stores.lua).

`a .. b` becomes `(sized(a .. b))`, so that no very long string goes unnoticed (see guard.lua).

The source has already been compiled by Lua, so it is known to be well formed.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from operator import itemgetter
from typing import NamedTuple

from compilerkit_core.depth import deep_recursion
from lua_embed.tokens import STRING, Spend, tokens

_WATCHED = (b"__mode", b"__call")
_OPERATION = re.compile(rb"(?<!\.)\.\.(?!\.)|\.{5}|\]\s*+(?:=[^=]|,|--)|__mode|__call")
_PLAIN_INDEX = re.compile(rb"""\[(?:\d{1,7}|(["'])(?!__)[\w /-]*+\1)\]""")
_HARMLESS_KEY = re.compile(rb"""\d{1,7}|(["'])(?!__mode|__call)[^"'\\]*+\1""")
_STRING = re.compile(STRING, re.DOTALL)
_PATH = re.compile(rb"(?:[\w\]]|\.(?!\.)|\[(?!\[)){1,200}")
_UNARY = frozenset(b"not - # ~".split())
_LOOSER_THAN_CONCAT = frozenset(b"== ~= < <= > >= and or & | ~ << >>".split())
_BINARY = _LOOSER_THAN_CONCAT | frozenset(b"+ - * / // % ^ ..".split())
_WORD_VALUES = frozenset(b"nil true false ...".split())
_SUFFIXES = frozenset(b". [ : ( {".split())
_BLOCK_ENDS = frozenset([b"", b"end", b"else", b"elseif", b"until"])
_MOST_UNSEEN_KEYS = 4096

Span = tuple[int, int]


class _Target(NamedTuple):
    """A name, `table.key` or `table[key]`."""

    start: int
    table_end: int = 0
    opening: int = 0
    """Where the `.` or the `[` is; 0 for a name."""
    key: Span = (0, 0)
    closing: int = 0
    """Where the `]` is, if there is one."""


class _Held(NamedTuple):
    """The temporaries that hold the tables and keys of one assignment."""

    stem: bytes
    assigned: list[bytes]
    """The variables among the targets still to come, which cannot stand for themselves."""
    names: list[bytes]

    def add(self) -> bytes:
        self.names.append(b"%s%d" % (self.stem, len(self.names)))
        return self.names[-1]


class _Rewriter:
    """A parser that keeps nothing but the locals in scope and the edits to make."""

    def __init__(self, source: bytes, budget: bytes, spend: Spend, *, compact: bool) -> None:
        self.source, self.budget, self.poll = source, budget, budget + b"_poll"
        self.compact = compact
        self.stem = budget + b"_" if b"_stored" in source else b"_stored"
        self.edits: list[tuple[int, int, bytes]] = []
        self.locals: list[bytes] = []
        """Those of the innermost function. Lua reads them when it stores, not before."""
        self.enclosing: list[list[bytes]] = []
        self.spend = spend
        self._next = tokens(source, lambda: spend(0)).__next__
        self.advance()

    def advance(self) -> None:
        self.match = match = self._next()
        self.kind = kind = match.lastgroup or ""
        self.token = match[kind]

    @property
    def here(self) -> int:
        return self.match.start(self.kind)

    @property
    def behind(self) -> int:
        """Where the previous token ends."""
        return self.match.start()

    def take(self) -> bytes:
        token = self.token
        self.advance()
        return token

    # Statements.

    def block(self, *names: bytes) -> None:
        """Statements in a scope that has these names, up to their end, or past their `until`."""
        outer = len(self.locals)
        self.locals += names
        while self.token not in _BLOCK_ENDS:
            _STATEMENTS.get(self.token, _Rewriter.call_or_assignment)(self)
        if self.token == b"until":
            self.advance()
            self.expression()
        del self.locals[outer:]

    def do(self, *names: bytes) -> None:
        self.advance()
        self.block(*names)
        self.advance()

    def repeat(self) -> None:
        self.advance()
        self.block()

    def while_(self) -> None:
        self.advance()
        self.expression()
        self.do()

    def if_(self) -> None:
        while (word := self.take()) != b"end":
            if word != b"else":
                self.expression()
                self.advance()
            self.block()

    def for_(self) -> None:
        names = self.names()
        self.advance()
        self.expressions()
        self.do(*names)

    def local(self) -> None:
        names = self.names()
        if names == [b"function"]:
            self.locals.append(self.token)
            self.function()
            return
        if self.token == b"=":
            self.advance()
            self.expressions()
        self.locals += names

    def names(self) -> list[bytes]:
        """The names that follow the present token."""
        names: list[bytes] = []
        while not names or self.token == b",":
            self.advance()
            names.append(self.take())
            if self.token == b"<":
                self.skip_past(b">")
        return names

    def skip_past(self, token: bytes) -> list[bytes]:
        return list(iter(self.take, token))

    def function(self) -> None:
        is_method = b":" in self.skip_past(b"(")
        names = [name for name in self.skip_past(b")") if name not in (b",", b"...")]
        self.enclosing.append(self.locals)
        self.locals = names + [b"self"] * is_method
        self.block()
        self.advance()
        self.locals = self.enclosing.pop()

    def return_(self) -> None:
        self.advance()
        if self.token not in _BLOCK_ENDS and self.token != b";":
            self.expressions()

    def goto(self) -> None:
        self.advance()
        self.advance()

    def label(self) -> None:
        self.advance()
        self.skip_past(b"::")

    def call_or_assignment(self) -> None:
        targets, marks = [self.suffixed()], []
        while self.token in (b",", b"="):
            marks.append(self.here)
            if self.take() == b"=":
                self.expressions()
                if any(map(self.needs_check, targets)):
                    self.rewrite(targets, marks)
                return
            targets.append(self.suffixed())

    # Expressions.

    def expressions(self) -> None:
        self.expression()
        while self.token == b",":
            self.advance()
            self.expression()

    def expression(self) -> None:
        first, place, joins = self.match, len(self.edits), False
        while True:
            while self.token in _UNARY:
                self.advance()
            if self.kind in ("number", "string") or self.token in _WORD_VALUES:
                self.advance()
            elif self.token == b"{":
                self.constructor()
            elif self.token == b"function":
                self.function()
            else:
                self.suffixed()
            operator = self.token
            if joins and (operator in _LOOSER_THAN_CONCAT or operator not in _BINARY):
                start = first.start(first.lastgroup or "")
                self.edits.insert(place, (start, start, b"(%s_sized(" % self.budget))
                self.insert(self.behind, b"))")
                self.spend(400)
            if operator not in _BINARY:
                return
            self.advance()
            if operator in _LOOSER_THAN_CONCAT:
                first, place, joins = self.match, len(self.edits), False
            elif operator == b"..":
                joins = True

    def suffixed(self) -> _Target:
        start = self.here
        last: tuple[int, int, Span, int] = 0, 0, (start, self.match.end()), 0
        if self.take() == b"(":
            self.expression()
            self.advance()
        while self.token in _SUFFIXES or self.kind == "string":
            if self.token == b"{":
                self.constructor()
                continue
            table_end, opening, token = self.behind, self.here, self.take()
            if token == b"[":
                key_start = self.here
                self.expression()
                last = table_end, opening, (key_start, self.behind), self.here
            elif token in (b".", b":"):
                last = table_end, opening, self.match.span(self.kind), 0
            elif token != b"(":
                continue
            elif self.token != b")":
                self.expressions()
            self.advance()
        return _Target(start, *last)

    def constructor(self) -> None:
        start, computed_keys = self.here, 0
        self.advance()
        while self.token != b"}":
            if self.token == b"[":
                computed_keys += 1
                self.advance()
            elif self.token in (b",", b";", b"=", b"]"):
                self.advance()
            else:
                self.expression()
        self.advance()
        if computed_keys > _MOST_UNSEEN_KEYS:
            self.insert(start, b'(%s("built",' % self.poll)
            self.insert(self.behind, b"))")

    # Edits.

    def text(self, start: int, end: int) -> bytes:
        return self.source[start:end]

    def insert(self, place: int, text: bytes) -> None:
        self.edits.append((place, place, text))

    def replace(self, start: int, end: int, text: bytes = b" ") -> None:
        self.edits.append((start, end, text))

    def needs_check(self, target: _Target) -> bool:
        if target.closing:
            return not _HARMLESS_KEY.fullmatch(self.source, *target.key)
        return self.text(*target.key) in _WATCHED

    def rewrite(self, targets: list[_Target], marks: list[int]) -> None:
        """Change the assignment that has just ended. `marks` are its commas and its `=`."""
        checked = list(filter(self.needs_check, targets))
        if self.compact and all([target.opening for target in checked]):
            for target in checked:
                self.insert(target.start, b' %s("guard",' % self.poll)
                self.insert(target.table_end, b")")
            self.spend(400 * len(checked))
            return
        assigned = [self.text(*target.key) for target in targets if not target.opening]
        held = _Held(self.stem + b"_", assigned, [])
        place = len(self.edits)
        values = [b"%s%d" % (self.stem, number) for number in range(len(targets))]
        stores = [self.store(*pair, held) for pair in zip(targets, values, strict=True)]
        for mark in marks:
            self.replace(mark, mark + 1)
        head = b" do local %s=" % b",".join(held.names + values)
        self.edits.insert(place, (targets[0].start, targets[0].start, head))
        tail = b" %s end " % b" ".join(reversed(stores))  # Lua stores from right to left.
        self.insert(self.behind, tail)
        self.spend(2 * len(tail) + 800 * len(targets))

    def name_at(self, start: int, end: int) -> bytes:
        return self.text(start, end) if end - start < 256 else b""

    def hold(self, start: int, end: int, held: _Held) -> bytes:
        """A name for the value of this expression."""
        name = self.name_at(start, end)
        if name in self.locals and name not in held.assigned:
            self.replace(start, end)
            return name
        self.insert(end, b",")
        return held.add()

    def operands(self, target: _Target, held: _Held) -> tuple[bytes, bytes]:
        """Names for a table and a key, each read at the moment when Lua would read it."""
        name = self.name_at(target.start, target.table_end)
        is_upvalue = name not in self.locals and any([name in names for names in self.enclosing])
        if is_upvalue:
            self.replace(target.start, target.table_end)
        else:
            name = self.hold(target.start, target.table_end, held)
        self.replace(target.opening, target.opening + 1)
        if target.closing:
            key = self.hold(*target.key, held)
            self.replace(target.closing, target.closing + 1)
        else:
            key = b'"%s"' % self.text(*target.key)
            self.replace(*target.key)
        is_field = not target.closing or _STRING.fullmatch(self.source, *target.key)
        if is_upvalue and (name in held.assigned or not is_field):
            self.insert(target.closing + 1 if target.closing else target.key[1], name + b",")
            name = held.add()
        return name, key

    def store(self, target: _Target, value: bytes, held: _Held) -> bytes:
        """Take a target out of its assignment, and give the statements that store into it."""
        budget, poll = self.budget, self.poll
        if not target.opening:
            self.replace(*target.key)
            store = b"%s=%s" % (held.assigned.pop(0), value)
            guarded = b'do local _ENV=%s("guard",_ENV) %s end' % (poll, store)
            return guarded if self.needs_check(target) else store
        table, key = self.operands(target, held)
        steps = []
        path = _PATH.fullmatch(self.source, target.start, target.table_end)
        if path and path[0] != table:
            # Fails as the store would have, with the name that the script's author knows.
            steps.append(b"if not %s and %s[1] then end" % (table, path[0]))
        if self.needs_check(target):
            steps.append(
                b'%s=%s-1 if %s<0 or %s=="__mode" or %s=="__call" then %s=%s("store",%s,%s,%s) end'
                % (budget, budget, budget, key, key, value, poll, table, key, value)
            )
        return b" ".join([*steps, b"%s[%s]=%s" % (table, key, value)])


_STATEMENTS: dict[bytes, Callable[[_Rewriter], None]] = {
    b";": _Rewriter.advance,
    b"::": _Rewriter.label,
    b"break": _Rewriter.advance,
    b"do": _Rewriter.do,
    b"for": _Rewriter.for_,
    b"function": _Rewriter.function,
    b"goto": _Rewriter.goto,
    b"if": _Rewriter.if_,
    b"local": _Rewriter.local,
    b"repeat": _Rewriter.repeat,
    b"return": _Rewriter.return_,
    b"while": _Rewriter.while_,
}


def has_operations(source: bytes) -> bool:
    """False for most chunks that have nothing to check, which then need not be parsed."""
    return bool(_OPERATION.search(_PLAIN_INDEX.sub(b" ", source)))


def check_operations(source: bytes, budget: bytes, spend: Spend, *, compact: bool) -> bytes:
    """`compact` code is slower, but fits a function that has used up Lua's 200 locals."""
    rewriter = _Rewriter(source, budget, spend, compact=compact)
    with deep_recursion():
        rewriter.block()
    pieces: list[bytes] = []
    copied = 0
    for start, end, text in sorted(rewriter.edits, key=itemgetter(0)):
        pieces += source[copied:start], text
        copied = end
    return b"".join([*pieces, source[copied:]])
