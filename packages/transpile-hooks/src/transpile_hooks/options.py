"""The options of a compilation, and reading them from `pyproject.toml`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, Literal, NamedTuple

from compilerkit_core.diagnostics import did_you_mean
from compilerkit_core.files import read_source
from transpile_hooks.errors import CompileError, as_compile_errors, refuse


class Options(NamedTuple):
    module: Literal["esm", "commonjs"] = "esm"
    plugins: tuple[object, ...] = ()
    """Paths of files, names of entry points, or objects with hooks."""
    paths: tuple[Path, ...] = ()
    """Folders to search for modules, after the program's own."""
    out_dir: Path = Path("dist")
    source_maps: bool = True
    exports: bool = True
    """Whether JavaScript can import the entry module's functions and classes."""


def read_options(entry: str | os.PathLike[str]) -> Options:
    """`[tool.transpile-hooks]` from the nearest `pyproject.toml` above `entry` that has it."""
    for folder in Path(entry).absolute().parents:
        path = folder / "pyproject.toml"
        if path.is_file() and (options := _read_table(path)):
            return options
    return Options()


def _read_table(path: Path) -> Options | None:
    with as_compile_errors():
        source = read_source(path)
        if "transpile-hooks" not in source.text:
            return None
        from compilerkit_core.toml import parse_toml

        tools = parse_toml(source, "bad-config").get("tool")
    table = tools.get("transpile-hooks") if isinstance(tools, dict) else None
    if not isinstance(table, dict):
        return None

    def bad(key: str, message: str, hint: str | None = None) -> CompileError:
        start = max(source.text.find(key, source.text.find("tool.transpile-hooks") + 1), 0)
        return refuse("bad-config", message, source.span(start, start + len(key)), help=hint)

    values: dict[str, Any] = {}
    keys = [name.replace("_", "-") for name in Options._fields]
    for key, value in table.items():
        is_list = isinstance(value, list) and all([isinstance(item, str) for item in value])
        match key:
            case "module" if value in ("esm", "commonjs"):
                pass
            case "source-maps" | "exports" if isinstance(value, bool):
                pass
            case "out-dir" if isinstance(value, str):
                value = path.parent / value
            case "paths" if is_list:
                value = tuple([path.parent / item for item in value])
            case "plugins" if is_list:
                value = tuple([path.parent / p if p.endswith(".py") else p for p in value])
            case _ if key in keys:
                raise bad(key, f"`{key}` must be {_EXPECTED.get(key, 'true or false')}")
            case _:
                raise bad(key, f"unknown option `{key}`", did_you_mean(key, keys))
        values[key.replace("-", "_")] = value
    return Options(**values)


_EXPECTED = {
    "module": '"esm" or "commonjs"',
    "out-dir": "a string",
    "paths": "a list of strings",
    "plugins": "a list of strings",
}
