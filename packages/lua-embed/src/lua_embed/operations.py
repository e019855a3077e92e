"""Lets the sandbox see the operations that could lead to a long wait in Lua's C code.

`t[k] = f()` becomes, on the same line,

    do local v = f() n=n-1 if n<0 or k=="__mode" or k=="__call" then v=poll("store",t,k,v) end
    t[k]=v end

so every store to those two keys is seen, and a random sample of the others. A store whose
key is written out, and is neither those nor a large number, stays as it is (see stores.lua).
A key that is made of integer `for` variables is only checked if it turns out to be large.
With `all_keys`, those that are written out are checked too.

`a .. b` becomes `(sized(a .. b))`, so that no very long string goes unnoticed (see guard.lua).

The source has already been compiled by Lua, so it is known to be well formed.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from compilerkit_core.depth import deep_recursion
from lua_embed.tokens import STRING, Spend, tokens

_WATCHED = (b"__mode", b"__call")
_OPERATION = re.compile(rb"(?<!\.)\.\.(?!\.)|\.{5}|\]\s*+(?:=[^=]|,|--)|__mode|__call")
_PLAIN_INDEX = re.compile(rb"""\[(?:\d{1,7}|(["'])(?!__)[\w /-]*+\1)\]""")
_HARMLESS_KEY = re.compile(rb"""\d{1,7}|(["'])(?!__mode|__call)[^"'\\]*+\1""")
_STRING = re.compile(STRING, re.DOTALL)
_PATH = re.compile(rb"(?:[\w\]]|\.(?!\.)|\[(?!\[)){1,200}")
_LAST_FIELD = re.compile(rb"\.\s*+(\w++)\Z")
_NAME = re.compile(rb"[( ]*+(\w++)[) ]*+")
_ARITHMETIC = re.compile(rb"(?:[\w\s()+*%-]|//){1,200}")
_NOT_INTEGER = re.compile(rb"\b(?!\d{1,18}\b)\w+")
_IF_LARGE = b"if %s&-0x1000000~=0 then"
_LARGE_TEST = re.compile(_IF_LARGE % rb"\w+")
_UNARY = frozenset(b"not - # ~".split())
_LOOSER_THAN_CONCAT = frozenset(b"== ~= < <= > >= and or & | ~ << >>".split())
_BINARY = _LOOSER_THAN_CONCAT | frozenset(b"+ - * / // % ^ ..".split())
_WORD_VALUES = frozenset(b"nil true false ...".split())
_SUFFIXES = frozenset(b". [ : ( {".split())
_BLOCK_ENDS = frozenset([b"", b"end", b"else", b"elseif", b"until"])
_MOST_UNSEEN_KEYS = 4096

Span = tuple[int, int]
Edit = tuple[int, int, bytes]
"""The start and end of a piece of the source, and what replaces it."""


class Style(NamedTuple):
    compact: bool
    """Slower code, which fits a function that has used up Lua's 200 locals."""
    all_keys: bool
    """For source that a script may have written so that its names collide."""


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

    def __init__(self, source: bytes, budget: bytes, spend: Spend, style: Style) -> None:
        self.source, self.budget, self.poll = source, budget, budget + b"_poll"
        self.compact, self.all_keys = style
        self.stem = budget + b"_" if b"_stored" in source else b"_stored"
        self.edits: list[Edit] = []
        self.locals: list[bytes] = []
        """Those of the innermost function. Lua reads them when it stores, not before."""
        self.enclosing: list[list[bytes]] = [[b"_ENV"]]
        self.counters: set[bytes] = set()
        """Integer `for` variables whose names have not been assigned or declared again, so far."""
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
        is_numeric = self.take() == b"="
        bounds = [self.spanned()]
        while self.token == b",":
            self.advance()
            bounds.append(self.spanned())
        place = len(self.edits)
        counts = is_numeric and all(map(self.is_integer, bounds[::2]))
        if counts:
            self.counters.add(names[0])
        self.do(*names)
        if counts and names[0] not in self.counters:  # It was trusted too soon.
            for index, (start, end, text) in enumerate(self.edits[place:], place):
                self.edits[index] = start, end, _LARGE_TEST.sub(b"do", text)
            self.spend(0)
        self.counters.discard(names[0])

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
        self.counters.difference_update(names)
        return names

    def skip_past(self, token: bytes) -> list[bytes]:
        return list(iter(self.take, token))

    def function(self) -> None:
        title = []
        while self.token != b"(":
            title.append((self.here, self.take()))
        self.advance()
        is_method = len(title) > 2 and title[-2][1] == b":"
        if self.all_keys and title[1:] and title[0][1] == b"function":
            self.guard_function(title, is_method)
        names = [name for name in self.skip_past(b")") if name not in (b",", b"...")]
        self.enclosing.append(self.locals)
        self.locals = names + [b"self"] * is_method
        self.counters.difference_update([word for _, word in title], self.locals)
        self.block()
        self.advance()
        self.locals = self.enclosing.pop()

    def guard_function(self, title: list[tuple[int, bytes]], is_method: bool) -> None:
        """`function a.b(` becomes `a.b=function(`, with a guard."""
        (keyword, _), (start, first), *rest = title
        if rest or self.is_global(first):
            dot = rest[-2][0] if rest else 0
            self.replace(keyword, keyword + len(b"function"))
            self.guard(_Target(start, dot, dot))
            self.replace(self.behind - 1, self.behind, b"=function(")
            if is_method:
                self.replace(dot, dot + 1, b".")
                self.insert(self.behind, b"self" if self.token == b")" else b"self,")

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
                if self.counters:
                    self.counters -= {self.text(*each.key) for each in targets if not each.opening}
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

    def spanned(self) -> Span:
        start = self.here
        self.expression()
        return start, self.behind

    def is_integer(self, span: Span) -> bool:
        return bool(_ARITHMETIC.fullmatch(self.source, *span)) and self.counters.issuperset(
            _NOT_INTEGER.findall(self.text(*span))
        )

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
            elif self.kind == "name":
                self.advance()
                if self.token in _SUFFIXES or self.kind == "string":
                    self.suffixes()
            else:
                self.suffixed()
            operator = self.token
            if joins and (operator in _LOOSER_THAN_CONCAT or operator not in _BINARY):
                start = first.start(first.lastgroup or "")
                self.edits.insert(place, (start, start, b"(%s_sized(" % self.budget))
                self.insert(self.behind, b"))")
                self.spend(400)
            if operator not in _BINARY:
                if operator == b"(":  # A new statement, which must not call what we added.
                    self.insert(self.behind, b";")
                return
            self.advance()
            if operator in _LOOSER_THAN_CONCAT:
                first, place, joins = self.match, len(self.edits), False
            elif operator == b"..":
                joins = True

    def suffixed(self) -> _Target:
        start = self.here
        name = start, self.match.end()
        if self.take() == b"(":
            self.expression()
            self.advance()
        return _Target(start, *self.suffixes() or (0, 0, name, 0))

    def suffixes(self) -> tuple[int, int, Span, int] | None:
        """Passes calls and indexes, and gives the last index as a `_Target` has it."""
        last = None
        while self.token in _SUFFIXES or self.kind == "string":
            if self.token == b"{":
                self.constructor()
                continue
            (table_end, end), token = self.match.span(), self.token
            opening = end - 1
            self.advance()
            if token == b"[":
                last = table_end, opening, self.spanned(), self.here
            elif token in (b".", b":"):
                last = table_end, opening, self.match.span(self.kind), 0
            elif token != b"(":
                continue
            elif self.token != b")":
                self.expressions()
            self.advance()
        return last

    def constructor(self) -> None:
        start, keys = self.here, 0
        self.advance()
        while self.token != b"}":
            if self.token in (b",", b";", b"=", b"[", b"]"):
                keys += self.token == (b"=" if self.all_keys else b"[")
                self.advance()
            else:
                self.expression()
        self.advance()
        if keys > _MOST_UNSEEN_KEYS:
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
            return self.all_keys or not _HARMLESS_KEY.fullmatch(self.source, *target.key)
        name = self.text(*target.key)
        return (self.all_keys or name in _WATCHED) and bool(target.opening or self.is_global(name))

    def is_global(self, name: bytes) -> bool:
        return not any([name in names for names in (self.locals, *self.enclosing)])

    def rewrite(self, targets: list[_Target], marks: list[int]) -> None:
        """Change the assignment that has just ended. `marks` are its commas and its `=`."""
        assigned = [self.text(*target.key) for target in targets if not target.opening]
        if self.compact or b"_ENV" in assigned:
            for target in filter(self.needs_check, targets):
                self.guard(target)
            return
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

    def guard(self, target: _Target) -> None:
        """Send a store through a proxy, which needs no temporary."""
        if target.opening:
            self.insert(target.start, b' %s("guard",' % self.poll)
            self.insert(target.table_end, b")")
        else:
            self.insert(target.start, b' %s("guard",_ENV).' % self.poll)
        self.spend(400)

    def name_at(self, start: int, end: int) -> bytes:
        return self.text(start, end) if end - start < 256 else b""

    def hold(self, start: int, end: int, held: _Held) -> bytes:
        """A name for the value of this expression."""
        name = _NAME.fullmatch(self.name_at(start, end))
        if name and name[1] in self.locals and name[1] not in held.assigned:
            self.replace(start, end)
            return name[1]
        self.insert(end, b",")
        return held.add()

    def operands(self, target: _Target, held: _Held) -> tuple[bytes, bytes]:
        """Names for a table and a key, each read at the moment when Lua would read it."""
        name = self.name_at(target.start, target.table_end)
        is_upvalue = name not in self.locals and not self.is_global(name)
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
        if target.opening:
            table, key = self.operands(target, held)
            steps = [b"%s[%s]=%s" % (table, key, value)]
        else:
            self.replace(*target.key)
            table, key = b"_ENV", b'"%s"' % held.assigned[0]
            steps = [b"%s=%s" % (held.assigned.pop(0), value)]
        if self.needs_check(target):
            budget, poll = self.budget, self.poll
            check = (
                b'%s=%s-1 if %s<0 or %s=="__mode" or %s=="__call" then %s=%s("store",%s,%s,%s) end'
                % (budget, budget, budget, key, key, value, poll, table, key, value)
            )
            is_integer = target.closing and self.is_integer(target.key)
            steps.append(b"%s %s end" % (_IF_LARGE % key, check) if is_integer else check)
        if table in held.names:
            steps.append(b"if not %s and %s[1] then end" % (table, self.named(target, table)))
        return b" ".join(reversed(steps))

    def named(self, target: _Target, table: bytes) -> bytes:
        """The temporary `table`, under the name that Lua's error would have given it."""
        ending = self.text(max(target.start, target.table_end - 200), target.table_end)
        if _PATH.fullmatch(self.source, target.start, target.table_end):
            return ending
        if field := _LAST_FIELD.search(ending):
            return b'({["%s"]=%s})["%s"]' % (field[1], table, field[1])
        if ending.endswith(b"]"):
            return b"({%s})[#{0}]" % table
        return b"(%s and %s)" % (table, table)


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


def check_operations(source: bytes, budget: bytes, spend: Spend, style: Style) -> list[Edit]:
    if not (style.all_keys or _OPERATION.search(_PLAIN_INDEX.sub(b" ", source))):
        return []  # Most chunks that have nothing to check need not be parsed.
    rewriter = _Rewriter(source, budget, spend, style)
    with deep_recursion():
        rewriter.block()
    return rewriter.edits
