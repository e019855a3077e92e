"""Runs a user's Python file for the command line, and finds the specs in it."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from importlib.util import module_from_spec, spec_from_loader
from inspect import getattr_static
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from compilerkit_core.cli import report
from compilerkit_core.diagnostics import Diagnostic, DiagnosticError, did_you_mean
from compilerkit_core.files import read_source
from compilerkit_core.source import Source
from spec_edsl.errors import SpecError, SpecWarning, with_excerpts
from spec_edsl.inner import inner_specs
from spec_edsl.keys import DEFAULT_KEYS, Keys, Operations
from spec_edsl.runtime import MARK
from spec_edsl.vocabulary import Vocabulary, as_vocabulary


@dataclass(frozen=True)
class Found:
    name: str
    spec: Callable[..., Operations] | None
    """None if it is defined inside a function, and so can only be checked."""
    function: FunctionType
    keys: Keys
    vocabulary: Vocabulary | None


@contextmanager
def running(source: Source, error_format: str | None = None) -> Iterator[None]:
    """Around the user's code: what it prints goes to standard error, and what it raises is located.

    Warnings about specs are reported in `error_format`, or not at all.
    """
    show_other = warnings.showwarning

    def show(message: Warning | str, *place: object) -> None:
        if not isinstance(message, SpecWarning):
            show_other(message, *place)  # type: ignore[arg-type]
        elif error_format:
            report(with_excerpts([message.diagnostic]), error_format)

    with redirect_stdout(sys.stderr), warnings.catch_warnings():
        warnings.showwarning = show  # type: ignore[assignment]
        try:
            yield
        except (DiagnosticError, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            raise SpecError(_located(error, source)) from None


def _located(error: BaseException, source: Source) -> Diagnostic:
    if isinstance(error, SyntaxError) and error.filename in (source.name, None):
        from compilerkit_core.python import syntax_error

        return syntax_error(source, error)
    from traceback import walk_tb

    frames = walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == source.name]
    span = source.line_span(lines[-1] if lines else 1)
    return Diagnostic.error("exception", f"{type(error).__name__}: {error}", span)


def _execute(source: Source) -> tuple[ModuleType, CodeType]:
    """Run the file as an import would, so relative imports work and `__main__` blocks don't run."""
    path = os.path.abspath(source.name)
    root, stem = os.path.split(os.path.splitext(path)[0])
    parts = [stem]
    while os.path.isfile(os.path.join(root, "__init__.py")) and root != os.path.dirname(root):
        root, package = os.path.split(root)
        parts.insert(0, package)
    # Files of one run must not see each other's neighbours of the same name.
    for name, loaded in list(sys.modules.items()):
        if name.partition(".")[0] in _NEIGHBOURS and loaded:
            del sys.modules[name]
    folders = [root, os.getcwd()]
    sys.path[:] = folders + [entry for entry in sys.path if entry not in folders]
    name = ".".join(parts)
    import_spec = spec_from_loader(name, None)
    assert import_spec
    module = module_from_spec(import_spec)
    module.__file__ = path
    before = set(sys.modules)
    sys.modules.setdefault(name, module)
    try:
        with running(source):
            code = compile(source.text, source.name, "exec", dont_inherit=True)
            exec(code, vars(module))
    finally:
        added = set(sys.modules) - before
        _NEIGHBOURS.clear()
        places = {name: os.path.join(root, name) for name in added}
        _NEIGHBOURS.update(
            [name for name, at in places.items() if os.path.isdir(at) or os.path.exists(f"{at}.py")]
        )
    return module, code


_NEIGHBOURS: set[str] = set()
"""The top-level modules that the last file imported from its own folder."""


def load_vocabulary(path: str | None) -> Vocabulary | None:
    if path is None:
        return None
    source = read_source(path)
    if vocabulary := as_vocabulary(_execute(source)[0]):
        return vocabulary
    raise SpecError.at(source.span(0, 0), "no-vocabulary", "the file declares no `@operation`")


def find_specs(source: Source, name: str | None = None, *, required: bool = True) -> list[Found]:
    """The specs that a file defines, or the one with `name`."""
    module, code = _execute(source)
    specs = {}
    for key, value in _members(module, module.__name__).items():
        # A static look-up, because a lazy proxy may raise when it is asked for an attribute.
        info = getattr_static(value.__func__ if type(value) is MethodType else value, MARK, None)
        if info and info.function and info.keys:
            specs[key] = Found(key, value, info.function, info.keys, info.vocabulary)
    own = {f.spec: f for f in specs.values() if f.function.__globals__ is vars(module)}
    found = list(own.values())
    made = {f.function.__code__ for f in found}
    for function, vocabulary in inner_specs(source.text, code, vars(module)):
        if function.__code__ not in made:
            key = function.__qualname__.replace(".<locals>", "")
            found.append(Found(key, None, function, DEFAULT_KEYS, vocabulary))
            specs.setdefault(key, found[-1])
    if name is None and (found or not required):
        return found
    if name in specs:
        return [specs[name]]
    message = f"the file has no spec named `{name}`" if name else "the file has no `@config_spec`"
    raise SpecError.at(source.span(0, 0), "no-spec", message, did_you_mean(name or "", specs))


def _members(owner: object, module: str, prefix: str = "") -> dict[str, Any]:
    """The values in a module or class, and in the classes defined there, by dotted name."""
    values = {}
    for name, value in list(vars(owner).items()):
        is_bound = prefix and type(value) in (staticmethod, classmethod)
        values[prefix + name] = getattr(owner, name) if is_bound else value
        is_own_class = issubclass(type(value), type) and value.__module__ == module
        if is_own_class and (not prefix or value.__qualname__ == prefix + name):
            values |= _members(value, module, f"{prefix}{name}.")
    return values
