"""Compiles a function, or finds code from earlier that suits the function's names."""

from __future__ import annotations

import warnings
from collections import deque
from functools import lru_cache, partial
from types import CodeType, FunctionType
from typing import NamedTuple

from compilerkit_core.diagnostics import Diagnostic
from compilerkit_core.garbage import collector_paused
from spec_edsl.errors import SpecWarning, UndefinedNameError
from spec_edsl.keys import Keys
from spec_edsl.python.calls import Name
from spec_edsl.python.misuse import undefined_operation
from spec_edsl.python.names import Meaning, meaning
from spec_edsl.python.recover import recover
from spec_edsl.python.rewrite import rewrite
from spec_edsl.runtime import GATHERED
from spec_edsl.vocabulary import Vocabulary


class _Compiled(NamedTuple):
    """Code that is right for any function with this bytecode whose names have these meanings."""

    code: CodeType
    answers: dict[Name, Meaning]


@lru_cache(maxsize=256)
def _compilations(*key: object) -> deque[_Compiled]:
    """A spec defined inside a function is a new function each time, but compiles only once."""
    return deque(maxlen=4)


def link(function: FunctionType, keys: Keys, vocabulary: Vocabulary | None) -> CodeType:
    code = function.__code__
    earlier = _compilations(code, code.co_filename, code.co_qualname, keys, vocabulary)
    for compiled in list(earlier):
        if all([meaning(function, name) is found for name, found in compiled.answers.items()]):
            return compiled.code
    earlier.append(compiled := _compile(function, keys, vocabulary))
    return compiled.code


@collector_paused()
def _compile(function: FunctionType, keys: Keys, vocabulary: Vocabulary | None) -> _Compiled:
    tree, flow, names, cautions, undefined = recover(function, vocabulary)
    for caution in cautions:
        assert caution.primary
        span = caution.primary.span
        warnings.warn_explicit(SpecWarning(caution), SpecWarning, span.source.name, span.line)
    decisive = {name: found for name, found in names.answers.items() if name in names.decisive}
    code = rewrite(tree, flow, keys, decisive, partial(_explained, undefined))
    return _Compiled(code, names.answers)


def _explained(undefined: dict[tuple[str, int], Diagnostic], error: NameError) -> NameError:
    """Our error, if the spec read an undefined name, or a helper took one for an operation."""
    first = last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if type(error) is not NameError or not first or not last or not error.name:
        return error
    frame, place = last.tb_frame, (error.name, last.tb_lineno)
    diagnostic = undefined.get(place) if frame.f_globals is first.tb_frame.f_globals else None
    if diagnostic is None and GATHERED not in frame.f_code.co_varnames:
        diagnostic = undefined_operation(frame.f_code, *place)
    return UndefinedNameError(diagnostic).with_traceback(first) if diagnostic else error
