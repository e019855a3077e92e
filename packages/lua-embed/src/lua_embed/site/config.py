"""The `[settings]` section, and the rules that limit something to certain pages."""

from __future__ import annotations

import codecs
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from posixpath import basename, dirname, splitext
from typing import Any

from compilerkit_core.files import read_source
from lua_embed.site.options import ConfigFile, Table
from lua_embed.site.problems import problem, require_version
from lua_embed.site.regexes import Regex

DIALECTS = ("2.5", "5.4")
_SECTIONS = (
    "settings", "templates", "index", "plugins", "widgets", "preprocessors", "asset_processors",
    "hooks", "custom_options",
)  # fmt: skip
_ENCODINGS = {"ebcdic": "cp037", "utf-8": "utf-8-sig"}


@dataclass(frozen=True)
class Settings:
    """Each field is an option of the same name, with its default."""

    verbose: bool = False
    debug: bool = False
    force: bool = False
    site_dir: str = "site"
    build_dir: str = "build"
    generator_mode: bool = True
    default_template_file: str = "templates/main.html"
    default_content_selector: str = "body"
    default_content_action: str = "append_child"
    complete_page_selector: str = "html"
    doctype: str = "<!DOCTYPE html>"
    keep_doctype: bool = False
    pretty_print_html: bool = False
    page_character_encoding: str = "utf-8"
    index_page: str = "index"
    index_file: str = "index.html"
    clean_urls: bool = True
    clean_url_trailing_slash: bool = True
    clean_urls_exclude_regexes: tuple[str, ...] = ()
    site_url: str = ""
    page_file_extensions: tuple[str, ...] = ("htm", "html")
    default_extension: str = "html"
    keep_extensions: tuple[str, ...] = ("html", "htm")
    ignore_extensions: tuple[str, ...] = ()
    ignore_path_regexes: tuple[str, ...] = ()
    ignore_directories: tuple[str, ...] = ()
    markdown_extensions: tuple[str, ...] = ()
    markdown_strict_commonmark: bool = False
    markdown_smart_punctuation: bool = True
    markdown_smart_quotes: bool = True
    markdown_smart_apostrophe: bool = True
    markdown_smart_dashes: bool = True
    markdown_smart_ellipsis: bool = True
    markdown_math_delimiters_html: bool = False
    plugin_dirs: tuple[str, ...] = ("plugins",)
    plugin_discovery: bool = True
    caching: bool = True
    cache_dir: str = ".soupault-cache"
    soupault_version: str = ""
    lua_version: str = "2.5"
    lua_libraries: tuple[str, ...] = ()

    def as_data(self) -> dict[str, Any]:
        """As TOML would hold them. An empty string means that the option is not set."""
        values = vars(self).items()
        return {k: list(v) if isinstance(v, tuple) else v for k, v in values if v != ""}


def _folder(path: str) -> str:
    if not path.strip():
        raise ValueError("a folder's name cannot be empty")
    return path.strip().replace(os.sep, "/").rstrip("/") or "/"


def codec(name: str) -> str:
    try:
        return codecs.lookup(_ENCODINGS.get(name.lower(), name)).name
    except LookupError:
        raise ValueError(f"`{name}` is not a character encoding") from None


def find_config(chosen: str | None) -> str:
    if chosen := chosen or os.environ.get("SOUPAULT_CONFIG"):
        return chosen
    for name in "soupault.toml", "soupault.conf":
        if os.path.exists(name):
            return name
    message = "there is no soupault.toml or soupault.conf in this folder"
    raise problem("no-config", message, help="`lua-embed init` starts a new site")


class Config:
    """A config file with the command line's choices applied."""

    def __init__(self, path: str, overrides: Mapping[str, Any], profiles: Sequence[str]) -> None:
        self.file, self.profiles = ConfigFile(read_source(path)), profiles
        root = Table(self.file, (), self.file.data)
        self.sections = {name: root.table(name) for name in _SECTIONS}
        root.finish()
        table = self.sections["settings"]
        table.data = {**table.data, **overrides}
        self.settings = _read_settings(table)
        index = self.sections["index"]
        self._leaf_file = index.text("leaf_file", None)
        self._forced = index.each("force_indexing_path_regex", Regex)
        self._leaves: dict[str, bool] = {}

    def effective(self) -> dict[str, Any]:
        """What plugins see as `soupault_config`: the file, with defaults filled in."""
        settings = self.settings.as_data() | {
            "default_template": self.settings.default_template_file
        }
        index = {"strip_tags": False, "date_formats": ["%F"], "extract_after_widgets": []}
        return self.file.data | {"settings": settings, "index": index | self.sections["index"].data}

    def is_index_page(self, page_file: str) -> bool:
        return splitext(basename(page_file))[0] == self.settings.index_page

    def is_leaf(self, page_file: str) -> bool:
        """Whether this index page is really an ordinary page that has a folder of its own."""
        if page_file not in self._leaves:
            marker = self._leaf_file and f"{dirname(page_file)}/{self._leaf_file}"
            self._leaves[page_file] = self.is_index_page(page_file) and (
                any([regex.found_in(page_file) for regex in self._forced])
                or bool(marker and os.path.exists(marker))
            )
        return self._leaves[page_file]

    def section_of(self, page_file: str) -> str:
        folder = dirname(page_file)
        return os.path.normpath(dirname(folder) if self.is_leaf(page_file) else folder)

    def is_active(self, table: Table) -> bool:
        """Whether a widget or a hook is on in this build."""
        profile, disabled = table.text("profile", None), table.flag("disabled")
        return not disabled and (profile is None or profile in self.profiles)


def _read_settings(table: Table) -> Settings:
    values: dict[str, Any] = {}
    for field in fields(Settings):
        read: Any = {bool: table.flag, str: table.text, tuple: table.texts}[type(field.default)]
        values[field.name] = read(field.name, field.default)
    for name in "site_dir", "build_dir":
        values[name] = table.one(name, _folder, values[name])
    table.one("page_character_encoding", codec, "utf-8")
    table.optional("soupault_version", require_version)
    table.choice("lua_version", DIALECTS, Settings.lua_version)
    table.retired("strict", "every error stops the build")
    table.retired("process_pages_first", "every page can see the whole index")
    table.finish()
    return Settings(**values)


def is_within(path: str, folder: str) -> bool:
    """For normalised paths: whether `path` is `folder` or lies below it."""
    return path == folder or path.startswith(os.path.join(folder, "")) or folder == os.curdir


class PageRules:
    """The options `page`, `section` and `path_regex`, and their `exclude_` forms."""

    def __init__(self, table: Table, config: Config) -> None:
        def paths(key: str) -> list[str]:
            site = config.settings.site_dir
            return [os.path.normpath(f"{site}/{path}") for path in table.texts(key)]

        self._config = config
        self.subsections = table.flag("include_subsections")
        self._only, self._excluded = [
            (paths(f"{kind}page"), paths(f"{kind}section"), table.each(f"{kind}path_regex", Regex))
            for kind in ("", "exclude_")
        ]
        self.is_default = not any([*self._only, *self._excluded])

    def _matches(self, file: str, rules: tuple[list[str], list[str], list[Regex]]) -> bool:
        pages, sections, regexes = rules
        if pages and os.path.normpath(file) in pages:
            return True
        if sections:
            own = self._config.section_of(file)
            if any([is_within(own, s) if self.subsections else own == s for s in sections]):
                return True
        return any([regex.found_in(file) for regex in regexes])

    def allow(self, page_file: str) -> bool:
        if self.is_default:
            return True
        included = not any(self._only) or self._matches(page_file, self._only)
        return included and not self._matches(page_file, self._excluded)
