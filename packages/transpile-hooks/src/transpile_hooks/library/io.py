"""Files in memory."""

from __future__ import annotations

from typing import Any

from transpile_hooks import js

SEEK_SET = 0
SEEK_CUR = 1
SEEK_END = 2


class UnsupportedOperation(OSError, ValueError):
    pass


class IOBase:
    closed = False
    readline: Any
    write: Any

    def _check(self) -> None:
        if self.closed:
            raise ValueError("I/O operation on closed file")

    def close(self) -> None:
        self.closed = True

    def flush(self) -> None:
        self._check()

    def isatty(self) -> bool:
        return False

    def readlines(self, hint: int = -1, /) -> list[Any]:
        lines, size = [], 0
        for line in self:
            lines.append(line)
            size += len(line)
            if hint is not None and 0 < hint <= size:
                break
        return lines

    def fileno(self) -> int:
        raise UnsupportedOperation("fileno")

    def readable(self) -> bool:
        return False

    writable = seekable = readable

    def writelines(self, lines: Any, /) -> None:
        for line in lines:
            self.write(line)

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        line = self.readline()
        if not line:
            raise StopIteration
        return line

    def __enter__(self) -> Any:
        self._check()
        return self

    def __exit__(self, *details: Any) -> None:
        self.close()


class TextIOBase(IOBase):
    encoding: Any = None
    errors = None


class _Memory(IOBase):
    """Appending takes constant time, since JavaScript joins strings only when they are read."""

    def __init__(self, content: Any, zero: Any) -> None:
        self._content = content
        self._zero = zero
        self._size = len(content)
        self._at = 0

    def getvalue(self) -> Any:
        self._check()
        return self._content

    def _put(self, data: Any) -> int:
        self._check()
        old, start, count = self._content, self._at, len(data)
        if start == self._size:
            self._content = old + data
        elif count:
            self._content = old[:start].ljust(start, self._zero) + data + old[start + count :]
        self._at = start + count
        if count and self._at > self._size:
            self._size = self._at
        return count

    def read(self, size: int | None = -1, /) -> Any:
        data = self.getvalue()[self._at : None if size is None or size < 0 else self._at + size]
        self._at += len(data)
        return data

    def _line_end(self, content: Any) -> int:
        return content.find(b"\n", self._at) + 1

    def readline(self, size: int | None = -1, /) -> Any:
        length = max((self._line_end(self.getvalue()) or self._size) - self._at, 0)
        return self.read(length if size is None or size < 0 else min(size, length))

    def tell(self) -> int:
        self._check()
        return self._at

    def seek(self, pos: int, whence: int = 0, /) -> int:
        if pos < 0 and whence == 0:
            problem = "Negative seek position" if self._zero == "\0" else "negative seek value"
            raise ValueError(f"{problem} {pos}")
        self._at = max([0, self.tell(), self._size][whence] + pos, 0)
        return self._at

    def truncate(self, size: int | None = None, /) -> int:
        end = self._at if size is None else size
        self._content = self.getvalue()[:end]
        self._size = min(end, self._size)
        return end

    def readable(self) -> bool:
        return True

    writable = seekable = readable


class StringIO(_Memory, TextIOBase):
    def __init__(self, initial_value: str | None = "", newline: str | None = "\n") -> None:
        super().__init__("", "\0")
        self._newline = newline
        StringIO.write(self, initial_value or "")
        self._at = 0

    def write(self, s: str, /) -> int:
        if not isinstance(s, str):
            raise TypeError(f"string argument expected, got '{type(s).__name__}'")
        if self._newline == "\n":
            return self._put(js("$raw($0)", s))
        if self._newline is None:
            self._put(s.replace("\r\n", "\n").replace("\r", "\n"))
        else:
            self._put(s.replace("\n", self._newline) if self._newline[:1] == "\r" else s)
        return len(s)

    def seek(self, pos: int, whence: int = 0, /) -> int:
        if whence and pos:
            raise OSError("Can't do nonzero cur-relative seeks")
        return super().seek(pos, whence)

    def _line_end(self, content: Any) -> int:
        ending = self._newline or "\n"
        place = content.find(ending, self._at)
        if self._newline == "":
            lone = content.find("\r", self._at, self._size if place < 0 else max(place - 1, 0))
            place = place if lone < 0 else lone
        return 0 if place < 0 else place + len(ending)


class BytesIO(_Memory):
    def __init__(self, initial_bytes: Any = b"") -> None:
        super().__init__(b"" + initial_bytes, b"\0")

    def write(self, b: Any, /) -> int:
        if not isinstance(b, (bytes, bytearray)):
            raise TypeError(f"a bytes-like object is required, not '{type(b).__name__}'")
        self._put(bytes(b))
        return len(b)

    def read1(self, size: int = -1, /) -> bytes:
        return self.read(size)

    def readinto(self, buffer: Any, /) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
