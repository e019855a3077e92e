"""Wrapping, filling and indenting text."""

from __future__ import annotations

from typing import Any

from transpile_hooks import js


def _shape(char: str) -> str:
    """A hyphen, `a` for a letter, `0` for a digit, `.` for what may end a word, or `?`."""
    if char.isalnum() or char == "_":
        return "0" if char.isdecimal() else "a"
    return "-" if char == "-" else "." if char in "!\"'&.,?" else "?"


def _dash_length(shapes: str, start: int) -> int:
    """The length of a dash like `--` between two words, if one starts here."""
    end = start
    while shapes[end] == "-":
        end += 1
    return (
        end - start if end - start > 1 and shapes[start - 1] in "a0." and shapes[end] in "a0" else 0
    )


def _pieces(text: str, at_hyphens: bool) -> list[str]:
    """Runs of white space, and the parts of words between which a line may break."""
    pieces: list[str] = []
    for run in js(r"$0.match(/[\t-\r ]+|[^\t-\r ]+/g) ?? []", str(text)):
        if at_hyphens and "-" in run:
            pieces += _parts(run)
        else:
            pieces.append(run)
    return pieces


def _parts(word: str) -> list[str]:
    """A word, cut after its hyphens and around its dashes."""
    margin = 4
    shapes = " " * margin + "".join([_shape(char) for char in word]) + " " * margin
    parts: list[str] = []
    start, dash_end = 0, 0
    for at in range(margin, margin + len(word)):
        breaks = False
        if shapes[at] == "-" and _dash_length(shapes, at):
            breaks, dash_end = True, at + _dash_length(shapes, at)
        elif shapes[at - 1] == "-":
            follows = shapes[at - 3 : at] == "aa-" or shapes[at - 4 : at] == "a-a-"
            precedes = shapes[at : at + 2] == "aa" or shapes[at : at + 3] == "a-a"
            breaks = at == dash_end or (follows and precedes)
        if breaks:
            parts.append(word[start : at - margin])
            start = at - margin
    return [*parts, word[start:]]


def _ends_sentence(word: str) -> bool:
    bare = word[:-1] if word[-1] in "\"'" else word
    return len(bare) > 1 and bare[-1] in ".!?" and "a" <= bare[-2] <= "z"


class TextWrapper:
    def __init__(
        self,
        width: int = 70,
        initial_indent: str = "",
        subsequent_indent: str = "",
        expand_tabs: bool = True,
        replace_whitespace: bool = True,
        fix_sentence_endings: bool = False,
        break_long_words: bool = True,
        drop_whitespace: bool = True,
        break_on_hyphens: bool = True,
        tabsize: int = 8,
        *,
        max_lines: int | None = None,
        placeholder: str = " [...]",
    ) -> None:
        self.width, self.max_lines, self.placeholder = width, max_lines, placeholder
        self.initial_indent, self.subsequent_indent = initial_indent, subsequent_indent
        self.expand_tabs, self.tabsize = expand_tabs, tabsize
        self.replace_whitespace, self.drop_whitespace = replace_whitespace, drop_whitespace
        self.break_long_words, self.break_on_hyphens = break_long_words, break_on_hyphens
        self.fix_sentence_endings = fix_sentence_endings

    def _prepare(self, text: str) -> list[str]:
        if self.width <= 0:
            raise ValueError(f"invalid width {self.width!r} (must be > 0)")
        if self.max_lines is not None:
            last_indent = self.subsequent_indent if self.max_lines > 1 else self.initial_indent
            if len(last_indent + self.placeholder.lstrip()) > self.width:
                raise ValueError("placeholder too large for max width")
        if self.expand_tabs and "\t" in text:
            text = text.expandtabs(self.tabsize)
        if self.replace_whitespace:
            text = js(r'$0.replace(/[\t-\r]/g, " ")', str(text))
        pieces = _pieces(text, self.break_on_hyphens)
        if self.fix_sentence_endings:
            for at in range(1, len(pieces)):
                if pieces[at] == " " and _ends_sentence(pieces[at - 1]):
                    pieces[at] = "  "
        return pieces

    def _take_line(self, waiting: list[str], room: int) -> list[str]:
        """Move what fits off the end of `waiting`, which holds the text backwards."""
        line, left = [], room
        while waiting and len(waiting[-1]) <= left:
            left -= len(waiting[-1])
            line.append(waiting.pop())
        if waiting and len(waiting[-1]) > room:
            if self.break_long_words:
                word, cut = waiting.pop(), left if room > 0 else 1
                hyphen = word.rfind("-", 0, cut) if self.break_on_hyphens and len(word) > cut else 0
                if hyphen > 0 and word[:hyphen].strip("-"):
                    cut = hyphen + 1
                line.append(word[:cut])
                waiting.append(word[cut:])
            elif not line:
                line.append(waiting.pop())
        if self.drop_whitespace and line and not line[-1].strip():
            line.pop()
        return line

    def _truncated(self, lines: list[str], margin: str, line: list[str]) -> list[str]:
        limit = self.width - len(self.placeholder)
        while line and not (line[-1].strip() and len(margin + "".join(line)) <= limit):
            line.pop()
        if line:
            return [*lines, margin + "".join(line) + self.placeholder]
        if lines and len(lines[-1].rstrip()) <= limit:
            return [*lines[:-1], lines[-1].rstrip() + self.placeholder]
        return [*lines, margin + self.placeholder.lstrip()]

    def wrap(self, text: str) -> list[str]:
        waiting = self._prepare(text)[::-1]
        lines: list[str] = []
        while waiting:
            margin = self.subsequent_indent if lines else self.initial_indent
            if lines and self.drop_whitespace and not waiting[-1].strip():
                waiting.pop()
            line = self._take_line(waiting, self.width - len(margin))
            if not line:
                continue
            shown = margin + "".join(line)
            if self.max_lines is not None and len(lines) + 1 >= self.max_lines:
                is_blank = self.drop_whitespace and len(waiting) == 1 and not waiting[0].strip()
                if (waiting and not is_blank) or len(shown) > self.width:
                    return self._truncated(lines, margin, line)
            lines.append(shown)
        return lines

    def fill(self, text: str) -> str:
        return "\n".join(self.wrap(text))


def wrap(text: str, width: int = 70, **kwargs: Any) -> list[str]:
    return TextWrapper(width, **kwargs).wrap(text)


def fill(text: str, width: int = 70, **kwargs: Any) -> str:
    return TextWrapper(width, **kwargs).fill(text)


def shorten(text: str, width: int, **kwargs: Any) -> str:
    return fill(" ".join(text.split()), width, max_lines=1, **kwargs)


def dedent(text: str) -> str:
    lines = [line if line.strip(" \t") else "" for line in text.split("\n")]
    margins = [line[: len(line) - len(line.lstrip(" \t"))] for line in lines if line]
    common = margins[0] if margins else ""
    for margin in margins:
        while not margin.startswith(common):
            common = common[:-1]
    return "\n".join([line[len(common) :] for line in lines])


def indent(text: str, prefix: str, predicate: Any = None) -> str:
    wanted = predicate or (lambda line: line.strip())
    return "".join([prefix + line if wanted(line) else line for line in text.splitlines(True)])
