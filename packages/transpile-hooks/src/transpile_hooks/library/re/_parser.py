"""Reading a pattern in Python's syntax into a tree of tuples.

("set", source)                 one character, as JavaScript spells its class
("assert", source)              an anchor, in JavaScript
("sequence", nodes)  ("either", nodes)  ("group", number, node)  ("atomic", node)
("repeat", node, least, most or -1, is_greedy)
("look", node, how far behind it starts, is_wanted)
("again", number, ignores_case)  ("if", number, node, node)
"""

from __future__ import annotations

from typing import Any

from ._reader import CONTROLS, DIGITS, Reader, error

IGNORECASE, LOCALE, MULTILINE, DOTALL, UNICODE, VERBOSE, ASCII = 2, 4, 8, 16, 32, 64, 256
WORD = "\\p{L}\\p{N}_"
BOUNDARY = f"(?:(?<=[{WORD}])(?![{WORD}])|(?<![{WORD}])(?=[{WORD}]))"
_LETTERS = {"i": 2, "L": 4, "m": 8, "s": 16, "u": 32, "x": 64, "a": 256}


def _spelled(char: str) -> str:
    return char if "a" <= char <= "z" or "A" <= char <= "Z" else f"\\u{{{hex(ord(char))[2:]}}}"


def width(node: Any, groups: dict[int, Any]) -> tuple[int, int]:
    """The least and the most characters that a node matches."""
    kind = node[0]
    if kind == "set":
        return 1, 1
    if kind == "again":
        return width(groups[node[1]], groups)
    if kind in ("group", "atomic"):
        return width(node[-1], groups)
    if kind == "repeat":
        least, most = width(node[1], groups)
        return least * node[2], most * (1 << 30 if node[3] < 0 else node[3])
    if kind in ("assert", "look"):
        return 0, 0
    parts = [width(part, groups) for part in (node[2:] if kind == "if" else node[1])]
    lows, highs = [part[0] for part in parts], [part[1] for part in parts]
    return (sum(lows), sum(highs)) if kind == "sequence" else (min(lows), max(highs))


class Parser(Reader):
    def __init__(self, text: str, flags: int, is_binary: bool) -> None:
        super().__init__(text)
        self.is_binary = is_binary
        self.flags = flags
        self.count = 0
        self.names: dict[str, int] = {}
        self.closed: dict[int, Any] = {}
        # JavaScript's `i` flag covers the whole pattern and all of Unicode, or nothing.
        self.spells_cases = is_binary
        self.tree = self.whole()
        if self.flags & IGNORECASE and self.flags & ASCII:
            self.spells_cases = True
        if self.spells_cases:
            self.at, self.count, self.names, self.closed = 0, 0, {}, {}
            self.tree = self.whole()

    def whole(self) -> Any:
        tree = self.choices()
        if self.peek():
            raise self.fail("unbalanced parenthesis")
        return tree

    def is_ascii(self) -> bool:
        return self.is_binary or bool(self.flags & ASCII)

    def choices(self) -> Any:
        branches = [self.sequence()]
        while self.accept("|"):
            branches.append(self.sequence())
        return branches[0] if len(branches) == 1 else ("either", branches)

    def sequence(self) -> Any:
        items: list[Any] = []
        is_repeated = False
        while self.peek() not in ("", "|", ")"):
            start = self.at
            if self.flags & VERBOSE and self.run(" \t\n\r\f\v", 1):
                continue
            if self.flags & VERBOSE and self.accept("#"):
                self.at = self.text.find("\n", start) + 1 or len(self.text)
            elif bounds := self.bounds():
                if is_repeated or not items or items[-1][0] == "assert":
                    raise self.fail(
                        "multiple repeat" if is_repeated else "nothing to repeat", self.at - start
                    )
                manner = self.run("?+", 1)
                node = ("repeat", items.pop(), bounds[0], bounds[1], manner != "?")
                items.append(("atomic", node) if manner == "+" else node)
                is_repeated = True
            elif atom := self.atom():
                items.append(atom)
                is_repeated = False
        return "sequence", items

    def bounds(self) -> Any:
        start = self.at
        if mark := self.run("*+?", 1):
            return (1 if mark == "+" else 0), (1 if mark == "?" else -1)
        if self.accept("{") and self.peek() != "}":
            least = self.run(DIGITS, 10)
            most = self.run(DIGITS, 10) if self.accept(",") else least
            if self.accept("}"):
                if most and int(most) < int(least or "0"):
                    raise self.fail("min repeat greater than max repeat", self.at - start - 1)
                return int(least or "0"), int(most or "-1")
        self.at = start
        return None

    def atom(self) -> Any:
        char = self.take("")
        by_line = self.flags & MULTILINE
        if char == "(":
            return self.group(self.at - 1)
        if char == "[":
            return self.members()
        if char == ".":
            return "set", "[^]" if self.flags & DOTALL else "[^\\n]"
        if char == "^":
            return "assert", "(?<![^\\n])" if by_line else "^"
        if char == "$":
            return "assert", "(?![^\\n])" if by_line else "(?=\\n?$)"
        if char != "\\":
            return self.one(char)
        if anchor := self.run("AZbB", 1):
            edge = "\\b" if self.is_ascii() else BOUNDARY
            return "assert", {"A": "^", "Z": "$", "b": edge, "B": f"(?!{edge}|^$)"}[anchor]
        if letter := self.run("dswDSW", 1):
            return "set", f"[{'^' if letter < 'a' else ''}{self.category(letter)}]"
        start = self.at
        meant = self.escape(False)
        return self.one(meant) if isinstance(meant, str) else self.reference(meant, self.at - start)

    def one(self, char: str) -> Any:
        others = self.other_cases(char, char)
        return "set", f"[{_spelled(char)}{others}]" if others else _spelled(char)

    def other_cases(self, first: str, last: str) -> str:
        if not (self.spells_cases and self.flags & IGNORECASE):
            return ""
        end = min(ord(last) + 1, 128 if self.is_ascii() else 0x2000)
        both = [
            case
            for code in range(ord(first), end)
            for case in (chr(code).lower(), chr(code).upper())
        ]
        return "".join(
            [_spelled(case) for case in both if len(case) == 1 and not first <= case <= last]
        )

    def category(self, letter: str) -> str:
        place = "dswDSW".find(letter) % 3
        if self.is_ascii():
            return ["\\d", "\\t-\\r ", "\\w"][place]
        return ["\\p{Nd}", "\\p{White_Space}\\x1c-\\x1f", WORD][place]

    def escape(self, in_class: bool) -> Any:
        if self.peek() and self.peek() in DIGITS:
            return self.numeral(in_class)
        char = self.take("bad escape (end of pattern)")
        if size := {"x": 2, "u": 4, "U": 8}.get(char):
            digits = self.run("0123456789abcdefABCDEF", size)
            if len(digits) < size:
                raise self.fail(f"incomplete escape \\{char}{digits}", len(digits) + 2)
            return chr(int(digits, 16))
        if char not in CONTROLS and _spelled(char) == char:
            raise self.fail(f"bad escape \\{char}", 2)
        return CONTROLS.get(char, char)

    def member(self, start: int) -> str:
        """One character of a class, or a backslash and the letter of a category."""
        if not self.peek():
            raise self.fail("unterminated character set", self.at - start)
        if not self.accept("\\"):
            return self.take("")
        letter = self.run("dswDSW", 1)
        return "\\" + letter if letter else self.escape(True)

    def members(self) -> Any:
        start = self.at - 1
        is_negated = self.accept("^")
        inside = ""
        complements: list[Any] = []
        while not ((inside or complements) and self.accept("]")):
            begin = self.at
            first = self.member(start)
            if self.text[self.at : self.at + 2] != "-]" and self.accept("-"):
                last = self.member(start)
                if len(first + last) > 2 or last < first:
                    raise self.fail(
                        f"bad character range {self.text[begin : self.at]}", self.at - begin
                    )
                inside += f"{_spelled(first)}-{_spelled(last)}{self.other_cases(first, last)}"
            elif len(first) == 1:
                inside += _spelled(first) + self.other_cases(first, first)
            elif first[1] < "a":
                complements.append(f"[^{self.category(first[1])}]")
            else:
                inside += self.category(first[1])
        if not complements:
            return "set", f"[{'^' if is_negated else ''}{inside}]"
        # A look-ahead, since overlapping choices would multiply the ways to backtrack.
        return "set", f"(?:(?{'!' if is_negated else '='}[{inside}]|{'|'.join(complements)})[^])"

    def reference(self, number: int, length: int) -> Any:
        if number > self.count:
            raise self.fail(f"invalid group reference {number}", length)
        if number not in self.closed:
            raise self.fail("cannot refer to an open group", length + 1)
        return "again", number, bool(self.flags & IGNORECASE)

    def group_name(self, closer: str, is_known: bool) -> str:
        name = self.name(closer)
        if not name.isidentifier():
            raise self.fail(f"bad character in group name {name!r}", len(name) + 1)
        if is_known and name not in self.names:
            raise self.fail(f"unknown group name {name!r}", len(name) + 1)
        if not is_known and name in self.names:
            places = f"as group {self.count + 1}; was group {self.names[name]}"
            raise self.fail(f"redefinition of group name {name!r} {places}", len(name) + 1)
        return name

    def close(self, node: Any, start: int) -> Any:
        if not self.accept(")"):
            raise self.fail("missing ), unterminated subpattern", self.at - start)
        return node

    def group(self, start: int) -> Any:
        if self.accept("?P<"):
            self.names[self.group_name(">", False)] = self.count + 1
        elif self.accept("?"):
            return self.extension(start)
        number = self.count = self.count + 1
        self.closed[number] = self.close(self.choices(), start)
        return "group", number, self.closed[number]

    def extension(self, start: int) -> Any:
        if self.accept("P="):
            name = self.group_name(")", True)
            return self.reference(self.names[name], len(name))
        if self.accept("#"):
            self.at = self.text.find(")", self.at) + 1
            if not self.at:
                raise self.fail("missing ), unterminated comment", -start)
            return None
        if self.accept(">"):
            return "atomic", self.close(self.choices(), start)
        if self.accept("("):
            digits = self.run(DIGITS, 9)
            number = (
                int(self.close(digits, start)) if digits else self.names[self.group_name(")", True)]
            )
            yes = self.sequence()
            return self.close(
                ("if", number, yes, self.sequence() if self.accept("|") else ("sequence", [])),
                start,
            )
        for opener in "=", "!", "<=", "<!":
            if self.accept(opener):
                inner = self.close(self.choices(), start)
                least, most = width(inner, self.closed)
                if opener[0] == "<" and least != most:
                    raise error("look-behind requires fixed-width pattern")
                return "look", inner, least if opener[0] == "<" else 0, opener[-1] == "="
        return self.flagged(start)

    def flagged(self, start: int) -> Any:
        outer = self.flags
        added = sum([_LETTERS[letter] for letter in self.run("iLmsuxa", 7)])
        removed = (
            sum([_LETTERS[letter] for letter in self.run("imsx", 4)]) if self.accept("-") else 0
        )
        if added and not removed and self.accept(")"):
            if self.text[:start].strip("(?iLmsuxa) \n\t"):
                raise self.fail("global flags not at the start of the expression", self.at - start)
            self.flags |= added
            return None
        if not self.accept(":"):
            if added or removed:
                raise self.fail("unknown flag" if self.peek().isalpha() else "missing -, : or )")
            self.run("P<", 1)
            self.take("unexpected end of pattern")
            raise self.fail(
                f"unknown extension {self.text[start + 1 : self.at]}", self.at - start - 1
            )
        self.flags = (outer | added) & ~removed & ~(ASCII if added & UNICODE else 0)
        if (outer | self.flags) & IGNORECASE and (outer ^ self.flags) & (IGNORECASE | ASCII):
            self.spells_cases = True
        inner = self.close(self.choices(), start)
        self.flags = outer
        return "sequence", [inner]
