"""Values laid out to fit a width."""

from __future__ import annotations

import re
import sys
from collections import (
    ChainMap,
    Counter,
    OrderedDict,
    UserDict,
    UserList,
    UserString,
    defaultdict,
    deque,
)
from dataclasses import fields, is_dataclass
from types import MappingProxyType, SimpleNamespace
from typing import Any

_BRACKETS: Any = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", dict: "{}"}


class _Rank:
    """Orders values of any types."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __lt__(self, other: _Rank) -> bool:
        try:
            return self.value < other.value
        except TypeError:
            return str(type(self.value)) < str(type(other.value))


def _shown_as(value: Any, *kinds: Any) -> Any:
    """The one of these types whose `repr` the value has."""
    for kind in kinds:
        if isinstance(value, kind) and type(value).__repr__ is kind.__repr__:
            return kind
    return None


class PrettyPrinter:
    def __init__(
        self,
        indent: int = 1,
        width: int = 80,
        depth: Any = None,
        stream: Any = None,
        *,
        compact: bool = False,
        sort_dicts: bool = True,
        underscore_numbers: bool = False,
    ) -> None:
        if indent < 0:
            raise ValueError("indent must be >= 0")
        if depth is not None and depth <= 0:
            raise ValueError("depth must be > 0")
        if not width:
            raise ValueError("width must be != 0")
        self._groups_digits = underscore_numbers
        self._step, self._width, self._depth, self._stream = indent, width, depth, stream
        self._is_compact, self._is_sorted = compact, sort_dicts

    def pprint(self, object: Any) -> None:
        (sys.stdout if self._stream is None else self._stream).write(self.pformat(object) + "\n")

    def pformat(self, object: Any) -> str:
        return self._laid_out(object, 0, 0, [])

    def _pairs(self, mapping: Any) -> list[Any]:
        pairs = list(mapping.items())
        return sorted(pairs, key=lambda pair: _Rank(pair[0])) if self._is_sorted else pairs

    def _flat(self, value: Any, around: list[Any]) -> str:
        if self._groups_digits and _shown_as(value, int):
            return f"{value:_d}"
        kind = _shown_as(value, dict, list, tuple)
        if kind is None or not value:
            return repr(value)
        if self._depth and len(around) >= self._depth:
            parts = ["..."]
        elif any(value is outer for outer in around):
            return f"<Recursion on {type(value).__name__} with id={id(value)}>"
        elif kind is dict:
            inner = [*around, value]
            parts = [
                f"{self._flat(k, inner)}: {self._flat(v, inner)}" for k, v in self._pairs(value)
            ]
        else:
            parts = [self._flat(item, [*around, value]) for item in value]
        opening, closing = _BRACKETS[kind]
        return opening + ", ".join(parts) + "," * (kind is tuple and len(value) == 1) + closing

    def _laid_out(self, value: Any, column: int, after: int, around: list[Any]) -> str:
        """The text from `column`, where `after` more characters must fit on its last line."""
        text = self._flat(value, around)
        if column + len(text) + after <= self._width or any(value is each for each in around):
            return text
        inner, name = [*around, value], type(value).__name__
        if _shown_as(value, str) and value:
            return self._string(value, column, after, not around)
        if kind := _shown_as(value, *_BRACKETS):
            return self._container(value, kind, column, after, inner) if value else text
        start = column + len(name) + 1
        if _shown_as(value, OrderedDict) and value:
            return f"{name}({self._laid_out(list(value.items()), start, after + 1, inner)})"
        if _shown_as(value, Counter) and value:
            return f"{name}({self._dict(value.most_common(), start, after + 1, inner)})"
        if _shown_as(value, defaultdict) and value:
            body = self._dict(self._pairs(value), start, after + 1, inner)
            return f"{name}({value.default_factory!r},\n{' ' * start}{body})"
        if _shown_as(value, deque) and value:
            bound = "" if value.maxlen is None else f",\n{' ' * start}maxlen={value.maxlen}"
            return f"{name}([{self._items(value, start, 2 if bound else after + 2, inner)}]{bound})"
        if _shown_as(value, UserDict, UserList, UserString):
            return self._laid_out(value.data, column, after, around)
        if _shown_as(value, bytes) and len(value) > 4:
            return self._bytes(value, column, after, not around)
        if _shown_as(value, bytearray):
            return f"{name}({self._bytes(bytes(value), start, after + 1, False)})"
        if _shown_as(value, MappingProxyType):
            return f"{name}({self._laid_out(value.copy(), start, after + 1, inner)})"
        if _shown_as(value, ChainMap):
            maps = [("", each) for each in value.maps]
            return f"{name}({self._rows(maps, start, after + 1, inner)})"
        if _shown_as(value, SimpleNamespace):
            name = text.partition("(")[0]
            labelled = [(f"{key}=", item) for key, item in vars(value).items()]
            return f"{name}({self._rows(labelled, column + len(name) + 1, after, inner)})"
        if is_dataclass(value) and text.startswith(type(value).__qualname__ + "("):
            names = [field.name for field in fields(value) if field.repr]
            labelled = [(f"{each}=", getattr(value, each)) for each in names]
            return f"{name}({self._rows(labelled, start, after, inner)})"
        return text

    def _container(self, value: Any, kind: Any, column: int, after: int, around: list[Any]) -> str:
        if kind is dict:
            return self._dict(self._pairs(value), column, after, around)
        opening, closing = _BRACKETS[kind]
        if kind is tuple and len(value) == 1:
            closing = ",)"
        if kind in (set, frozenset) and type(value) is not set:
            opening, closing = type(value).__name__ + "({", "})"
        items = sorted(value, key=_Rank) if kind in (set, frozenset) else value
        return (
            opening
            + self._items(items, column + len(opening) - 1, after + len(closing), around)
            + closing
        )

    def _dict(self, pairs: Any, column: int, after: int, around: list[Any]) -> str:
        labelled = [(f"{self._flat(key, around)}: ", item) for key, item in pairs]
        rows = self._rows(labelled, column + self._step, after + 1, around)
        return "{" + " " * (self._step - 1) + rows + "}"

    def _rows(self, labelled: list[Any], column: int, after: int, around: list[Any]) -> str:
        rows = [
            label + self._laid_out(item, column + len(label), 1 if left else after, around)
            for left, (label, item) in zip(range(len(labelled) - 1, -1, -1), labelled, strict=True)
        ]
        return f",\n{' ' * column}".join(rows)

    def _items(self, items: Any, column: int, after: int, around: list[Any]) -> str:
        column += self._step
        rows: list[str] = []
        is_open = False
        for place, item in enumerate(items, 1):
            is_last = place == len(items)
            room = self._width - column - 1 - (after if is_last else 0)
            text = self._flat(item, around) if self._is_compact else ""
            if is_open and len(rows[-1]) + 2 + len(text) <= room:
                rows[-1] += ", " + text
            else:
                is_open = self._is_compact and len(text) <= room
                rows.append(
                    text
                    if is_open
                    else self._laid_out(item, column, after if is_last else 1, around)
                )
        return " " * (self._step - 1) + f",\n{' ' * column}".join(rows)

    def _bytes(self, value: bytes, column: int, after: int, is_alone: bool) -> str:
        """Lines break after a multiple of four bytes."""
        column, after, pieces = column + is_alone, after + is_alone, [value[:4]]
        for start in range(4, len(value), 4):
            longer = pieces[-1] + value[start : start + 4]
            if column + len(repr(longer)) + after * (start + 4 > len(value)) <= self._width:
                pieces[-1] = longer
            else:
                pieces.append(value[start : start + 4])
        text = f"\n{' ' * column}".join([repr(piece) for piece in pieces])
        return f"({text})" if is_alone else text

    def _string(self, value: str, column: int, after: int, is_alone: bool) -> str:
        column, after, pieces = column + is_alone, after + is_alone, []
        lines = value.splitlines(keepends=True)
        for number, line in enumerate(lines, 1):
            words = re.findall(r"\S+\s*|\s+", line)
            pieces.append(words[0])
            for place, word in enumerate(words[1:], 2):
                is_last = number == len(lines) and place == len(words)
                if column + len(repr(pieces[-1] + word)) + after * is_last <= self._width:
                    pieces[-1] += word
                else:
                    pieces.append(word)
        text = f"\n{' ' * column}".join([repr(piece) for piece in pieces])
        return f"({text})" if is_alone and len(pieces) > 1 else text


def pformat(
    object: Any, indent: int = 1, width: int = 80, depth: Any = None, **options: Any
) -> str:
    return PrettyPrinter(indent, width, depth, **options).pformat(object)


def pprint(
    object: Any,
    stream: Any = None,
    indent: int = 1,
    width: int = 80,
    depth: Any = None,
    **options: Any,
) -> None:
    PrettyPrinter(indent, width, depth, stream, **options).pprint(object)


def pp(object: Any, *args: Any, sort_dicts: bool = False, **options: Any) -> None:
    pprint(object, *args, sort_dicts=sort_dicts, **options)
