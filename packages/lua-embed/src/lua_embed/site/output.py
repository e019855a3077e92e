"""The build folder. Everything is written to a stage, and moved in when the build has worked.

Until then plugins see the folder with the staged files laid over it. Outside programs
cannot, so one that names the folder gets the staged files early, after a backup.
"""

from __future__ import annotations

import os
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from lua_embed.site.problems import problem, start_of


def stamp(path: str) -> list[int] | None:
    """Changes whenever the file does."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return [status.st_size, status.st_mtime_ns]


def write_file(path: str, data: bytes) -> list[int]:
    """Write a file, with its folders, and give its stamp."""
    folder = path.rpartition(os.sep)[0]
    try:
        os.mkdir(folder)
    except FileNotFoundError:
        os.makedirs(folder, exist_ok=True)
    except FileExistsError:
        pass
    with open(path, "wb", buffering=0) as file:
        rest = memoryview(data)
        while rest:
            rest = rest[file.write(rest) :]
        status = os.fstat(file.fileno())
    return [status.st_size, status.st_mtime_ns]


def _remove(path: str) -> None:
    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path)
    elif os.path.lexists(path):
        os.unlink(path)


def _is_hollow(path: str) -> bool:
    """Whether this is a folder with nothing but folders in it."""
    if os.path.islink(path) or not os.path.isdir(path):
        return False
    return all([_is_hollow(os.path.join(path, name)) for name in os.listdir(path)])


@contextmanager
def _uninterrupted() -> Iterator[None]:
    if sys.platform == "win32":
        yield
        return
    previous = signal.pthread_sigmask(
        signal.SIG_BLOCK, [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]
    )
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


class Output:
    """Paths are relative to the build folder unless they are called `path`."""

    def __init__(self, build_dir: str) -> None:
        self.build_dir = build_dir
        self.root, self._here = os.path.realpath(build_dir), os.path.join(os.getcwd(), "")
        self._spellings = {
            os.path.join(root, "") for root in (self.root, os.path.abspath(build_dir))
        }
        parent, name = os.path.split(self.root)
        beside = not os.path.ismount(self.root) and (
            os.access(parent, os.W_OK) or not os.path.exists(parent)
        )
        self.stage = os.path.join(parent if beside else self.root, f".{name}.lua-embed")
        self.files, self.pages, self.scratch = [
            os.path.join(self.stage, part) for part in ("files", "pages", "scratch")
        ]
        self.owners: dict[str, str] = {}
        """The source of each page and asset."""
        self.folders = {""}
        """The folders that those need."""
        self._deleted: set[str] = set()
        self._undo: list[tuple[str, str | None]] = []
        self._backup: str | None = None
        self._folders_made = 0
        self._existed = True

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Publish the staged files if the block succeeds, and else put everything back."""
        with ExitStack() as cleanup:
            self._lock(cleanup)
            self._existed = os.path.isdir(self.root)
            cleanup.callback(shutil.rmtree, self.stage, ignore_errors=True)
            for name in os.listdir(self.stage):
                _remove(os.path.join(self.stage, name))
            for folder in self.files, self.pages, self.scratch:
                os.mkdir(folder)
            try:
                yield
                with _uninterrupted():
                    self._publish()
                    self._undo, self._backup, self._existed = [], None, True
            except BaseException:
                with _uninterrupted():
                    self._roll_back()
                raise

    def _lock(self, cleanup: ExitStack) -> None:
        """Wait for any other build into this folder."""
        while True:
            os.makedirs(self.stage, exist_ok=True)
            if sys.platform == "win32":
                return
            import fcntl

            with suppress(FileNotFoundError):
                handle = os.open(self.stage, os.O_RDONLY)
                cleanup.callback(os.close, handle)
                fcntl.flock(handle, fcntl.LOCK_EX)
                if os.path.samestat(os.fstat(handle), os.stat(self.stage)):
                    return

    def relative(self, path: str) -> str | None:
        """Where a path lies in the build folder, or None if it is outside."""
        absolute = os.path.normpath(path if os.path.isabs(path) else self._here + path)
        for root in self._spellings:
            if (absolute + os.sep).startswith(root):
                return absolute[len(root) :]
        return None

    def claim(self, path: str, source: str) -> str:
        """Reserve the path of a page or an asset for one source."""
        name = self.relative(path)
        if not name:
            message = f"the output {path} would be outside the build folder {self.build_dir}"
            raise problem("outside-build-folder", message, start_of(source))
        other = self.owners.get(name) or ("a folder" if name in self.folders else None)
        folder = os.path.dirname(name)
        while not other and folder not in self.folders:
            other = self.owners.get(folder)
            self.folders.add(folder)
            folder = os.path.dirname(folder)
        if other:
            message = f"{other} and {source} would both be written to {path}"
            raise problem("output-clash", message, start_of(source))
        self.owners[name] = source
        return name

    def write_page(self, name: str, data: bytes) -> list[int] | None:
        """Stage a page unless it is already there, and give the stamp that it will have."""
        published, staged = self.root + os.sep + name, self.pages + os.sep + name
        current = stamp(published) if self._existed else None
        if current and current[0] == len(data) and not os.path.islink(published):
            with suppress(OSError), open(published, "rb") as file:
                if file.read() == data and self.locate(published) == published:
                    with suppress(FileNotFoundError):
                        os.unlink(staged)
                    return current
        return write_file(staged, data)

    # The folder as plugins see it.

    def _is_deleted(self, name: str) -> bool:
        while self._deleted and name and name not in self._deleted:
            name = os.path.dirname(name)
        return name in self._deleted

    def locate(self, path: str) -> str:
        """The real path at which to read `path`."""
        name = self.relative(path)
        if name is None:
            return path
        staged = os.path.join(self.files, name)
        if name in self.folders and not self._is_deleted(name):
            os.makedirs(staged, exist_ok=True)
        return staged if os.path.lexists(staged) or self._is_deleted(name) else path

    def destination(self, path: str) -> str:
        """The real path at which to write `path`."""
        name = self.relative(path)
        return path if name is None else os.path.join(self.files, name)

    def names_in(self, path: str) -> list[str]:
        name = self.relative(path)
        names = set(os.listdir(self.locate(path)))
        if name is not None:
            with suppress(OSError):
                names |= {
                    n for n in os.listdir(path) if not self._is_deleted(os.path.join(name, n))
                }
        return sorted(names)

    def delete(self, path: str) -> None:
        _remove(self.destination(path))
        if (name := self.relative(path)) is not None:
            self._deleted.add(name)
            os.makedirs(self.files, exist_ok=True)

    def retire(self, name: str, written: list[int] | None) -> bool:
        """Delete a published file if it still has this stamp. A folder may be taking its place."""
        path = os.path.join(self.root, name)
        if not written or stamp(path if name in self.folders else self.locate(path)) != written:
            return False
        self._deleted.add(name)
        return True

    def reveal_pages(self) -> None:
        """Put the pages among the other staged files, once they are all made."""
        self.merge(self.pages, self.files)

    # Publishing.

    def expose(self) -> None:
        """Let an outside program see, and change, the build so far."""
        with _uninterrupted():
            if self._backup is None:
                backup = os.path.join(self.stage, "backup")
                os.makedirs(self.root, exist_ok=True)
                ignore = shutil.ignore_patterns(os.path.basename(self.stage), ".git")
                shutil.copytree(self.root, backup, symlinks=True, ignore=ignore)
                self._backup = backup
            self._publish()
        if self._folders_made != len(self.folders):
            self._folders_made = len(self.folders)
            for folder in self.folders:
                with suppress(OSError):
                    os.makedirs(os.path.join(self.root, folder), exist_ok=True)

    def _publish(self) -> None:
        os.makedirs(self.root, exist_ok=True)
        for name in sorted(self._deleted):
            names = [name] if name else set(os.listdir(self.root)) - {os.path.basename(self.stage)}
            for path in [os.path.join(self.root, each) for each in names]:
                if os.path.lexists(path):
                    os.rename(path, self._note(path, keep=True))
        self._deleted.clear()
        self.merge(self.files, self.root, undoable=True)

    def _note(self, path: str, *, keep: bool) -> str:
        """Record that `path` is about to change, and give a place for its old content."""
        kept = os.path.join(self.scratch, f"old-{len(self._undo)}")
        self._undo.append((path, kept if keep else None))
        return kept

    def merge(self, source: str, target: str, *, undoable: bool = False) -> None:
        """Move a tree into another, whole folders at a time where possible."""
        for entry in list(os.scandir(source)):
            path = os.path.join(target, entry.name)
            exists, is_folder = os.path.lexists(path), entry.is_dir(follow_symlinks=False)
            if exists and undoable and not is_folder and _is_hollow(path):
                os.rename(path, self._note(path, keep=True))
                exists = False
            if exists and (is_folder or os.path.isdir(path)):
                if not is_folder or not os.path.isdir(path):
                    raise problem(
                        "output-clash", f"{path} is in the way; remove it, and build again"
                    )
                if os.path.islink(path) and self.relative(os.path.realpath(path)) is None:
                    raise problem(
                        "outside-build-folder", f"{path} is a link out of the build folder"
                    )
                self.merge(entry.path, path, undoable=undoable)
                continue
            if undoable:
                kept = self._note(path, keep=exists)
                if exists:
                    try:
                        os.link(path, kept, follow_symlinks=False)
                    except (OSError, NotImplementedError):
                        os.rename(path, kept)
                elif is_folder and self._backup:
                    # A program may add files of its own, which a roll-back must leave.
                    self._undo.pop()
                    os.mkdir(path)
                    self.merge(entry.path, path, undoable=True)
                    continue
            os.replace(entry.path, path)

    def _roll_back(self) -> None:
        for path, kept in reversed(self._undo):
            with suppress(OSError):
                if kept is None or os.path.isdir(path):
                    _remove(path)
                if kept:
                    os.replace(kept, path)
        if self._backup:
            self.merge(self._backup, self.root)
        self.prune(self.folders - {""} if self._existed else self.folders)

    def prune(self, folders: set[str]) -> None:
        """Remove those of these folders that are empty."""
        for folder in sorted(folders, reverse=True):
            with suppress(OSError):
                os.rmdir(os.path.join(self.root, folder))
