"""Comma-separated values. A dialect is given by keywords, or as `excel` or `excel-tab`."""

from __future__ import annotations

from typing import Any

from transpile_hooks import js

QUOTE_MINIMAL, QUOTE_ALL, QUOTE_NONNUMERIC, QUOTE_NONE = range(4)
_DIALECTS: dict[str, Any] = {
    "excel": {},
    "excel-tab": {"delimiter": "\t"},
    "unix": {"lineterminator": "\n", "quoting": QUOTE_ALL},
}


class Error(Exception):
    __module__ = "_csv"


class _Style:
    def __init__(
        self,
        delimiter: str = ",",
        quotechar: Any = '"',
        escapechar: Any = None,
        doublequote: bool = True,
        skipinitialspace: bool = False,
        lineterminator: str = "\r\n",
        quoting: int = QUOTE_MINIMAL,
        strict: bool = False,
    ) -> None:
        if len(delimiter) != 1:
            raise TypeError('"delimiter" must be a 1-character string')
        self.delimiter, self.escapechar, self.doublequote = delimiter, escapechar, doublequote
        self.quotechar, self.quoting = quotechar, QUOTE_NONE if quotechar is None else quoting
        self.skipinitialspace, self.lineterminator = skipinitialspace, lineterminator
        self.strict = strict


def _style(dialect: str, options: Any) -> _Style:
    if dialect not in _DIALECTS:
        raise Error("unknown dialect")
    return _Style(**{**_DIALECTS[dialect], **options})


def _holds_any(text: str, marks: list[str]) -> bool:
    return js("$1.some((mark) => $0.includes(mark))", str(text), marks)


class reader:
    def __init__(self, lines: Any, /, dialect: str = "excel", **options: Any) -> None:
        self.dialect, self.line_num = _style(dialect, options), 0
        self._lines = iter(lines)
        self._quote: Any = None if self.dialect.quoting == QUOTE_NONE else self.dialect.quotechar
        style = self.dialect
        self._splits = not style.skipinitialspace and style.quoting != QUOTE_NONNUMERIC
        self._marks = [mark for mark in (self._quote, style.escapechar, "\r", "\n") if mark]

    def __iter__(self) -> reader:
        return self

    def _line(self) -> Any:
        line = next(self._lines, None)
        if line is not None:
            if not isinstance(line, str):
                hint = "(the file should be opened in text mode)"
                raise Error(f"iterator should return strings, not {type(line).__name__} {hint}")
            self.line_num += 1
        return line

    def __next__(self) -> list[Any]:
        self._text, self._at = self._line(), 0
        if self._text is None:
            raise StopIteration
        bare = self._text.rstrip("\r\n")
        if not bare:
            return []
        if self._splits and not _holds_any(bare, self._marks):
            return bare.split(self.dialect.delimiter)
        row = [self._field()]
        while self._accept(self.dialect.delimiter):
            row.append(self._field())
        if self._text[self._at :].strip("\r\n"):
            hint = "do you need to open the file with newline=''?"
            raise Error(f"new-line character seen in unquoted field - {hint}")
        return row

    def _peek(self) -> str:
        return self._text[self._at] if self._at < len(self._text) else ""

    def _accept(self, char: Any) -> bool:
        is_there = self._peek() == char
        self._at += is_there
        return is_there

    def _goes_on(self) -> bool:
        """Whether there is more text for a field that has not ended."""
        while not self._peek():
            line = self._line()
            if line is None:
                if self.dialect.strict:
                    raise Error("unexpected end of data")
                return False
            self._text, self._at = line, 0
        return True

    def _character(self) -> str:
        is_escaped = self._accept(self.dialect.escapechar)
        char = self._peek()
        self._at += len(char)
        if is_escaped and char in ("", "\n", "\r"):
            self._goes_on()
        return char or "\n"

    def _field(self) -> Any:
        style, text = self.dialect, ""
        ends = ("", "\r", "\n", style.delimiter)
        while style.skipinitialspace and self._accept(" "):
            pass
        is_quoted = self._accept(self._quote)
        while is_quoted and self._goes_on():
            if not self._accept(self._quote):
                text += self._character()
            elif style.doublequote and self._accept(self._quote):
                text += self._quote
            elif style.strict and style.doublequote and self._peek() not in ends:
                raise Error(f"'{style.delimiter}' expected after '{self._quote}'")
            else:
                break
        while self._peek() not in ends:
            text += self._character()
        is_number = style.quoting == QUOTE_NONNUMERIC and text and not is_quoted
        return float(text) if is_number else text


class writer:
    def __init__(self, file: Any, /, dialect: str = "excel", **options: Any) -> None:
        self.dialect, self._file = _style(dialect, options), file
        style = self.dialect
        marks = (style.delimiter, style.quotechar, style.escapechar, *style.lineterminator)
        self._marks = [mark for mark in marks if mark]

    def _cell(self, value: Any) -> str:
        style, text, given = self.dialect, "", "" if value is None else str(value)
        is_quoted = style.quoting == QUOTE_ALL or (
            style.quoting == QUOTE_NONNUMERIC
            and not (hasattr(value, "__float__") or isinstance(value, (int, float)))
        )
        if not is_quoted and not _holds_any(given, self._marks):
            return given
        for char in given:
            if char not in self._marks:
                text += char
            elif (
                style.quoting == QUOTE_NONE
                or char == style.escapechar
                or (char == style.quotechar and not style.doublequote)
            ):
                if style.escapechar is None:
                    raise Error("need to escape, but no escapechar set")
                text += style.escapechar + char
            else:
                text += char + char if char == style.quotechar else char
                is_quoted = True
        return style.quotechar + text + style.quotechar if is_quoted else text

    def writerow(self, row: Any, /) -> Any:
        style, cells = self.dialect, [self._cell(value) for value in row]
        if cells == [""]:
            if style.quoting == QUOTE_NONE:
                raise Error("single empty field record must be quoted")
            cells = [style.quotechar * 2]
        return self._file.write(style.delimiter.join(cells) + style.lineterminator)

    def writerows(self, rows: Any, /) -> None:
        for row in rows:
            self.writerow(row)


class DictReader:
    def __init__(
        self,
        f: Any,
        fieldnames: Any = None,
        restkey: Any = None,
        restval: Any = None,
        dialect: str = "excel",
        **options: Any,
    ) -> None:
        self.reader = reader(f, dialect, **options)
        self._names, self.restkey, self.restval = fieldnames, restkey, restval

    @property
    def fieldnames(self) -> Any:
        if self._names is None:
            self._names = next(self.reader, None)
        return self._names

    @fieldnames.setter
    def fieldnames(self, names: Any) -> None:
        self._names = names

    @property
    def line_num(self) -> int:
        return self.reader.line_num

    def __iter__(self) -> DictReader:
        return self

    def __next__(self) -> dict[Any, Any]:
        names = self.fieldnames
        row = next(filter(None, self.reader))
        found = {name: row[at] if at < len(row) else self.restval for at, name in enumerate(names)}
        return found | {self.restkey: row[len(names) :]} if len(row) > len(names) else found


class DictWriter:
    def __init__(
        self,
        f: Any,
        fieldnames: Any,
        restval: Any = "",
        extrasaction: str = "raise",
        dialect: str = "excel",
        **options: Any,
    ) -> None:
        self.writer = writer(f, dialect, **options)
        self.fieldnames, self.restval, self.extrasaction = fieldnames, restval, extrasaction

    def writeheader(self) -> Any:
        return self.writer.writerow(self.fieldnames)

    def writerow(self, rowdict: Any) -> Any:
        unknown = [repr(key) for key in rowdict if key not in self.fieldnames]
        if unknown and self.extrasaction == "raise":
            raise ValueError(f"dict contains fields not in fieldnames: {', '.join(unknown)}")
        return self.writer.writerow([rowdict.get(name, self.restval) for name in self.fieldnames])

    def writerows(self, rowdicts: Any) -> None:
        for rowdict in rowdicts:
            self.writerow(rowdict)
