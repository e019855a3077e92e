"""What compiled specs call while they run, and how they recognise each other."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from types import FunctionType
from typing import Any

from compilerkit_core.source import Span
from spec_edsl.errors import SpecError
from spec_edsl.keys import Keys, Operations, rekey
from spec_edsl.vocabulary import Vocabulary

MARK = "__spec_edsl__"
"""The attribute that holds a spec's `SpecInfo`. Bound methods and `functools.wraps` pass it on."""

GATHERED = ".gathered"
"""The local in which a spec leaves its list when an exception ends it."""


class SpecInfo:
    """With no `keys`, the result is spliced as it is. `function` is a Python spec as written."""

    __slots__ = ("function", "keys", "vocabulary")

    def __init__(
        self,
        keys: Keys | None,
        function: FunctionType | None = None,
        vocabulary: Vocabulary | None = None,
    ) -> None:
        self.keys = keys
        self.function = function
        self.vocabulary = vocabulary


def spec_info(callee: object) -> SpecInfo | None:
    """Not None if calling `callee` calls a spec."""
    info = getattr(callee, MARK, None)
    if type(info) is SpecInfo:
        return info
    if isinstance(callee, partial):
        return spec_info(callee.func)
    return getattr(type(callee).__call__, MARK, None) if callable(callee) else None


def include(operations: Iterable[dict[str, Any]]) -> Operations:
    """As a statement in a spec, splice in operations that are already dicts, by reference."""
    if isinstance(operations, dict | str):
        raise TypeError(f"include() takes a list of operations, not a {type(operations).__name__}")
    return list(operations)


setattr(include, MARK, SpecInfo(None))


def splice(result: Any, callee: object, block: Operations, keys: Keys) -> None:
    """Follows each call statement that gave a result."""
    info = getattr(callee, MARK, None)
    if type(info) is SpecInfo and info.keys is keys and type(result) is list:
        block += result
        return
    info = spec_info(callee)
    if info is None:
        return
    if not isinstance(result, list):
        raise TypeError(f"a decorator made this spec return a {type(result).__name__}, not a list")
    block += result if info.keys is None or info.keys == keys else rekey(result, info.keys, keys)


def splice_unfinished(error: BaseException, callee: object, block: Operations, keys: Keys) -> None:
    """Follows each call statement that raised: a spec's operations so far are kept."""
    traceback = error.__traceback__ if spec_info(callee) else None
    while traceback and (traceback := traceback.tb_next):
        frame = traceback.tb_frame
        if GATHERED in frame.f_code.co_varnames:
            splice(frame.f_locals.get(GATHERED, []), callee, block, keys)
            return


def returned_value(span: Span) -> SpecError:
    return SpecError.at(
        span,
        "returned-value",
        "a spec returns its operations, so this value would be lost",
        "use a bare `return`; to splice a spec in, call it as a statement",
    )


def check_return(span: Span, value: object) -> None:
    if value is not None:
        raise returned_value(span)


def collector(name: str, check: Callable[[dict[str, Any]], None] | None) -> Callable[..., object]:
    """The callee of an operation that has `**`, so that Python checks the keywords itself."""

    def collect(**arguments: object) -> object:
        if check:
            check(arguments)
        return arguments

    # Python's messages name the callee, with its module if it has one.
    collect.__qualname__, collect.__module__ = name, "builtins"
    return collect
