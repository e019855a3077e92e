"""The `py-astgen` command."""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from compilerkit_core.cli import Command
from compilerkit_core.garbage import collector_paused, lasting_imports
from py_astgen import __version__

_LANGUAGES = ("fsharp", "ocaml", "rust", "haskell", "typescript", "json-schema")
_ALIASES = {"f#": "fsharp", "ts": "typescript", "json": "json-schema", "jsonschema": "json-schema"}


def main(argv: Sequence[str] | None = None) -> int:
    command = Command(
        "py-astgen", "Typed Python trees, from any language, to right source.", __version__
    )

    render = command.add("render", _render, "print the Python source for a tree in JSON")
    _add_files(render, "TREE.json")
    render.add_argument("--rename", action="store_true", help="respell invalid identifiers")
    render.add_argument(
        "--width", type=_width, default=88, help="wrap at this column, or `none` (default: 88)"
    )
    render.add_argument(
        "--min-version",
        choices=[f"3.{minor}" for minor in range(8, 15)],
        help="the oldest Python that must read the output",
    )
    render.add_argument(
        "--lines", action="store_true", help="answer each line of input with one line of JSON"
    )

    parse = command.add("parse", _parse, "print the tree of a Python file as JSON")
    _add_files(parse, "FILE.py")
    parse.add_argument(
        "--style",
        choices=("case", "newtonsoft", "array", "serde", "aeson", "named"),
        default="case",
        help="how to spell unions, for the library that reads them (default: case)",
    )
    parse.add_argument("--comments", action="store_true", help="keep comments, as statements")

    schema = command.add("schema", _schema, "print the node types for another language")
    schema.add_argument(
        "language",
        nargs="?",
        default="json-schema",
        type=lambda name: _ALIASES.get(name.lower(), name.lower()),
        choices=_LANGUAGES,
        help="default: json-schema",
    )
    _add_output(schema)
    return command.main(argv)


def _add_files(parser: argparse.ArgumentParser, name: str) -> None:
    parser.add_argument(
        "file", nargs="?", default="-", metavar=name, help="default: standard input"
    )
    _add_output(parser)


def _add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="PATH", help="default: standard output")


def _width(text: str) -> int | None:
    if text.lower() in ("none", "0"):
        return None
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("expected a number of columns, or `none`")
    return int(text) or None


def _render(arguments: argparse.Namespace) -> int:
    with lasting_imports():
        from compilerkit_core.files import read_source, write_output
        from py_astgen.render import MAX_JSON_BYTES, Options, render, serve

    options = Options(arguments.rename, arguments.width, arguments.min_version)
    if arguments.lines:
        return serve(arguments.file, arguments.output, options)
    text = render(read_source(arguments.file, limit=MAX_JSON_BYTES), options)
    write_output(arguments.output, text if not text or text.endswith("\n") else text + "\n")
    return 0


@collector_paused()
def _parse(arguments: argparse.Namespace) -> None:
    from compilerkit_core.files import input_name, read_bytes, write_output
    from py_astgen.readers.python import parse, source_of, syntax_tree
    from py_astgen.targets.json_tree import write

    data, name = read_bytes(arguments.file), input_name(arguments.file)
    if arguments.comments:
        tree: object = parse(data, name, comments=True)
    else:
        tree = syntax_tree(source_of(data, name))
    write_output(arguments.output, write(tree, arguments.style) + "\n")


def _schema(arguments: argparse.Namespace) -> None:
    from compilerkit_core.files import write_output
    from py_astgen.targets.declarations import declarations
    from py_astgen.targets.json_schema import json_schema

    language = arguments.language
    text = json_schema() if language == "json-schema" else declarations(language)
    write_output(arguments.output, text)
