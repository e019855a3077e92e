"""Finding a plugin by its file or by its entry point."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from compilerkit_core.diagnostics import did_you_mean
from transpile_hooks.errors import CompileError, refuse
from transpile_hooks.frontend.parse import parse, read
from transpile_hooks.plugin import API_VERSION

ENTRY_POINT_GROUP = "transpile_hooks.plugins"

_HOOKS = ("try_replace", "try_declare", "transform")


class Plugin(NamedTuple):
    name: str
    hooks: object


def load_plugin(plugin: object) -> Plugin:
    """`plugin` is a path, an entry point's or a module's name, or an object with the hooks."""
    is_named = isinstance(plugin, str | os.PathLike)
    name = str(plugin) if is_named else getattr(plugin, "__name__", type(plugin).__name__)
    try:
        if isinstance(plugin, os.PathLike) or (is_named and name.endswith(".py")):
            plugin, name = _from_file(Path(name)), Path(name).name
        elif is_named:
            plugin = _installed(name)
        version = getattr(plugin, "API_VERSION", API_VERSION)
        hooks = _hooks_of(plugin)
    except CompileError:
        raise
    except (Exception, SystemExit) as error:
        what, where = describe_crash(error)
        message = f"the plugin `{name}` failed to load: {what}"
        raise refuse("plugin-crashed", message, None, note=where) from error
    if hooks is None:
        raise refuse("plugin-empty", f"the plugin `{name}` has none of {', '.join(_HOOKS)}", None)
    version = getattr(hooks, "API_VERSION", version)
    if version != API_VERSION:
        message = f"the plugin `{name}` is for API version {version}, and this is {API_VERSION}"
        raise refuse("plugin-version", message, None)
    return Plugin(name, hooks)


def _hooks_of(plugin: object) -> object | None:
    """The plugin itself, or an instance of the class that it is or defines."""
    own = [v for v in getattr(plugin, "__dict__", {}).values() if isinstance(v, type)]
    for candidate in [plugin, *own]:
        if any([callable(getattr(candidate, hook, None)) for hook in _HOOKS]):
            return candidate() if isinstance(candidate, type) else candidate
    return None


def _from_file(path: Path) -> ModuleType:
    source = read(path)
    module = ModuleType(f"transpile_hooks_plugin_{path.stem}")
    module.__file__ = str(path)
    # `dataclasses` looks a class's module up by name.
    sys.modules[module.__name__] = module
    exec(compile(parse(source), str(path), "exec", dont_inherit=True), module.__dict__)
    return module


def _installed(name: str) -> object:
    from importlib.metadata import entry_points

    if "." in name and "/" not in name:
        return import_module(name)
    installed = entry_points(group=ENTRY_POINT_GROUP)
    if name not in installed.names:
        hint = did_you_mean(name, installed.names) or "the path of a plugin's file ends in `.py`"
        raise refuse(
            "unknown-plugin", f"no installed package has a plugin `{name}`", None, help=hint
        )
    return installed[name].load()


def describe_crash(error: BaseException) -> tuple[str, str | None]:
    """The exception, and the last line outside the compiler that it passed."""
    import traceback

    ours = str(Path(__file__).parent.parent)
    frames = [
        f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith(ours)
    ]
    where = f"at {frames[-1].filename}:{frames[-1].lineno}" if frames else None
    return f"{type(error).__name__}: {error}", where
