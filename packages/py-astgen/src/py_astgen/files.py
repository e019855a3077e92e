"""Reading Python files, which may declare their own encoding and so start as bytes."""

from __future__ import annotations

import sys

from compilerkit_core.files import MAX_SOURCE_BYTES, StrPath, file_error


def read_bytes(path: StrPath) -> bytes:
    """The content of a file, or of standard input for `-`."""
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            data = file.read(MAX_SOURCE_BYTES + 1)
    except OSError as error:
        raise file_error("cannot-read", path, f"cannot read the file: {error.strerror}") from None
    if len(data) > MAX_SOURCE_BYTES:
        raise file_error("too-large", path, f"the file is over {MAX_SOURCE_BYTES:,} bytes")
    return data
