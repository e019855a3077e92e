"""Gives a spec its compiled code: at its first call, and again when its names have changed.

A spec is one function whose `__code__` is replaced, so a call passes through no wrapper.
Code knows its function only by a weak reference, because the collector doesn't look inside code.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from types import CodeType, FunctionType
from typing import Any
from weakref import ref

from spec_edsl.runtime import MARK, SpecInfo

HOLE = "\0 the way back to this module"
"""The constant that each spec replaces in its own copy of the code."""

# Unused variables give it the closure of the code that will replace it.
_FIRST_CALL = """
def enclosing({cells}):
    def first_call(*args, **kwargs):
        compiled = {hole!r}
        return compiled()(*args, **kwargs)
        [{cells}]
    return first_call
"""


def uncompiled(function: FunctionType) -> FunctionType:
    """A function that turns into `function`, compiled, when it is called."""
    code = _first_call(len(function.__code__.co_freevars))
    spec = FunctionType(
        code, function.__globals__, None, function.__defaults__, function.__closure__
    )
    spec.__kwdefaults__ = function.__kwdefaults__
    _install(spec, code, _compiled)
    return spec


@cache
def _first_call(cells: int) -> CodeType:
    names = [f"cell{index}" for index in range(cells)]
    scope: dict[str, Any] = {}
    text = _FIRST_CALL.format(cells=", ".join(names), hole=HOLE)
    exec(compile(text, "<config_spec>", "exec"), scope)
    code: CodeType = scope["enclosing"](*names).__code__
    return code


def _install(spec: FunctionType, code: CodeType, callback: Callable[..., object]) -> None:
    filling = partial(callback, ref(spec))
    constants = [filling if type(c) is str and c == HOLE else c for c in code.co_consts]
    spec.__code__ = code.replace(co_consts=tuple(constants))


def _compiled(reference: ref[FunctionType]) -> FunctionType:
    from spec_edsl.python.link import link

    spec = reference()
    assert spec
    info: SpecInfo = getattr(spec, MARK)
    assert info.function and info.keys
    _install(spec, link(info.function, info.keys, info.vocabulary), _call_again)
    return spec


def _call_again(reference: ref[FunctionType], variables: dict[str, Any]) -> object:
    """Takes over a call whose code is out of date, and which has only bound its parameters."""
    from inspect import getargs

    spec = _compiled(reference)
    names, star, double_star = getargs(spec.__code__)
    count = spec.__code__.co_argcount
    args = [variables[name] for name in names[:count]]
    kwargs = {name: variables[name] for name in names[count:]}
    args += variables[star] if star else ()
    kwargs |= variables[double_star] if double_star else {}
    return spec(*args, **kwargs)
