"""Reading users' files, and writing output so that a failure leaves the old output whole."""

from __future__ import annotations

import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress

from compilerkit_core.diagnostics import Diagnostic, DiagnosticError
from compilerkit_core.source import Source

StrPath = str | os.PathLike[str]

MAX_SOURCE_BYTES = 64 * 2**20


def decode_source(
    name: str, data: bytes, *, errors: str = "strict", newline: str | None = None
) -> Source:
    """UTF-8 with or without a BOM, with any line ending, as a `Source`.

    Languages whose strings are bytes pass `errors="surrogateescape"`. With `newline=""`, carriage
    returns are left for the caller.
    """
    try:
        text = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", errors, newline).read()
    except UnicodeDecodeError as error:
        at = len(decode_source(name, error.object[: error.start]).text)
        span = decode_source(name, data, errors="replace").span(at, at + 1)
        message = f"the file is not UTF-8: it holds the byte 0x{error.object[error.start]:02x}"
        raise DiagnosticError(
            Diagnostic.error("not-utf8", message, span, help="save the file as UTF-8")
        ) from None
    return Source(name, text)


def read_source(
    path: StrPath,
    *,
    errors: str = "strict",
    newline: str | None = None,
    limit: int = MAX_SOURCE_BYTES,
) -> Source:
    """Read a file, or standard input for `-`. Any failure is a `DiagnosticError`."""
    return decode_source(input_name(path), read_bytes(path, limit), errors=errors, newline=newline)


def read_bytes(path: StrPath, limit: int = MAX_SOURCE_BYTES) -> bytes:
    """Like `read_source`, for a file that says itself how it is encoded."""
    name = input_name(path)
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise file_error("cannot-read", name, f"cannot read the file: {error.strerror}") from None
    if len(data) > limit:
        raise file_error("too-large", name, f"the file is over the limit of {limit:,} bytes")
    return data


def input_name(path: StrPath) -> str:
    return "<stdin>" if path == "-" else os.fspath(path)


def file_error(code: str, path: StrPath, message: str) -> DiagnosticError:
    """An error about a file as a whole, placed at its start."""
    return DiagnosticError(Diagnostic.error(code, message, Source(os.fspath(path), "").span(0, 0)))


@contextmanager
def replacing(path: StrPath) -> Iterator[str]:
    """Give a temporary path that replaces `path` if the block succeeds.

    A symbolic link is written through. A device or pipe, which cannot be
    replaced, is written directly.
    """
    target = os.path.realpath(path)
    folder = os.path.dirname(target)
    temporary = os.path.join(folder, f".{os.urandom(8).hex()}.tmp")
    try:
        if os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path):
            yield os.fspath(path)
            return
        os.makedirs(folder, exist_ok=True)
        yield temporary
        os.replace(temporary, target)
    except OSError as error:
        raise file_error("cannot-write", path, f"cannot write the file: {error.strerror}") from None
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def write_atomic(path: StrPath, data: str | bytes) -> None:
    """Write all of `data` or nothing, keeping the permissions of an existing file."""
    with replacing(path) as temporary, open(temporary, "wb") as file:
        if os.path.isfile(path):
            os.chmod(temporary, stat.S_IMODE(os.stat(path).st_mode))
        file.write(data.encode("utf-8", "surrogateescape") if isinstance(data, str) else data)


def write_output(path: StrPath | None, text: str) -> None:
    """A command's result: to the file that `-o` names, or for None or `-` to standard output."""
    if path is None or path == "-":
        sys.stdout.write(text)
    else:
        write_atomic(path, text)
