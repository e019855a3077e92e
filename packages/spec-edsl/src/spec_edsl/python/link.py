"""Compiles a function, or reuses its compiled code, and ties that code to the function's names."""

from __future__ import annotations

import warnings
from collections import deque
from collections.abc import Callable
from functools import lru_cache
from types import CodeType, FunctionType
from typing import NamedTuple

from compilerkit_core.diagnostics import Diagnostic
from compilerkit_core.garbage import collector_paused
from spec_edsl.errors import SpecWarning, UndefinedNameError
from spec_edsl.keys import Keys
from spec_edsl.python.calls import Name
from spec_edsl.python.misuse import undefined_operation
from spec_edsl.python.names import Kind, Meaning, lookup, meaning
from spec_edsl.python.recover import recover
from spec_edsl.python.rewrite import rewrite
from spec_edsl.runtime import GATHERED
from spec_edsl.vocabulary import Declared, Vocabulary


class _Compiled(NamedTuple):
    """Code that is right for any function with this bytecode whose names have these meanings."""

    code: CodeType
    answers: dict[Name, Meaning]
    decisive: set[Name]
    undefined: dict[tuple[str, int], Diagnostic]


class Linked:
    """`run` is right while no name in `undefined` is a global, and `holds`, if set, says so."""

    __slots__ = ("_compiled", "holds", "run", "undefined")

    def __init__(self, function: FunctionType, compiled: _Compiled) -> None:
        self._compiled = compiled
        self.run = FunctionType(
            compiled.code, function.__globals__, None, function.__defaults__, function.__closure__
        )
        self.run.__kwdefaults__ = function.__kwdefaults__
        answers = {name: compiled.answers[name] for name in compiled.decisive}
        self.undefined = tuple(
            [
                name.root
                for name, found in answers.items()
                if found in (Kind.UNDEFINED, Kind.BUILTIN)
            ]
        )
        self.holds = _still_bound(function, answers)

    def explain(self, error: NameError) -> UndefinedNameError | None:
        """Our error, if the spec read an undefined name, or a helper took one for an operation."""
        last = error.__traceback__
        while last and last.tb_next:
            last = last.tb_next
        if type(error) is not NameError or not last or not error.name:
            return None
        frame, place = last.tb_frame, (error.name, last.tb_lineno)
        is_here = frame.f_globals is self.run.__globals__
        diagnostic = self._compiled.undefined.get(place) if is_here else None
        if diagnostic is None and GATHERED not in frame.f_code.co_varnames:
            diagnostic = undefined_operation(frame.f_code, *place)
        return diagnostic and UndefinedNameError(diagnostic).with_traceback(error.__traceback__)


def _still_bound(function: FunctionType, answers: dict[Name, Meaning]) -> Callable[[], bool] | None:
    """A test that the helpers are still defined, and the declared operations still the same."""
    names, items = function.__globals__.keys(), function.__globals__.items()
    plain = {name.root: found for name, found in answers.items() if name.is_plain_global}
    helpers = {root for root, found in plain.items() if found in (Kind.SPEC, Kind.ORDINARY)}
    declared = {(root, found) for root, found in plain.items() if isinstance(found, Declared)}
    indirect = [
        (name, found)
        for name, found in answers.items()
        if isinstance(found, Declared) and not name.is_plain_global
    ]

    def holds() -> bool:
        for name, found in indirect:
            if lookup(function, name) is not found:
                return False
        return names >= helpers and (not declared or items >= declared)

    return holds if helpers or declared or indirect else None


@lru_cache(maxsize=256)
def _compilations(*key: object) -> deque[_Compiled]:
    """A spec defined inside a function is a new function each time, but compiles only once."""
    return deque(maxlen=4)


@collector_paused()
def link(function: FunctionType, keys: Keys, vocabulary: Vocabulary | None) -> Linked:
    code = function.__code__
    earlier = _compilations(code, code.co_filename, code.co_qualname, keys, vocabulary)
    for compiled in list(earlier):
        if all([meaning(function, name) is found for name, found in compiled.answers.items()]):
            return Linked(function, compiled)
    tree, flow, names, cautions, undefined = recover(function, vocabulary)
    for caution in cautions:
        assert caution.primary
        span = caution.primary.span
        warnings.warn_explicit(SpecWarning(caution), SpecWarning, span.source.name, span.line)
    compiled = _Compiled(rewrite(tree, flow, keys), names.answers, names.decisive, undefined)
    earlier.append(compiled)
    return Linked(function, compiled)
