"""Finds a site's pages and assets, and says where each page goes."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from posixpath import basename, splitext

from turbohtml import DocumentFragment, Node

from lua_embed.site.config import Config
from lua_embed.site.problems import problem
from lua_embed.site.regexes import Regex


def extensions(path: str) -> list[str]:
    """All of them: `tar` and `gz`. The dot that hides a file starts none."""
    return path.rpartition("/")[2].lstrip(".").split(".")[1:]


def extension(path: str) -> str:
    return ["", *extensions(path)][-1]


@dataclass
class Page:
    file: str
    nav_path: list[str]
    target_dir: str
    target_file: str
    url: str
    tree: Node

    def variables(self) -> dict[str, str]:
        """The environment of a command that runs for this page."""
        return {"PAGE_FILE": self.file, "PAGE_URL": self.url, "TARGET_DIR": self.target_dir}


_NO_TREE = DocumentFragment()
_URL_ESCAPES = str.maketrans({"%": "%25", "#": "%23", "?": "%3F"})


class Sources:
    def __init__(self, config: Config) -> None:
        self._config, self._settings = config, config.settings
        table = config.sections["settings"]
        self._ignored = table.each("ignore_path_regexes", Regex)
        self._unclean = table.each("clean_urls_exclude_regexes", Regex)
        self._depth = len(self._parts(self._settings.site_dir))

    @staticmethod
    def _parts(path: str) -> list[str]:
        return [part for part in path.split("/") if part not in ("", ".")]

    def walk(self, skipped: Collection[str]) -> Iterator[str]:
        """Every file that is not ignored: a folder's own, by name, before its subfolders'."""
        settings = self._settings
        if not os.path.isdir(settings.site_dir):
            message = f"the site folder `{settings.site_dir}` does not exist"
            raise problem("no-site", message, help="`lua-embed init` starts a new site")
        ignored = set(settings.ignore_extensions)
        pending = [(settings.site_dir, {os.path.realpath(path) for path in skipped})]
        while pending:
            folder, above = pending.pop()
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            above = above | {os.path.realpath(folder)}
            for entry in entries:
                path = f"{folder}/{entry.name}"
                if (
                    entry.is_file()
                    and not (ignored and ignored.intersection(extensions(path)))
                    and not any([regex.found_in(path) for regex in self._ignored])
                ):
                    yield path
            for entry in reversed(entries):
                # A link to a folder is followed, unless it leads in a circle.
                wanted = entry.is_dir() and entry.name not in settings.ignore_directories
                if wanted and os.path.realpath(entry.path) not in above:
                    pending.append((f"{folder}/{entry.name}", above))

    def folders(self, file: str) -> list[str]:
        return self._parts(file)[self._depth : -1]

    def _is_clean(self, file: str) -> bool:
        return self._settings.clean_urls and not any([r.found_in(file) for r in self._unclean])

    def _file_name(self, file: str) -> str:
        if extension(file) in self._settings.keep_extensions:
            return basename(file)
        return f"{splitext(basename(file))[0]}.{self._settings.default_extension}"

    def page(self, file: str) -> Page:
        """A page that is not loaded yet."""
        settings, folders = self._settings, self.folders(file)
        stem = splitext(file.rpartition("/")[2])[0]
        is_index, is_clean = stem == settings.index_page, self._is_clean(file)
        own_folder = [stem] if is_clean and not is_index else []
        target_dir = "/".join([settings.build_dir, *folders, *own_folder])
        target_file = f"{target_dir}/{settings.index_file if is_clean else self._file_name(file)}"
        url = self._url(file, folders, None if is_index else stem)
        return Page(
            file, folders[:-1] if is_index else folders, target_dir, target_file, url, _NO_TREE
        )

    def moved_url(self, file: str, target_dir: str) -> str:
        """The URL of a page whose folder a hook has chosen."""
        name = None if self._config.is_index_page(file) else basename(target_dir.rstrip("/"))
        return self._url(file, self.folders(file), name)

    def _url(self, file: str, folders: list[str], name: str | None) -> str:
        if name is not None:
            slash = "/" * self._settings.clean_url_trailing_slash
            folders = [*folders, name + slash if self._is_clean(file) else self._file_name(file)]
        return self._settings.site_url.rstrip("/") + "/" + "/".join(folders).translate(_URL_ESCAPES)
