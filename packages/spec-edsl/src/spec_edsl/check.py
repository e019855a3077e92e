"""Checks a tree's operations against their declarations."""

from __future__ import annotations

import inspect
from collections import abc
from collections.abc import Iterator
from functools import lru_cache
from types import UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from compilerkit_core.diagnostics import Diagnostic, did_you_mean
from compilerkit_core.source import Span
from spec_edsl.errors import SpecError, definition_span
from spec_edsl.tree import (
    Argument,
    Constant,
    ListValue,
    MapValue,
    Operation,
    Python,
    Spec,
    Value,
    operations,
)
from spec_edsl.vocabulary import Declared, Vocabulary

_PROMOTIONS: dict[object, tuple[type, ...]] = {float: (int, float), complex: (int, float, complex)}
_SEQUENCES = (list, abc.Sequence, abc.MutableSequence, abc.Iterable, abc.Collection)
_MAPPINGS = (dict, abc.Mapping, abc.MutableMapping)


class _Signature(NamedTuple):
    types: dict[str, object]
    required: tuple[str, ...]
    takes_any: bool


def check(spec: Spec, vocabulary: Vocabulary | None) -> Iterator[Diagnostic]:
    known = {declared.name for declared in vocabulary or ()}
    for operation in operations(spec.body):
        if vocabulary is not None and operation.name not in known:
            message = f"`{operation.name}` is not in the vocabulary"
            hint = did_you_mean(operation.name, known)
            yield Diagnostic.error("unknown-operation", message, operation.span, help=hint)
        elif operation.declared:
            yield from _check_arguments(operation, _signature(operation.declared))


def check_unpacked(declared: Declared, span: Span, arguments: dict[str, Any]) -> None:
    """Check, at run time, the names that `**` gave an operation."""
    signature = _signature(declared)
    names = arguments.keys()
    if names >= set(signature.required) and (
        signature.takes_any or names <= signature.types.keys()
    ):
        return
    given = tuple([Argument(name, Python(), span=span) for name in names])
    raise SpecError(*_check_arguments(Operation(declared.name, given, span=span), signature))


def _check_arguments(operation: Operation, signature: _Signature) -> Iterator[Diagnostic]:
    missing = dict.fromkeys(signature.required)
    for argument in operation.arguments:
        missing.pop(argument.name, None)
        expected = signature.types.get(argument.name, Any)
        if argument.name not in signature.types and not signature.takes_any:
            message = f"`{operation.name}` has no argument `{argument.name}`"
            takes = ", ".join([f"`{name}`" for name in signature.types]) or "no arguments"
            hint = did_you_mean(argument.name, signature.types) or f"it takes {takes}"
            yield Diagnostic.error("unknown-argument", message, argument.span, help=hint)
        elif not _accepts(expected, argument.value):
            shown = inspect.formatannotation(expected)
            message = f"the argument `{argument.name}` of `{operation.name}` must be `{shown}`"
            yield Diagnostic.error("wrong-type", message, argument.value.span)
    misspelt = [a for a in operation.arguments if a.name not in signature.types]
    if missing and not operation.unpacked and (signature.takes_any or not misspelt):
        message = f"`{operation.name}` needs {', '.join([f'`{name}`' for name in missing])}"
        yield Diagnostic.error("missing-argument", message, operation.span)


@lru_cache(maxsize=4096)
def _signature(declared: Declared) -> _Signature:
    parameters = inspect.signature(declared.stub).parameters.values()
    if any([p.kind in (p.POSITIONAL_ONLY, p.VAR_POSITIONAL) for p in parameters]):
        message = f"the operation `{declared.name}` is declared with positional arguments"
        raise SpecError.at(definition_span(declared.stub.__code__), "positional-argument", message)
    named = [p for p in parameters if p.kind is not p.VAR_KEYWORD]
    return _Signature(
        {p.name: _resolve(p.annotation, declared) for p in named},
        tuple([p.name for p in named if p.default is p.empty]),
        len(named) < len(parameters),
    )


def _resolve(annotation: object, declared: Declared) -> object:
    """A type. One that exists only for type checkers is left to them."""
    if annotation is inspect.Parameter.empty:
        return Any
    try:
        return (
            eval(annotation, declared.stub.__globals__)
            if isinstance(annotation, str)
            else annotation
        )
    except (NameError, AttributeError, TypeError, SyntaxError):
        return Any


def _accepts(expected: Any, value: Value) -> bool:
    """False only if `value` is certainly not of the type."""
    origin, parts = get_origin(expected) or expected, get_args(expected)
    if origin in (Union, UnionType):
        return any([_accepts(part, value) for part in parts])
    if origin is Annotated:
        return _accepts(parts[0], value)
    match value:
        case Constant(constant) if origin is Literal:
            return any([type(part) is type(constant) and part == constant for part in parts])
        case Constant(constant):
            return _may_be(constant, origin)
        case ListValue(items) if origin in _SEQUENCES and parts:
            return all([_accepts(parts[0], item) for item in items])
        case MapValue(entries) if origin in _MAPPINGS and parts:
            return all([_accepts(parts[-1], entry.value) for entry in entries])
        case ListValue():
            # S-expressions have no other way to write a tuple.
            return origin is tuple or _may_be([], origin)
        case MapValue():
            return _may_be({}, origin)
    return True


def _may_be(value: object, cls: Any) -> bool:
    if cls is None or cls is Literal:
        return value is None
    try:
        return isinstance(value, _PROMOTIONS.get(cls, cls))
    except TypeError:  # `Any`, protocols and the like have no test at run time.
        return True
