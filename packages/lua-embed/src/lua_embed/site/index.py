"""The site index: the fields taken from each page, their order, and the views that show them."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from turbohtml import Element

from lua_embed.site import dom
from lua_embed.site.config import Config, PageRules, is_within
from lua_embed.site.dates import input_format, parse_date
from lua_embed.site.options import REQUIRED, Table
from lua_embed.site.problems import problem, start_of
from lua_embed.site.selectors import all_of, first_of, selector
from lua_embed.site.sources import Page
from lua_embed.site.values import PlainText, encoded, number_text
from lua_embed.site.widgets.base import read_action
from lua_embed.site.world import digest, output_of

if TYPE_CHECKING:
    from lua_embed.site.site import Site

Entry = dict[str, Any]
_SORT_KEYS = ("sort_by", "sort_type", "sort_descending", "strict_sort")


class _Field:
    def __init__(self, table: Table, strip_all: bool) -> None:
        self.name, self._table = table.name, table
        self._selectors = table.each("selector", selector, REQUIRED)
        self._default = table.text("default", None)
        self._attribute = table.text("extract_attribute", None)
        self._fall_back, self._all = table.flag("fallback_to_content"), table.flag("select_all")
        self._strip, self._required = table.flag("strip_tags") or strip_all, table.flag("required")
        table.finish(strict=False)

    def _value(self, found: Element) -> str | None:
        if self._attribute is not None:
            value = found.attr(self._attribute)
            if value is not None or not self._fall_back:
                return None if value is None else PlainText(value)
        if self._strip:
            return PlainText(dom.text_of(found)) or None
        return found.inner_html.strip(dom.WHITESPACE) or None

    def extract(self, page: Page) -> Any:
        if self._all:
            return [self._value(found) for found in all_of(self._selectors, page.tree)]
        found = first_of(self._selectors, page.tree)
        value = None if found is None else self._value(found)
        if value is None and self._default is None and self._required:
            raise self._table.error(
                "required", f"{page.file} lacks the required index field `{self.name}`"
            )
        return self._default if value is None else value


class _Order(NamedTuple):
    by: str | None
    kind: str
    descending: bool
    strict: bool

    @classmethod
    def read(cls, table: Table) -> _Order:
        kind = table.choice("sort_type", ("calendar", "numeric", "lexicographic"), "calendar")
        descending = table.flag("sort_descending", True)
        return cls(table.text("sort_by", None), kind, descending, table.flag("strict_sort"))

    def sort(self, entries: Sequence[Entry], date_formats: tuple[str, ...]) -> list[Entry]:
        """Entries without a usable value count as the smallest, and go by their URLs."""

        def key(entry: Entry) -> tuple[bool, Any]:
            value = entry.get(self.by or "url")
            text = number_text(value) if isinstance(value, float | int) else value
            parsed: Any = text if isinstance(text, str) else None
            if parsed is not None and self.kind == "calendar":
                parsed = parse_date(parsed, date_formats)
            elif parsed is not None and self.kind == "numeric":
                parsed = None
                with suppress(ValueError):
                    parsed = float(str(text))
            if parsed is None and self.strict:
                fault = "is missing" if value is None else f"is `{value}`, which is not {self.kind}"
                message = (
                    f"cannot sort the index: `{self.by or 'url'}` of {entry['page_file']} {fault}"
                )
                raise problem("cannot-sort", message, start_of(entry["page_file"]))
            return (False, entry["url"]) if parsed is None else (True, parsed)

        return sorted(entries, key=key, reverse=self.descending)


class Index:
    def __init__(self, config: Config) -> None:
        self._config, table = config, config.sections["index"]
        strip = table.flag("strip_tags")
        self.fields = [_Field(field, strip) for field in table.table("fields").tables()]
        self.view_tables = list(table.table("views").tables())
        self.after_widgets = table.texts("extract_after_widgets")
        self.dump_json = table.text("dump_json", None)
        self.order, self._rules = _Order.read(table), PageRules(table, config)
        table.each("date_formats", input_format)
        self.date_formats = table.texts("date_formats", ["%F"])
        profile = table.text("profile", None)
        self._is_on = config.settings.generator_mode and profile in (None, *config.profiles)
        for retired in "index", "index_first":
            table.retired(retired, "the index is always made first")
        table.finish()
        self.entries: list[Entry] = []
        self.by_file: dict[str, Entry] = {}

    def covers(self, file: str) -> bool:
        config = self._config
        return self._is_on and (
            config.is_leaf(file) or (not config.is_index_page(file) and self._rules.allow(file))
        )

    def extract(self, page: Page) -> Entry:
        return {field.name: field.extract(page) for field in self.fields}

    @staticmethod
    def entry(page: Page, fields: Entry) -> Entry:
        nav_path = [PlainText(name) for name in page.nav_path]
        own = {"url": PlainText(page.url), "page_file": PlainText(page.file), "nav_path": nav_path}
        return own | fields

    def fill(self, by_file: dict[str, Entry]) -> None:
        self.by_file = by_file
        self.entries = self.order.sort(list(by_file.values())[::-1], self.date_formats)


def fingerprint(data: Any) -> str:
    return digest(json.dumps(pack(data)).encode())


def pack(data: Any) -> Any:
    """Data for JSON, in which plain text is marked."""
    if isinstance(data, dict):
        return {key: pack(value) for key, value in data.items()}
    if isinstance(data, list):
        return [pack(value) for value in data]
    return {"\0": data} if isinstance(data, PlainText) else data


def unpack(data: Any) -> Any:
    if isinstance(data, dict):
        return PlainText(data["\0"]) if "\0" in data else {k: unpack(v) for k, v in data.items()}
    return [unpack(value) for value in data] if isinstance(data, list) else data


class View:
    """Shows some of the entries on every page that has the view's container."""

    def __init__(self, table: Table, site: Site) -> None:
        self.table, self._site = table, site
        self._selector, self._action = table.one("index_selector", selector), read_action(table)
        self._rules, self._most = PageRules(table, site.config), table.number("max_items", None)
        own_order = any([key in table.data for key in _SORT_KEYS])
        self._order = _Order.read(table) if own_order else site.index.order
        self._chosen: dict[str, list[Entry]] = {}
        # A Lua processor may have templates among its own options.
        is_lua = "file" in table.data or "lua_source" in table.data
        ways = ["index_processor", *["index_template", "index_item_template"] * (not is_lua)]
        given = [way for way in ways if way in table.data]
        if len(given) + is_lua != 1:
            choices = "index_template, index_item_template, index_processor, file and lua_source"
            raise table.error(None, f"the index view `{table.name}` needs exactly one of {choices}")
        self._way = given[0] if given else ""
        if is_lua:
            self._script = site.plugins.load(table, table, f"index view `{table.name}`")
        elif self._way != "index_processor":
            self._template = table.one(self._way, site.templates.compile)

    @cached_property
    def _by_section(self) -> dict[str, list[Entry]]:
        sections: dict[str, list[Entry]] = {}
        for file, entry in self._site.index.by_file.items():
            sections.setdefault(self._site.config.section_of(file), []).append(entry)
        return sections

    @cached_property
    def _ranks(self) -> dict[int, int]:
        return {id(entry): rank for rank, entry in enumerate(self._site.index.entries)}

    def entries(self, section: str) -> list[Entry]:
        """With no rules of its own, a view shows the section of the page that it is on."""
        if section not in self._chosen:
            index = self._site.index
            if not self._rules.is_default:
                found = [e for file, e in index.by_file.items() if self._rules.allow(file)]
            elif self._rules.subsections:
                found = [
                    e for s, own in self._by_section.items() if is_within(s, section) for e in own
                ]
            else:
                found = self._by_section.get(section, [])
            in_order = sorted(found, key=lambda entry: self._ranks[id(entry)])
            self._chosen[section] = self._order.sort(in_order, index.date_formats)
        return self._chosen[section]

    def shown(self, section: str) -> list[Entry]:
        return (
            self.entries(section)[: self._most]
            if "template" in self._way
            else self.entries(section)
        )

    def insert(self, page: Page) -> list[tuple[str, str]]:
        """Render the view into a page. Gives the file and content of each page that it makes."""
        site, container = self._site, self._selector.first(page.tree)
        if container is None:
            return []
        section = site.config.section_of(page.file) if self._rules.is_default else ""
        name = f"{site.views.index(self)} {section}"
        site.world.ask("view", name)
        entries = self.shown(section)
        if not self._way:
            return site.plugins.process_index(self._script, page, name, entries)
        if self._way == "index_processor":
            command = self.table.text("index_processor")
            data = json.dumps(entries, ensure_ascii=False, separators=(",", ":"))
            made = output_of(site.world.run(command, encoded(data)), command)
            pieces = [site.decode(command, made)]
        elif self._way == "index_item_template":
            pieces = [self._template(entry) for entry in entries]
        else:
            own = site.index.entry(
                page, {"target_dir": page.target_dir, "target_file": page.target_file}
            )
            pieces = [self._template(own | {"soupault_config": site.effective, "entries": entries})]
        if self._action in (dom.replace_content, dom.replace_element):
            pieces = ["".join(pieces)]
        for piece in pieces:
            self._action(container, dom.parse(piece))
        return []
