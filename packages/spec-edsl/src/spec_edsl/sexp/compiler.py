"""The pipeline for S-expressions: parse, fold, check, generate."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import PurePath
from types import FunctionType
from typing import Any

from compilerkit_core.depth import deep_recursion
from compilerkit_core.diagnostics import did_you_mean
from compilerkit_core.garbage import collector_paused
from compilerkit_core.nodes import walk
from compilerkit_core.source import Source, Span
from spec_edsl.check import check
from spec_edsl.errors import SpecError, raise_errors
from spec_edsl.generate import generate, pushed
from spec_edsl.keys import Keys, Operations
from spec_edsl.runtime import MARK, SpecInfo
from spec_edsl.sexp.fold import fold
from spec_edsl.sexp.parse import parse
from spec_edsl.tree import Parameter, Spec, Statement, operations
from spec_edsl.vocabulary import Vocabulary


def read(source: Source, vocabulary: Vocabulary | None) -> Spec:
    with deep_recursion(), collector_paused():
        body = fold(parse(source), vocabulary)
        spec = Spec(
            PurePath(source.name).stem, tuple(_parameters(body)), body, span=source.span(0, 0)
        )
        raise_errors(check(spec, vocabulary))
    return spec


def _parameters(body: tuple[Statement, ...]) -> dict[str, Span]:
    """Each parameter, with its first use."""
    found: dict[str, Span] = {}
    for operation in operations(body):
        for argument in pushed(operation):
            for value in walk(argument.value):
                if isinstance(value, Parameter):
                    found.setdefault(value.name, value.span)
    return found


def as_function(tree: Spec, keys: Keys) -> Callable[..., Operations]:
    with deep_recursion(), collector_paused():
        run = FunctionType(generate(tree, keys), {})
    expected = set(tree.parameters)

    def spec(**parameters: object) -> Any:
        if parameters.keys() != expected:
            raise _wrong_parameters(tree, set(parameters))
        return run(**parameters)

    spec.__name__ = spec.__qualname__ = tree.name
    setattr(spec, MARK, SpecInfo(keys))
    return spec


def _wrong_parameters(tree: Spec, given: set[str]) -> SpecError:
    if unknown := sorted(given.difference(tree.parameters)):
        message, hint = (
            f"the spec has no parameter `${unknown[0]}`",
            did_you_mean(unknown[0], tree.parameters),
        )
        return SpecError.at(tree.span, "unknown-parameter", message, hint)
    name, span = next(use for use in _parameters(tree.body).items() if use[0] not in given)
    return SpecError.at(span, "missing-parameter", f"the parameter `${name}` was given no value")
