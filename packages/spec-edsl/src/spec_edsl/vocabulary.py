"""Declared operations: typed stubs that editors complete and the compiler checks against."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from functools import update_wrapper
from types import ModuleType
from typing import Any, NoReturn, ParamSpec, Protocol, overload

from spec_edsl.errors import SpecError, instruction_span

P = ParamSpec("P")


class Block(Protocol):
    """What type checkers take an operation to return, so that it may stand in a `with`."""

    def __enter__(self) -> None: ...

    def __exit__(self, *exception: object) -> None: ...


class Declared:
    """An operation's stub. The compiler replaces calls of it, so a real call is a mistake."""

    def __init__(self, stub: Callable[..., None], name: str | None) -> None:
        update_wrapper(self, stub)
        self.stub = stub
        self.name = stub.__name__ if name is None else name

    def __repr__(self) -> str:
        return f"<operation {self.name}>"

    def __call__(self, /, *args: object, **kwargs: object) -> NoReturn:
        caller = sys._getframe(1)
        raise SpecError.at(
            instruction_span(caller.f_code, caller.f_lasti),
            "operation-outside-spec",
            f"the operation `{self.name}` is called where no spec can gather it",
            "call it by its name, directly in a function that has `@config_spec`",
        )


@overload
def operation(stub: Callable[P, None], /) -> Callable[P, Block]: ...
@overload
def operation(*, name: str) -> Callable[[Callable[P, None]], Callable[P, Block]]: ...
def operation(stub: Callable[..., None] | None = None, /, *, name: str | None = None) -> Any:
    """Declare an operation by a stub. `name` is its name in results, if that differs."""
    return Declared(stub, name) if stub else lambda stub: Declared(stub, name)


Vocabulary = tuple[Declared, ...]
VocabularyLike = ModuleType | Iterable[Callable[..., Block]]


def as_vocabulary(given: VocabularyLike | None) -> Vocabulary | None:
    """The operations of a module, or of a collection that holds nothing else."""
    if given is None:
        return None
    if isinstance(given, ModuleType):
        return tuple([value for value in vars(given).values() if type(value) is Declared])
    items = list(given)
    declared = tuple([item for item in items if isinstance(item, Declared)])
    if len(declared) != len(items):
        raise TypeError("a vocabulary is a module, or a collection of `@operation` stubs")
    return declared
