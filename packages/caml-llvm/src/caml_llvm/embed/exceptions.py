"""Exceptions, as they cross in either direction."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from caml_llvm.embed import abi, schema
from caml_llvm.embed.errors import OCamlError
from caml_llvm.embed.plans import Plan, word_at
from caml_llvm.embed.values import Handle
from caml_llvm.ir import layout

if TYPE_CHECKING:
    from caml_llvm.embed.library import Library

_PYTHON_ERROR = "CamlinternalHost.Python_error"


def _header(block: int) -> tuple[int, int]:
    """A block's tag, and its size in bytes."""
    header = word_at(block - 8)
    return header & 255, header >> layout.SIZE_SHIFT


class Exceptions:
    """Its methods are called during a conversion, while OCaml's values stay where they are."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._payloads: dict[tuple[schema.Term, ...], Plan] = {}
        self._constructors: dict[type, Callable[..., Handle]] = {}
        self._passing: tuple[OCamlError, Handle] | None = None
        """What a callback raised last, which must come back out as the same object."""

    def to_python(self, handle: Handle, value: int) -> BaseException:
        passing, self._passing = self._passing, None
        if passing is not None and self.library.value_of(passing[1]) == value:
            return passing[0]
        tag, size = _header(value)
        has_arguments = tag != layout.OBJECT_TAG
        constructor = word_at(value) if has_arguments else value
        text = word_at(constructor)
        name = ctypes.string_at(text, _header(text)[1]).decode("utf-8", "surrogateescape")
        case = self.library.schema.exceptions.get(word_at(constructor + 8) >> 1)

        args: tuple[Any, ...] = ()
        if has_arguments:
            is_typed = case is not None and name != _PYTHON_ERROR
            unknown = [schema.DYNAMIC] * (size // 8 - 1)
            args = self._payload(
                value, [f.type for f in case.fields] if case and is_typed else unknown
            )
        if name == _PYTHON_ERROR:
            original: BaseException = args[0]
            return original
        error = self.library.classes.of_exception(name, case and case.id)(*args)
        vars(error)["_handle"] = handle
        return error

    def to_caml(self, error: BaseException) -> Handle:
        """The module's own exceptions become OCaml's, for its handlers to catch."""
        handle: Handle | None = getattr(error, "__dict__", {}).get("_handle")
        if isinstance(error, OCamlError):
            if handle is not None and handle._plan.library is not self.library:
                handle = None
            if handle is None and (construct := self._constructor(type(error))) is not None:
                handle = vars(error)["_handle"] = construct(*error.args)
            if handle is not None:
                self._passing = error, handle
                return handle
        if BaseException not in self._constructors:
            export = self.library.schema.helpers["python_error"]
            self._constructors[BaseException] = self._maker("raise", [schema.DYNAMIC], export)
        return self._constructors[BaseException](error)

    def _constructor(self, kind: type) -> Callable[..., Handle] | None:
        if kind not in self._constructors:
            for case in self.library.schema.exceptions.values():
                if issubclass(kind, self.library.classes.of_exception(case.name, case.id)):
                    types = [field.type for field in case.fields]
                    self._constructors[kind] = self._maker(case.name, types, case.export)
        return self._constructors.get(kind)

    def _maker(self, name: str, types: Sequence[schema.Term], export: int) -> Callable[..., Handle]:
        function = schema.Function(("",) * len(types), (*types, schema.RAW))
        return self.library.function(name, function, [""] * len(types), export).builtin()

    def _payload(self, value: int, types: Sequence[schema.Term]) -> tuple[Any, ...]:
        key = tuple(types)
        if key not in self._payloads:
            plan = self._payloads[key] = Plan(self.library, schema.Container("tuple", key))
            plan[abi.KIND] = plan.as_tuple(key, abi.PREFIXED)
        payload: tuple[Any, ...] = self.library.read_value(value, self._payloads[key].address)
        return payload
