"""Python to JavaScript that means the same, extended by plugins.

The names load on first use, which keeps `--help` and `from transpile_hooks import emit` quick.
"""

from __future__ import annotations

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpile_hooks.compiler import Output, build, compile_file, compile_source, show
    from transpile_hooks.errors import CompileError
    from transpile_hooks.markers import JsError, emit, import_js, js, to_python
    from transpile_hooks.node import find_node, run
    from transpile_hooks.options import Options

__version__ = "0.1.0"
__all__ = [
    "CompileError",
    "JsError",
    "Options",
    "Output",
    "build",
    "compile_file",
    "compile_source",
    "emit",
    "find_node",
    "import_js",
    "js",
    "run",
    "show",
    "to_python",
]


def __getattr__(name: str) -> object:
    if name in __all__:
        for home in ("markers", "errors", "options", "compiler", "node"):
            module = import_module(f"{__name__}.{home}")
            if hasattr(module, name):
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
