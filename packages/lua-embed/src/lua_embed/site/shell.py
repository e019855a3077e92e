"""Builds and runs shell commands, in which file names stay names."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Mapping
from typing import NamedTuple

_SCRIPTS = (".sh", ".py", ".js", ".mjs", ".ts", ".pl", ".rb", ".php", ".awk")


class Finished(NamedTuple):
    status: int
    output: bytes
    errors: bytes

    def complaint(self, command: str) -> str:
        said = (self.errors or self.output).decode(errors="replace").strip()[-4000:]
        return f"the command `{command}` exited with status {self.status}" + f":\n{said}" * bool(
            said
        )


def quote(name: str) -> str:
    return f'"{name}"' if os.name == "nt" else shlex.quote(name)


def quote_marked(command: str) -> str:
    """Quote each value between two NULs, as the quotes that are open around it require."""
    pieces, open_quote = command.split("\0"), ""
    for number, piece in enumerate(pieces):
        if number % 2 == 0:
            for found in re.finditer(r"""(\\*)(["'])""", piece):
                escaped = len(found[1]) % 2 and open_quote != "'" and os.name != "nt"
                if not escaped and open_quote in ("", found[2]):
                    open_quote = "" if open_quote else found[2]
        elif piece:
            pieces[number] = open_quote + quote(piece) + open_quote
    return "".join(pieces)


def run(command: str, input: bytes | None, variables: Mapping[str, str]) -> Finished:
    import subprocess

    environment = os.environ | {
        k: v for k, v in variables.items() if "=" not in k and "\0" not in v
    }
    done = subprocess.run(
        command, shell=True, input=input or b"", capture_output=True, env=environment
    )
    status = done.returncode if done.returncode >= 0 else 128 - done.returncode
    return Finished(status, done.stdout, done.stderr)


def words(command: str) -> list[str]:
    return re.findall(r"""[^\s"'=;|&<>()]+""", command)


def named_files(command: str) -> list[str]:
    """The words of a command that are files, such as its script or a template."""
    return [word for word in words(command) if os.path.isfile(word)]


def may_keep_state(command: str) -> bool:
    """Whether two runs at once could disturb each other: a script, or a write to a file."""
    scripts = [
        path
        for path in named_files(command)
        if not os.path.isabs(path) and (os.access(path, os.X_OK) or path.endswith(_SCRIPTS))
    ]
    unquoted = re.sub(r"""'[^']*'|"[^"]*\"""", "", command)
    return bool(scripts or re.search(r">(?!>?\s*(&|/dev/))|\btee\b", unquoted))
