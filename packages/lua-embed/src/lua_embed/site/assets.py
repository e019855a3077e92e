"""Copies assets, or hands them to their processors."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from posixpath import basename, dirname, join
from typing import Any

from lua_embed.site import shell
from lua_embed.site.config import Config
from lua_embed.site.output import stamp
from lua_embed.site.problems import blaming, start_of
from lua_embed.site.sources import Sources, extension, extensions
from lua_embed.site.world import World, output_of


class Assets:
    def __init__(self, config: Config, sources: Sources, world: World) -> None:
        self._build_dir, self._sources, self._world = config.settings.build_dir, sources, world
        table = config.sections["asset_processors"]
        self._processors: dict[str, Callable[[Mapping[str, Any]], str]] = {}
        if table.data:
            from lua_embed.site.templates import Templates, shell_word

            compile = Templates(world.read_shared, shell_word).compile
            self._processors = {key: table.one(key, compile) for key in table.data}

    def process(
        self,
        files: Sequence[str],
        moves: Mapping[str, str],
        old: Mapping[str, Any],
        new: dict[str, Any],
    ) -> None:
        """`moves` maps the folders that a hook moved. `old` and `new` tell what was copied."""
        output = self._world.output
        for file in files:
            target_dir = _moved(join(self._build_dir, *self._sources.folders(file)), moves)
            if extension(file) in self._processors:
                with blaming(f"processing {file}", start_of(file)):
                    self._run_processor(file, target_dir)
                continue
            target = join(target_dir, basename(file))
            output.claim(target, file)
            with blaming(f"copying {file}", start_of(file)):
                status = os.stat(file)
                state = [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
                copy = output.locate(target)
                if old.get(f"asset {file}") != [state, stamp(copy)]:
                    copy = output.destination(target)
                    os.makedirs(os.path.dirname(copy), exist_ok=True)
                    shutil.copy(file, copy)
                new[f"asset {file}"] = [state, stamp(copy)]
        self._world.changed()

    def _run_processor(self, file: str, target_dir: str) -> None:
        """The command writes into an empty stand-in for the build folder, to show what it makes."""
        output, name = self._world.output, basename(file)
        empty = os.path.join(output.scratch, "processed")
        inside = output.relative(target_dir)
        stand_in = target_dir if inside is None else os.path.relpath(os.path.join(empty, inside))
        os.makedirs(stand_in, exist_ok=True)
        suffix = "".join([f".{each}" for each in extensions(name)])
        variables = {
            "source_file_path": file,
            "source_file_name": name,
            "source_file_base_name": name.removesuffix(suffix),
            "target_dir": stand_in,
        }
        marked = self._processors[extension(file)](variables)
        command = shell.quote_marked(marked)
        output_of(self._world.run(command, written="".join(marked.split("\0")[::2])), command)
        for folder, _, names in os.walk(empty):
            for made in [os.path.relpath(os.path.join(folder, each), empty) for each in names]:
                target = os.path.join(self._build_dir, made)
                # Processors may well rebuild one bundle for each of its parts.
                if extension(output.owners.get(made, "")) not in self._processors:
                    output.claim(target, file)
        if os.path.isdir(empty):
            output.merge(empty, output.files)


def _moved(folder: str, moves: Mapping[str, str]) -> str:
    above = folder
    while moves and above not in ("", "/"):
        if above in moves:
            return moves[above] + folder[len(above) :]
        above = dirname(above)
    return folder
