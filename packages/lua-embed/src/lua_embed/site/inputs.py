"""What an outside command may read, so that its cached output is not used after that changes.

No system tells us which files a command opens, so these rules err on the side of running it again.
"""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice

from compilerkit_core.cache import content_key
from lua_embed.site import shell
from lua_embed.site.config import is_within
from lua_embed.site.output import stamp
from lua_embed.site.sources import extension

_MOST_FILES = 50_000
_PACKAGE_FOLDERS = ("node_modules", "venv", "__pycache__")
_MEDIA = {
    *("css", "js", "woff", "woff2", "ttf", "otf", "pdf", "zip", "mp3", "mp4", "ogg", "webm"),
    *("avif", "gif", "ico", "jpeg", "jpg", "png", "svg", "webp"),
}
_INCLUSION = re.compile(rb"(?:include|import|input)\b([^\n]{1,300})", re.IGNORECASE)
_FILE_NAME = re.compile(rb"""(?<=")[^"]+(?=")|[^\s"'`=:;,!|&<>(){}\[\]]+""")
_DOTTED_NAME = re.compile(rb"(?<![\w./\x80-\xff-])[\w./\x80-\xff-]++(?<!\.)")


def project_files(top: str, skipped: Collection[str], *, hidden: bool = False) -> Iterator[str]:
    """The files below `top`, but for the `skipped` paths and, usually, the tools' own folders."""
    skipped = {os.path.abspath(path) for path in skipped}
    for folder, below, names in os.walk(top):
        below[:] = [
            name
            for name in sorted(below)
            if (hidden or not (name.startswith(".") or name in _PACKAGE_FOLDERS))
            and not name.endswith(".lua-embed")
            and os.path.abspath(os.path.join(folder, name)) not in skipped
        ]
        paths = [os.path.normpath(os.path.join(folder, name)) for name in sorted(names)]
        yield from [path for path in paths if os.path.abspath(path) not in skipped]


class Project:
    """The files that a command might read without anything naming them."""

    def __init__(self, site_dir: str, page_kinds: Collection[str], written: list[str]) -> None:
        self._site_dir, self._written = os.path.relpath(site_dir), written
        self._rarely_read = {*page_kinds, *_MEDIA}
        name = re.escape(os.path.basename(os.path.abspath(site_dir)))
        self._mention = re.compile(os.fsencode(rf"""(?<![\w.-]){name}/|["']{name}["']"""))

    def fingerprint(self, command: str) -> str:
        """Changes with the command's programs, and with the project's files.

        The site's pages and media only count if the command or its script names their folder.
        """
        texts = [os.fsencode(command), *map(_start_of, shell.named_files(command))]
        reads_site = any(map(self._mention.search, texts))
        programs = [stamp(path) for word in shell.words(command) if (path := shutil.which(word))]
        if len(self._stamps) == _MOST_FILES:
            return os.urandom(8).hex()
        files = [item for item in self._stamps if reads_site or not self._is_content(item[0])]
        return content_key(repr((programs, files)))

    @cached_property
    def _stamps(self) -> list[tuple[str, list[int] | None]]:
        tops = [os.curdir, *[self._site_dir] * self._site_dir.startswith(os.pardir)]
        found = (path for top in tops for path in project_files(top, self._written))
        return [(path, stamp(path)) for path in islice(found, _MOST_FILES)]

    def _is_content(self, path: str) -> bool:
        return extension(path) in self._rarely_read and is_within(path, self._site_dir)


def _start_of(path: str) -> bytes:
    with suppress(OSError), open(path, "rb") as file:
        return file.read(2**20)
    return b""


def variables_in(command: str) -> list[str]:
    return re.findall(r"\$\{?([A-Za-z_]\w*)", command)


def files_named_in(text: bytes, file: str, load: Callable[[str], bytes]) -> list[str]:
    """The files that a command's input names, and all that it includes, at any depth."""
    found = _existing([name for name in _DOTTED_NAME.findall(text) if b"." in name], file)
    included: list[str] = []
    pending = [(text, file)]
    while pending:
        text, file = pending.pop()
        names = [name for rest in _INCLUSION.findall(text) for name in _FILE_NAME.findall(rest)]
        for path in _existing(names, file):
            if path not in included:
                included.append(path)
                with suppress(OSError):
                    pending.append((load(path), path))
    return found + included


def _existing(names: list[bytes], file: str) -> list[str]:
    """Those names that are files, here or beside `file`."""
    folders = "", os.path.dirname(file)
    paths = [os.path.join(folder, os.fsdecode(name)) for name in names for folder in folders]
    return [os.path.normpath(path) for path in dict.fromkeys(paths) if os.path.isfile(path)]
