"""The opt-in hook that lets `import shop` find `shop.ml`."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from types import ModuleType


class _Importer(MetaPathFinder, Loader):
    def find_spec(
        self, name: str, path: Sequence[object] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        for folder in sys.path if path is None else path:
            if not isinstance(folder, str):
                continue
            candidate = os.path.abspath(os.path.join(folder, name.rpartition(".")[2] + ".ml"))
            if os.path.isfile(candidate):
                return spec_from_file_location(name, candidate, loader=self)
        return None

    def exec_module(self, module: ModuleType) -> None:
        from caml_llvm.embed.loader import load_file

        assert module.__file__ is not None
        load_file(module.__file__, module)


_IMPORTER = _Importer()


def install_import_hook() -> None:
    """Let `import` find `.ml` files on `sys.path` and in packages, if nothing else has the name."""
    if _IMPORTER not in sys.meta_path:
        sys.meta_path.append(_IMPORTER)


def uninstall_import_hook() -> None:
    if _IMPORTER in sys.meta_path:
        sys.meta_path.remove(_IMPORTER)
