"""The `Sys`, `Log` and `Plugin` modules."""

import os
import posixpath
import random
from collections.abc import Callable

from compilerkit_core.diagnostics import DiagnosticError
from lua_embed import Library
from lua_embed.site import SOUPAULT_VERSION, shell
from lua_embed.site.api.common import Bytes, Data, Host, PluginExit, Str
from lua_embed.site.problems import problem, require_version
from lua_embed.site.sources import extension, extensions
from lua_embed.site.world import LEVELS


def _paths() -> Library:
    library = Library("Sys")
    function = library.function

    @function("join_path", "join_path_unix", "join_url")
    def join_path(left: Str, right: Str) -> Str:
        """Joins two parts with one slash."""
        if not left or not right:
            return left or right
        return f"{left.rstrip('/')}/{right.lstrip('/')}"

    @function("split_path", "split_path_unix", "split_path_url")
    def split_path(path: Str) -> list[Str]:
        """The parts between slashes."""
        return [part for part in path.split("/") if part]

    @function("basename", "basename_unix", "basename_url")
    def basename(path: Str) -> Str:
        """The last part."""
        return posixpath.basename(path.rstrip("/")) or path

    @function("dirname", "dirname_unix", "dirname_url")
    def dirname(path: Str) -> Str:
        """All but the last part."""
        return posixpath.dirname(path.rstrip("/") or path)

    library.add("get_extension", _on_path(extension), doc="The last extension, without its dot.")

    @function
    def get_extensions(path: Str) -> list[Str]:
        """All the extensions."""
        return extensions(path)

    @function
    def has_extension(path: Str, wanted: Str) -> bool:
        """Whether this is one of the extensions."""
        return wanted in extensions(path)

    @function
    def strip_extension(path: Str) -> Str:
        """The path without its last extension."""
        return posixpath.splitext(path)[0]

    @function
    def strip_extensions(path: Str) -> Str:
        """The path without any extension."""
        return path.removesuffix("".join([f".{each}" for each in extensions(path)]))

    return library


def _on_path(action: Callable[[str], str]) -> Callable[[str], str]:
    def typed(path: Str) -> Str:
        return action(path)

    return typed


def _files(host: Host) -> Library:
    library, world = Library("Sys"), host.world
    function = library.function

    @function
    def read_file(path: Str) -> Bytes | None:
        """A file's content; or nil, with an error in the log."""
        try:
            return world.read(path)
        except DiagnosticError as error:
            world.log("error", error.diagnostic.message)
            return None

    @function
    def write_file(path: Str, content: Bytes) -> None:
        """Writes a file."""
        world.write(path, content)

    @function
    def mkdir(path: Str) -> None:
        """Makes a folder, and those above it."""
        world.make_folder(path)

    @function
    def delete_file(path: Str) -> None:
        """Deletes a file."""
        if is_dir(path):
            raise ValueError(f"{path} is a folder")
        world.delete(path)

    @function
    def delete_recursive(path: Str) -> None:
        """Deletes a file or a whole folder."""
        world.delete(path)

    @function
    def list_dir(path: Str) -> list[Str]:
        """The paths of what a folder holds, by name."""
        if (names := world.ask("names", path)) is None:
            raise ValueError(f"cannot list the folder {path}")
        return [posixpath.join(path, name) for name in names]

    @function
    def file_exists(path: Str) -> bool:
        """Whether anything has this path."""
        return world.ask("kind", path) is not None

    @function
    def is_file(path: Str) -> bool:
        """Whether this is a file."""
        return bool(world.ask("kind", path) == "file")

    @function
    def is_dir(path: Str) -> bool:
        """Whether this is a folder."""
        return bool(world.ask("kind", path) == "folder")

    @function
    def get_file_size(path: Str) -> int | None:
        """The size in bytes, or nil."""
        size: int | None = world.ask("size", path)
        return size

    @function
    def get_file_modification_time(path: Str) -> float | None:
        """Seconds since 1970, or nil."""
        seconds: float | None = world.ask("time", path)
        return seconds

    return library


def _programs(host: Host) -> Library:
    library, world = Library("Sys", doc="Files, paths and programs."), host.world
    function = library.function

    def run(command: str, input: bytes | None = None) -> shell.Finished:
        with host.untimed():
            finished = world.run(command, input)
        if finished.status:
            world.log("error", finished.complaint(command))
        return finished

    @function
    def get_program_output(command: Str, input: Bytes | None = None) -> Bytes | None:
        """Runs a shell command, and gives its output; nil if it fails."""
        finished = run(command, input)
        return None if finished.status else finished.output

    @function
    def run_program(command: Str) -> int | None:
        """Runs a shell command, and gives 1; nil if it fails."""
        return None if run(command).status else 1

    @function
    def run_program_get_exit_code(command: Str) -> int:
        """Runs a shell command, and gives its exit status."""
        return run(command).status

    @function
    def getenv(name: Str, default: Str | None = None) -> Str | None:
        """An environment variable."""
        world.ask("variable", name)
        return os.environ.get(name, default)

    @function("random")
    def random_below(limit: int) -> int:
        """A random integer from 0 to `limit - 1`."""
        world.unrepeatable()
        return random.randrange(limit)

    @function
    def is_unix() -> bool:
        """Whether this is not Windows."""
        return os.name != "nt"

    @function
    def is_windows() -> bool:
        """Whether this is Windows."""
        return os.name == "nt"

    return library


def _control(host: Host) -> Library:
    def logger(level: str) -> Callable[[str], None]:
        def log(message: Str) -> None:
            host.world.log(level, message)

        return log

    log = Library("Log", {level: logger(level) for level in LEVELS}, doc="The build's log.")
    library = Library("Plugin", doc="The running plugin.")
    function = library.function

    @function
    def fail(message: Str) -> None:
        """Stops the build with an error."""
        raise problem("plugin-failed", message)

    @function
    def exit(message: Str | None = None) -> None:
        """Ends the plugin for this page, with a message for the verbose log."""
        if message:
            host.world.log("info", f"Plugin exited: {message}")
        raise PluginExit

    @function("require_version")
    def require(version: Str) -> None:
        """Fails if this needs a newer soupault than the one that lua-embed follows."""
        require_version(version)

    @function
    def soupault_version() -> Str:
        """The release of soupault that lua-embed follows."""
        return SOUPAULT_VERSION

    @function
    def get_global_data(key: Str) -> Data:
        """A copy of a field of the `global_data` that the startup hook left."""
        if key not in host.global_data:
            raise problem("plugin-failed", f"the startup hook set no `global_data.{key}`")
        return host.global_data[key]

    return log + library


def system(host: Host) -> Library:
    return _files(host) + _programs(host) + _paths() + _control(host)
