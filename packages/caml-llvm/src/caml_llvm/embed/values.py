"""The Python objects for what Python has no counterpart of."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import NoneType
from typing import TYPE_CHECKING, Any, Generic, NoReturn, Self, TypeVar

from caml_llvm.embed import abi

if TYPE_CHECKING:
    from caml_llvm.embed.plans import Plan

T = TypeVar("T", covariant=True)


@dataclass(frozen=True, slots=True, repr=False)
class Some(Generic[T]):
    """An option's content, where that is itself None or a `Some`: `Some(None)` is not None."""

    __module__ = "caml_llvm"

    value: T

    def __repr__(self) -> str:
        return f"Some({self.value!r})"


class Handle:
    """An OCaml value that Python can only hold and pass back. It lives as long as its handle."""

    __module__ = "caml_llvm"
    __slots__ = ("__del__", "__weakref__", "_node", "_plan", "_seen", "_slot")

    _plan: Plan
    _node: int
    _seen: int
    """Which sorts of Python object it may hold, as bits. One of only ints is an `int t` too."""
    _slot: int
    """Its place in the module's table of roots; negative if it has none."""
    __del__: Callable[[], object]
    """Gives up that place. It is no Python function, since one would swallow a Ctrl-C."""

    def __new__(cls, *args: object, **keywords: object) -> Self:
        raise TypeError(f"only OCaml can make a value of type {cls.__qualname__}")

    def __repr__(self) -> str:
        return f"<OCaml value of type {self._plan}>"

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"cannot pickle {self!r}")


class Closure(Handle):
    """An OCaml function that a call gave. It is called like the module's own."""

    __module__ = "caml_llvm"
    __slots__ = ("__call__",)

    __call__: Callable[..., Any]
    """This builtin holds the handle that owns the slot."""


class Seq(Closure):
    """A `Seq.t`, whose elements are computed as they are asked for."""

    __slots__ = ()

    def __iter__(self) -> Iterator[Any]:
        return _elements(self)


def _elements(sequence: Callable[[], Any]) -> Iterator[Any]:
    while (cell := sequence()).__match_args__:
        yield cell._0
        sequence = cell._1


H = TypeVar("H", bound=Handle)


def rootless(kind: type[H], plan: Plan) -> H:
    """A handle that only names a type."""
    handle = object.__new__(kind)
    handle._plan, handle._node, handle._slot = plan, plan.address, -1
    handle._seen, handle.__del__ = abi.SEEN_ANYTHING, NoneType
    return handle
