"""The plugin API as a `Library`, for each dialect."""

from importlib.resources import files
from typing import Any

from lua_embed import Library, LuaCode, LuaTable, stdlib, types
from lua_embed.site.api import formats, html, system, tables, text
from lua_embed.site.api.common import DATA, Host, Str, to_lua

_OLD_GLOBALS = (
    "__helpers abs acos ascii asin assert atan atan2 ceil cos error floor format log log10 max min "
    "mod next print sin size sqrt strfind strlen strlower strrep strsub strupper tan tonumber "
    "tostring type"
)
_VARYING = ("math.random", "math.randomseed", "os.time", "os.date", "os.clock")
_OLD_RESULTS: dict[types.Type[Any], types.Type[Any]] = {
    types.BOOL: types.Option(types.BYTES).map(
        bool, lambda truth: b"t" if truth else None, "boolean"
    ),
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


def plugin_library(host: Host, dialect: str) -> tuple[Library, Library]:
    """What plugins see, and what the generator itself needs from base.lua."""
    is_old = dialect == "2.5"

    def write(text: Str) -> None:
        host.world.log("print", text)

    given: dict[str, Any] = {
        "TRUE": b"t" if is_old else True,
        "FALSE": None if is_old else False,
        "write": write,
    }
    given["take_turn"] = host.world.take_turn
    source = (files(__name__) / "base.lua").read_text(encoding="utf-8")
    code = LuaCode(source, stdlib.SAFE + Library("", given))
    modules = html.library + text.strings(host) + text.regexes(host) + system.system(host)
    modules += text.dates(host) + text.digests() + formats.formats(host)
    private = Library(
        "", {name: code[name] for name in ("share", "restore", "deep_copy", "attach")}
    )
    if is_old:
        base = Library("", {name: code[name] for name in _OLD_GLOBALS.split()})
        modules = _without_booleans(modules + system.old_globals(host, modules))
    else:
        own = {
            "next": "next",
            "pairs": "pairs",
            "size": "size",
            "print": "print_line",
            "io.write": "write",
        }
        own |= {name: name.partition(".")[2] for name in _VARYING}
        base = stdlib.SAFE.replace(Library("", {name: code[key] for name, key in own.items()}))
    return base + modules + tables.tables(code), private


def _without_booleans(library: Library) -> Library:
    changed = Library()
    for name, member in library.items():
        signature = member.annotation()
        if isinstance(signature, types.Function) and signature.result in _OLD_RESULTS:
            signature = types.Function(signature.parameters, _OLD_RESULTS[signature.result])
        changed.add(name, member.value, signature, doc="")
    return changed


def documented() -> Library:
    """The API with its globals, for stubs and the reference."""
    from lua_embed.site.output import Output
    from lua_embed.site.world import World

    variables = Library()
    for name, (annotation, doc) in GLOBALS.items():
        variables.add(name, None, annotation, doc=doc)
    host = Host(World(Output("build")), str, lambda template, _: template)
    return variables + plugin_library(host, "5.4")[0]
