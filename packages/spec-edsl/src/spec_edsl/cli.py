"""The `spec-edsl` command line. The work is in `commands`, which `--help` doesn't import."""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from compilerkit_core.cli import Command, Handler, lazy_handler
from spec_edsl.keys import Keys, checked_keys


def _handler(name: str) -> Handler:
    return lazy_handler("spec_edsl.commands", name)


def _keys(text: str) -> Keys:
    try:
        return checked_keys([name.strip() for name in text.split(",")])
    except ValueError:
        raise argparse.ArgumentTypeError(
            "give three different names, such as op,args,children"
        ) from None


def _parameter(text: str) -> tuple[str, object]:
    import json

    name, equals, value = text.partition("=")
    if not name or not equals:
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, not {text!r}")
    try:
        return name.replace("-", "_"), json.loads(value)
    except (ValueError, RecursionError):
        return name.replace("-", "_"), value


def main(argv: Sequence[str] | None = None) -> int:
    command = Command("spec-edsl", "Configuration as Python functions or S-expressions.", "0.1.0")
    build = command.add(
        "compile", _handler("compile_file"), "print a spec's result as JSON or YAML"
    )
    check = command.add(
        "check", _handler("check_files"), "report mistakes, without running any spec"
    )
    show = command.add("show", _handler("show_file"), "draw the tree of each spec in a file")
    stubs = command.add("stubs", _handler("draft_stubs"), "draft a vocabulary from specs or dicts")
    migrate = command.add(
        "migrate", _handler("migrate_file"), "turn JSON or dict literals into specs"
    )

    for parser in build, show:
        parser.add_argument(
            "file", metavar="FILE", help="a .py or .sexp file; - reads S-expressions"
        )
    check.add_argument("files", nargs="+", metavar="FILE", help=".py or .sexp files")
    stubs.add_argument("files", nargs="+", metavar="FILE", help=".py, .sexp or .json files")
    migrate.add_argument("file", metavar="FILE", help="a .json or .py file; - reads JSON")
    build.add_argument(
        "-p",
        "--param",
        type=_parameter,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="an argument for the spec: JSON if it parses as JSON, otherwise a string",
    )
    build.add_argument("-f", "--format", choices=["json", "yaml"], help="default: by -o, or json")
    for parser in build, check, show:
        parser.add_argument("--spec", metavar="NAME", help="which spec of a .py file")
        parser.add_argument(
            "--vocabulary", metavar="FILE", help="a .py file of declared operations"
        )
    for parser in build, stubs, migrate:
        parser.add_argument("--keys", type=_keys, metavar="NAME,ARGS,NESTED", help="the three keys")
        parser.add_argument(
            "-o", "--output", metavar="FILE", help="write here, not to standard output"
        )
    return command.main(argv)
