"""What each subcommand does. Each imports only the libraries that it needs."""

from __future__ import annotations

import inspect
from argparse import Namespace
from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING

from compilerkit_core.cli import report
from compilerkit_core.depth import deep_recursion
from compilerkit_core.diagnostics import Diagnostic, DiagnosticError
from compilerkit_core.files import read_source, write_output
from compilerkit_core.garbage import lasting_imports
from compilerkit_core.source import Source
from spec_edsl.errors import SpecError, definition_span, with_excerpts
from spec_edsl.formats import serialise
from spec_edsl.keys import DEFAULT_KEYS, Operations, rekey
from spec_edsl.loading import Found, find_specs, load_vocabulary, running
from spec_edsl.tree import Spec, Statement, draw
from spec_edsl.vocabulary import Vocabulary

if TYPE_CHECKING:
    from spec_edsl.python.recover import Recovered


def compile_file(arguments: Namespace) -> None:
    source = read_source(arguments.file)
    with lasting_imports():
        import_module("spec_edsl.python.link" if _is_python(source) else "spec_edsl.sexp.compiler")
    vocabulary = load_vocabulary(arguments.vocabulary)
    if _is_python(source):
        result = _run_python(source, vocabulary, arguments)
    else:
        from spec_edsl.sexp.compiler import as_function

        [tree] = _trees(source, vocabulary, arguments)
        result = as_function(tree, arguments.keys or DEFAULT_KEYS)(**dict(arguments.param))
    by_name = "yaml" if (arguments.output or "").endswith((".yaml", ".yml")) else "json"
    write_output(arguments.output, serialise(result, arguments.format or by_name, source))


def _run_python(source: Source, vocabulary: Vocabulary | None, arguments: Namespace) -> Operations:
    specs = find_specs(source, arguments.spec)
    specs = [found for found in specs if found.spec] or specs[:1]
    if len(specs) > 1:
        hint = f"choose one with `--spec`: {', '.join([found.name for found in specs])}"
        raise SpecError.at(source.span(0, 0), "several-specs", "the file has several specs", hint)
    [found] = specs
    if found.spec is None:
        message = f"`{found.name}` is defined inside a function, so it can only be checked"
        raise SpecError.at(definition_span(found.function.__code__), "no-spec", message)
    parameters = dict(arguments.param)
    try:
        bound = inspect.signature(found.spec).bind(**parameters)
    except TypeError as error:
        span, hint = definition_span(found.function.__code__), "pass arguments as `-p NAME=VALUE`"
        raise SpecError.at(span, "wrong-parameters", f"`{found.name}`: {error}", hint) from None
    if vocabulary is not None:
        _recover(found, vocabulary)
    with running(source, arguments.error_format):
        result = found.spec(*bound.args, **bound.kwargs)
        return rekey(result, found.keys, arguments.keys) if arguments.keys else result


def check_files(arguments: Namespace) -> int:
    vocabulary = load_vocabulary(arguments.vocabulary)
    status = 0
    for path in arguments.files:
        try:
            _trees(read_source(path), vocabulary, arguments)
        except DiagnosticError as error:
            report(error.diagnostics, arguments.error_format)
            status = 1
    return status


def show_file(arguments: Namespace) -> None:
    trees = _trees(read_source(arguments.file), load_vocabulary(arguments.vocabulary), arguments)
    with deep_recursion():
        print("\n\n".join([draw(tree) for tree in trees]))


def draft_stubs(arguments: Namespace) -> None:
    from spec_edsl.stubs import draft

    uses = [s for path in arguments.files for s in _statements(read_source(path), arguments)]
    with deep_recursion():
        write_output(arguments.output, draft(tuple(uses)))


def _statements(source: Source, arguments: Namespace) -> Iterator[Statement]:
    keys = arguments.keys or DEFAULT_KEYS
    if source.name.lower().endswith(".json"):
        from spec_edsl.migrate.from_json import read_json

        yield from read_json(source, keys).body
    elif _is_python(source):
        if keys.name in source.text:
            from spec_edsl.migrate.from_python import literal_statements

            yield from literal_statements(source, keys)
        if "spec_edsl" in source.text:
            for found in find_specs(source, required=False):
                yield from _recover(found, None).tree.body
    else:
        from spec_edsl.sexp.compiler import read

        yield from read(source, None).body


def migrate_file(arguments: Namespace) -> None:
    source, keys = read_source(arguments.file), arguments.keys or DEFAULT_KEYS
    if _is_python(source):
        from spec_edsl.migrate.from_python import migrate_python

        text, warnings = migrate_python(source, keys)
        report(warnings, arguments.error_format)
    else:
        from spec_edsl.migrate.from_json import migrate_json

        text = migrate_json(source, keys)
    write_output(arguments.output, text)


def _trees(source: Source, vocabulary: Vocabulary | None, arguments: Namespace) -> list[Spec]:
    """The checked trees of a file. A mistake in one spec doesn't hide those in the next."""
    if not _is_python(source):
        from spec_edsl.sexp.compiler import read

        if arguments.spec:
            raise SpecError.at(source.span(0, 0), "no-spec", "`--spec` applies only to a .py file")
        return [read(source, vocabulary)]
    trees: list[Spec] = []
    diagnostics: list[Diagnostic] = []
    for found in find_specs(source, arguments.spec):
        try:
            recovered = _recover(found, vocabulary)
            trees.append(recovered.tree)
            diagnostics += [*recovered.warnings, *recovered.undefined.values()]
        except SpecError as error:
            diagnostics += error.diagnostics
    if any([d.severity == "error" for d in diagnostics]):
        raise SpecError(*diagnostics)
    report(with_excerpts(diagnostics), arguments.error_format)
    return trees


def _recover(found: Found, vocabulary: Vocabulary | None) -> Recovered:
    from spec_edsl.python.recover import recover

    return recover(found.function, found.vocabulary if vocabulary is None else vocabulary)


def _is_python(source: Source) -> bool:
    return source.name.lower().endswith(".py")
