"""`lua-embed build` and `lua-embed init`."""

from __future__ import annotations

import argparse
import json
import os
import re
import signal
import sys
import time
from pathlib import Path
from typing import Any

from compilerkit_core.cli import report
from compilerkit_core.files import write_atomic
from lua_embed import Limits
from lua_embed.site import SOUPAULT_VERSION
from lua_embed.site.build import Build, Request
from lua_embed.site.config import Config, Settings, find_config
from lua_embed.site.problems import problem

_OVERRIDES = ("verbose", "debug", "force", "caching", "site_dir", "build_dir", "site_url")


def load_config(options: argparse.Namespace) -> Config:
    given = {name: value for name in _OVERRIDES if (value := getattr(options, name)) is not None}
    return Config(find_config(options.config), given, options.profile)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def build(options: argparse.Namespace) -> None:
    if options.action == "init":
        return init(options)
    if options.action == "version-number":
        return print(SOUPAULT_VERSION)
    if options.action == "show-default-config":
        return print(_toml({"settings": Settings().as_data()}))
    config = load_config(options)
    if options.action == "show-effective-config":
        return print(_toml(config.effective()))

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    started = time.monotonic()
    limits = Limits.from_options(options.time_limit, options.memory_limit, options.depth_limit)
    try:
        job = Build(config, Request(options.jobs or _cores(), limits, options.dump_index_json))
    finally:
        report(config.file.warnings, options.error_format)
    try:
        job.run()
    finally:
        if options.list_inputs:
            write_atomic(options.list_inputs, json.dumps(sorted(job.inputs)))
    if sys.stderr.isatty() or config.settings.verbose:
        pages = f"{job.pages:,} page{'s' * (job.pages != 1)}"
        seconds = time.monotonic() - started
        print(f"Built {pages} into {config.settings.build_dir} in {seconds:.2f} s", file=sys.stderr)
    return None


def _toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _toml_value(key)


def _toml_value(value: Any) -> str:
    if isinstance(value, dict):
        return (
            "{" + ", ".join([f"{_toml_key(k)} = {_toml_value(v)}" for k, v in value.items()]) + "}"
        )
    if isinstance(value, list):
        return "[" + ", ".join([_toml_value(item) for item in value]) + "]"
    return repr(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


def _toml(table: dict[str, Any], path: tuple[str, ...] = ()) -> str:
    own = [
        f"  {_toml_key(k)} = {_toml_value(v)}" for k, v in table.items() if not isinstance(v, dict)
    ]
    header = [f"[{'.'.join(map(_toml_key, path))}]"] if path and (own or not table) else []
    below = [_toml(value, (*path, key)) for key, value in table.items() if isinstance(value, dict)]
    return "\n\n".join([block for block in ["\n".join(header + own), *below] if block])


def init(options: argparse.Namespace) -> None:
    folder = getattr(options, "folder", os.curdir)
    site_dir, build_dir = options.site_dir or "site", options.build_dir or "build"
    planned = {}
    starter = Path(__file__).with_name("starter")
    for file in starter.rglob("*.*"):
        name, text = file.relative_to(starter).as_posix(), file.read_text(encoding="utf-8")
        if name == "soupault.toml":
            text = text.replace('"site"', _toml_value(site_dir)).replace(
                '"build"', _toml_value(build_dir)
            )
        name = site_dir + name[4:] if name.startswith("site/") else name
        planned[os.path.normpath(os.path.join(folder, name))] = text
    for path in [*sorted(planned), os.path.join(folder, "soupault.conf")]:
        if os.path.lexists(path):
            raise problem("exists", f"{path} already exists, so nothing was written")
    for path, text in planned.items():
        write_atomic(path, text)
    print(f"Made a site in {folder}. Run `lua-embed serve` there to see it.")
