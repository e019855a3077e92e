"""What patterns and replacements share: their escapes, and their errors."""

from __future__ import annotations

from typing import Any

CONTROLS = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v", "\\": "\\"}
DIGITS = "0123456789"


class error(Exception):
    __module__ = "re"

    def __init__(self, msg: str, pattern: Any = None, pos: int | None = None) -> None:
        self.msg, self.pattern, self.pos = msg, pattern, pos
        self.lineno = self.colno = None
        if pattern is not None and pos is not None:
            lines = pattern[:pos].split("\n")
            self.lineno, self.colno = len(lines), len(lines[-1]) + 1
            msg += f" at position {pos}"
            if "\n" in pattern:
                msg += f" (line {self.lineno}, column {self.colno})"
        super().__init__(msg)


class Reader:
    """A place in a pattern or in a replacement."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0

    def fail(self, message: str, back: int = 0) -> error:
        return error(message, self.text, self.at - back)

    def peek(self) -> str:
        return self.text[self.at : self.at + 1]

    def take(self, ending: str) -> str:
        """The next character. `ending` is the complaint if there is none."""
        char = self.peek()
        if not char:
            raise self.fail(ending, 1 if ending[:3] == "bad" else 0)
        self.at += 1
        return char

    def accept(self, word: str) -> bool:
        found = self.text[self.at : self.at + len(word)] == word
        if found:
            self.at += len(word)
        return found

    def run(self, allowed: str, most: int) -> str:
        start = self.at
        while self.at - start < most and self.peek() and self.peek() in allowed:
            self.at += 1
        return self.text[start : self.at]

    def name(self, closer: str) -> str:
        end = self.text.find(closer, self.at)
        if end == self.at or not self.peek():
            raise self.fail("missing group name")
        if end < 0:
            raise self.fail(f"missing {closer}, unterminated name")
        name, self.at = self.text[self.at : end], end + 1
        return name

    def numeral(self, in_class: bool) -> int | str:
        """After a backslash and before a digit: a character in octal, or a group's number."""
        start = self.at
        digits = self.run("01234567", 3)
        if len(digits) == 3 or digits[:1] == "0" or (in_class and digits):
            if int(digits, 8) > 255:
                raise self.fail(f"octal escape value \\{digits} outside of range 0-0o377", 4)
            return chr(int(digits, 8))
        self.at = start
        if in_class:
            raise self.fail(f"bad escape \\{self.peek()}", 1)
        return int(self.run(DIGITS, 2))


def read_template(text: str, count: int, names: dict[str, int]) -> list[Any]:
    """A replacement as a list of texts and the numbers of groups."""
    reader = Reader(text)
    parts: list[Any] = []
    while reader.peek():
        part: Any = reader.take("")
        if part == "\\":
            start = reader.at
            if reader.accept("g<"):
                name, start = reader.name(">"), start + 2
                part = names.get(name) if name.strip(DIGITS) else int(name)
                if part is None:
                    raise IndexError(f"unknown group name {name!r}")
            elif reader.peek() and reader.peek() in DIGITS:
                part = reader.numeral(False)
            else:
                char = reader.take("bad escape (end of pattern)")
                if char not in CONTROLS and ("a" <= char <= "z" or "A" <= char <= "Z"):
                    raise reader.fail(f"bad escape \\{char}", 2)
                part = CONTROLS.get(char, "\\" + char)
            if isinstance(part, int) and part > count:
                raise reader.fail(f"invalid group reference {part}", reader.at - start)
        parts.append(part)
    return parts
