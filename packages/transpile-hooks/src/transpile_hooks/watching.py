"""`build --watch`."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from compilerkit_core.cli import report
from compilerkit_core.diagnostics import DiagnosticError
from compilerkit_core.watch import changes
from transpile_hooks.compiler import build


def watch(entry: Path, options: Callable[[], dict[str, Any]], error_format: str) -> None:
    """Build now and after each change, until interrupted. A failure keeps the last output."""
    watched = {
        entry.absolute(),
        *[folder / "pyproject.toml" for folder in entry.absolute().parents],
    }

    def files() -> set[Path]:
        # A module that is missing, or that broke the build, is beside one that is known.
        folders = {path.parent for path in watched if path.suffix == ".py"}
        return watched.union(*[folder.glob("*.py") for folder in folders])

    for _ in changes(files):
        try:
            chosen = options()
            watched.update([Path(plugin).absolute() for plugin in chosen["plugins"]])
            output = build(entry, **chosen)
        except DiagnosticError as error:
            report(error.diagnostics, error_format)
            spans = [each.primary.span for each in error.diagnostics if each.primary]
            watched.update([Path(span.source.name).absolute() for span in spans])
        else:
            watched.update([path.absolute() for path in output.sources])
            print(f"built {output.path}", flush=True)
