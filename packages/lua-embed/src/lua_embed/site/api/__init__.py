"""The plugin API as a `Library`, for each dialect."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from lua_embed import Library, LuaCode, LuaTable, stdlib, types
from lua_embed.site.api import formats, html, legacy, system, tables, text
from lua_embed.site.api.common import DATA, Host, Str, to_lua

_OLD_GLOBALS = (
    "__helpers abs acos ascii asin assert atan atan2 ceil cos error floor format log log10 max min "
    "mod next print sin size sqrt strfind strlen strlower strrep strsub strupper tan tonumber "
    "tostring type"
)
_LIST = "append concat exists filter for_all iter length map rev sort stable_sort"
_NEW_GLOBALS = {"next": "next", "pairs": "pairs", "size": "size", "print": "print_line"}
_NEW_GLOBALS |= {
    name: name.partition(".")[2]
    for name in ("io.write", "math.random", "math.randomseed", "os.time", "os.date", "os.clock")
}
_PRIVATE = ("share", "restore", "deep_copy", "lazy_copy", "attach")
_OLD_RESULTS: dict[types.Type[Any], types.Type[Any]] = {
    types.BOOL: types.Presence("t"),
    DATA: types.ANY.map(lambda value: value, lambda value: to_lua(value, False)),
}
GLOBALS: dict[str, tuple[Any, str]] = {
    "page": (html.NODE, "The page's element tree."),
    "page_file": (str, "Its source, such as `site/blog/post.md`."),
    "page_url": (str, "Its URL, such as `/blog/post/`."),
    "nav_path": (list[str], "The sections above it."),
    "target_dir": (str, "The folder that it goes to."),
    "target_file": (str, "The file that it goes to."),
    "site_index": (
        list[LuaTable],
        "Every index entry, sorted; in an index view, the view's entries.",
    ),
    "index_entry": (LuaTable | None, "This page's own entry."),
    "config": (LuaTable, "The options of the widget, hook or index view."),
    "widget_config": (
        LuaTable,
        "The same; hooks have `hook_config`, and views `index_view_config`.",
    ),
    "soupault_config": (LuaTable, "The whole config, with defaults filled in."),
    "force": (bool, "Whether the build has `--force`."),
    "site_dir": (str, "The folder of the sources."),
    "build_dir": (str, "The folder of the output."),
    "persistent_data": (LuaTable, "A table that this plugin keeps from page to page."),
    "global_data": (LuaTable, "A table that all plugins of one dialect share."),
}


class PluginApi:
    def __init__(self, host: Host, is_old: bool) -> None:
        def write(text: Str) -> None:
            host.world.log("print", text)

        truths = {"TRUE": b"t", "FALSE": None} if is_old else {"TRUE": True, "FALSE": False}
        given = Library("", {"write": write, "take_turn": host.world.take_turn, **truths})
        source = Path(__file__).with_name("base.lua").read_text(encoding="utf-8")
        code = LuaCode(source, stdlib.SAFE.without("print", "io") + given)
        self.private = Library("", {name: code[name] for name in _PRIVATE})
        """What the generator itself needs from base.lua."""
        self.streams, self._is_old = legacy.Streams(host), is_old
        if is_old:
            base = Library("", {name: code[name] for name in _OLD_GLOBALS.split()})
            base += Library("Caml.List", {name: code[f"list_{name}"] for name in _LIST.split()})
            base += self.streams.library()
        else:
            own = {name: code[key] for name, key in _NEW_GLOBALS.items()}
            base = stdlib.SAFE.replace(Library("", own))
        modules = [html.library, text.strings(host), text.regexes(host), system.system(host)]
        modules += [text.dates(host), text.digests(), formats.formats(host), tables.tables(code)]
        self._parts = [base, *modules, host.libraries]
        if host.libraries:
            sum(self._parts, Library())  # Raises `NameClash`.

    def public(self, wanted: Callable[[str], bool]) -> Library:
        """What a plugin sees, as far as it is wanted."""
        library, modules = Library(), {""}
        for part in self._parts:
            library.docs |= part.docs
            for name, member in part.items():
                # One member makes its module exist, for a plugin that looks for another.
                module = name.rpartition(".")[0]
                if (
                    wanted(name)
                    or name == "__helpers"
                    or (module not in modules and wanted(module))
                ):
                    modules.add(module)
                    library.add(
                        name, member.value, self._adapted(member.annotation()), doc=member.doc
                    )
        return library

    def _adapted(self, type: types.Type[Any]) -> types.Type[Any]:
        if self._is_old and isinstance(type, types.Function) and type.result in _OLD_RESULTS:
            return types.Function(
                type.parameters,
                _OLD_RESULTS[type.result],
                keywords=type.keywords,
                rest=type.has_rest,
            )
        return type


def documented() -> Library:
    """The API with its globals, for stubs and the reference."""
    from lua_embed.site.output import Output
    from lua_embed.site.world import World

    variables = Library()
    for name, (annotation, doc) in GLOBALS.items():
        variables.add(name, None, annotation, doc=doc)
    host = Host(World(Output("build")), str, lambda template, _: template)
    return variables + PluginApi(host, is_old=False).public(lambda name: True)
