"""`@config_spec`: compiles a function at its first call, and again when its names change."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, update_wrapper
from types import FunctionType
from typing import Any, ParamSpec, overload

from spec_edsl.entry import uncompiled
from spec_edsl.errors import SpecError, definition_span
from spec_edsl.keys import DEFAULT_KEYS, Keys, Operations, checked_keys
from spec_edsl.runtime import MARK, SpecInfo
from spec_edsl.vocabulary import Vocabulary, VocabularyLike, as_vocabulary

P = ParamSpec("P")


@overload
def config_spec(function: Callable[P, None], /) -> Callable[P, Operations]: ...
@overload
def config_spec(
    *, keys: tuple[str, str, str] = ..., vocabulary: VocabularyLike | None = ...
) -> Callable[[Callable[P, None]], Callable[P, Operations]]: ...
def config_spec(
    function: Any = None,
    /,
    *,
    keys: tuple[str, str, str] = DEFAULT_KEYS,
    vocabulary: VocabularyLike | None = None,
) -> Any:
    """Make a function return the list of the operations that it calls.

    `keys` renames the three keys of each operation's dict. With a `vocabulary`,
    only its operations are allowed, and their arguments are checked.
    """
    checked = keys if keys is DEFAULT_KEYS else checked_keys(keys)
    decorate = partial(_decorate, keys=checked, vocabulary=as_vocabulary(vocabulary))
    return decorate if function is None else decorate(function)


def _decorate(function: object, keys: Keys, vocabulary: Vocabulary | None) -> object:
    if isinstance(function, staticmethod | classmethod):
        return type(function)(_decorate(function.__func__, keys, vocabulary))  # type: ignore[arg-type]
    if not isinstance(function, FunctionType):
        raise TypeError(f"`config_spec` takes a Python function, not {function!r}")
    if wrapped := getattr(function, "__wrapped__", None):
        raise SpecError.at(
            definition_span(getattr(wrapped, "__code__", function.__code__)),
            "wrapped-function",
            f"another decorator hides the code of `{function.__name__}`",
            "put `@config_spec` last, directly above `def`",
        )
    spec = uncompiled(function)
    update_wrapper(spec, function)
    setattr(spec, MARK, SpecInfo(keys, function, vocabulary))
    return spec
