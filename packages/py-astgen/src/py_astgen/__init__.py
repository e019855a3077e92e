"""Typed Python trees, from any language, to right source.

The nodes are in `py_astgen.nodes`, and can be imported from here too. Names load
on first use, so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from py_astgen.build import literal as literal
    from py_astgen.build import with_docstring as with_docstring
    from py_astgen.errors import TreeError as TreeError
    from py_astgen.names import fresh as fresh
    from py_astgen.names import imported as imported
    from py_astgen.nodes import *  # noqa: F403
    from py_astgen.readers.bridge import convert as convert
    from py_astgen.readers.json_tree import from_json as from_json
    from py_astgen.readers.python import parse as parse
    from py_astgen.source import to_source as to_source
    from py_astgen.source import to_source_with_map as to_source_with_map
    from py_astgen.targets.json_tree import to_json as to_json
    from py_astgen.templates import Template as Template
else:
    _HOMES = {
        "literal": "build",
        "with_docstring": "build",
        "TreeError": "errors",
        "fresh": "names",
        "imported": "names",
        "convert": "readers.bridge",
        "from_json": "readers.json_tree",
        "parse": "readers.python",
        "to_source": "source",
        "to_source_with_map": "source",
        "to_json": "targets.json_tree",
        "Template": "templates",
    }

    def __getattr__(name):
        if name == "__all__":
            schema = import_module("py_astgen.schema")
            return [*_HOMES, *schema.SHAPES, *[base.__name__ for base in schema.UNIONS]]
        home = import_module(f"py_astgen.{_HOMES.get(name, 'nodes')}")
        if not hasattr(home, name):
            raise AttributeError(f"module 'py_astgen' has no attribute {name!r}")
        globals()[name] = getattr(home, name)
        return globals()[name]
