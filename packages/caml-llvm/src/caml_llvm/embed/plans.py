"""Types laid out in memory, as `abi` describes, for the native code to convert values by."""

from __future__ import annotations

import ctypes
from array import array
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from caml_llvm.embed import abi, schema
from caml_llvm.embed.names import field_names
from caml_llvm.embed.schema import Term
from caml_llvm.embed.values import Handle
from caml_llvm.ir import layout

if TYPE_CHECKING:
    from caml_llvm.embed.library import Library

_KINDS = {
    **{"int": abi.INT, "float": abi.FLOAT, "string": abi.STRING, "bytes": abi.BYTES},
    **{"bool": abi.BOOL, "unit": abi.UNIT, "char": abi.CHAR, "exn": abi.EXCEPTION},
    **{"list": abi.LIST, "array": abi.ARRAY, "option": abi.OPTION, "value": abi.HANDLE},
    "discarded": abi.UNIT,
}
_BOXES = {"int32": layout.INT32_KIND, "int64": layout.INT64_KIND}
_BOXES["nativeint"] = layout.NATIVEINT_KIND


def word_at(address: int) -> int:
    return ctypes.c_int64.from_address(address).value


def object_at(address: int) -> Any:
    """The Python object whose address is stored there."""
    return ctypes.py_object.from_address(address).value


def slot_offset(kind: type, name: str) -> int:
    """Where the instances of a class keep a slot."""
    probe: object = object.__new__(kind)
    slot = getattr(kind, name)
    # The mark is callable, since the slot may be `__del__`.
    slot.__set__(probe, int)
    words = range(object.__basicsize__, kind.__basicsize__, 8)
    return next(offset for offset in words if word_at(id(probe) + offset) == id(int))


class Struct:
    """Words that stay where they are, and keep alive the objects that they point to."""

    def __init__(self, size: int) -> None:
        self._words = array("q", bytes(size))
        self._objects: dict[int, object] = {}
        self.address = self._words.buffer_info()[0]

    def __getitem__(self, offset: int) -> int:
        return self._words[offset // 8]

    def __setitem__(self, offset: int, number: int) -> None:
        self._words[offset // 8] = number

    def point(self, offset: int, thing: object) -> None:
        self[offset] = thing.address if isinstance(thing, Struct) else id(thing)
        self._objects[offset] = thing


class Plan(Struct):
    """The node of one type. `complete` fills in what is left until a value needs it."""

    def __init__(self, library: Library, term: Term) -> None:
        super().__init__(abi.NODE_SIZE)
        self.library = library
        self.term = term
        self.classes: list[type] = []
        self.fits: dict[object, schema.Meanings | None] = {}
        """How it has matched the types of handles."""
        self[abi.PLAN] = id(self)
        self.point(abi.NUMBER, self.address)
        self[abi.LAST_COUNT] = -1

    def __str__(self) -> str:
        return self.library.schema.show(self.term)

    def complete(self) -> None:
        term, library = self.term, self.library
        self.point(abi.IDENTITY, library.plan(schema.erase(term)))
        self.point(abi.CLASS, Handle)
        if isinstance(term, schema.Named):
            kind = self._declared(term)
        elif isinstance(term, schema.Function):
            kind = abi.FUNCTION
            self[abi.WRAPPER] = library.helper(f"wrap_{len(term.labels)}")
            self.point(abi.CALLBACK, library.callback_shape(term))
        elif isinstance(term, schema.Container) and term.kind == "tuple":
            kind = self.as_tuple(term.args, abi.BLOCK)
        elif isinstance(term, schema.Container):
            kind = _KINDS[term.kind]
            self.point(abi.ITEM, library.plan(term.args[0]))
        elif isinstance(term, schema.Basic) and term.name in _BOXES:
            kind = abi.BOXED
            self[abi.BOX] = _BOXES[term.name]
        else:
            kind = _KINDS.get(getattr(term, "name", ""), abi.DYNAMIC)
        self[abi.KIND] = kind

    def as_tuple(self, items: Sequence[Term], its_layout: int) -> int:
        offsets = [tuple.__basicsize__ + 8 * index for index in range(len(items))]
        return self._set_cases([self._case(tuple, its_layout, 0, items, offsets)])

    def _declared(self, term: schema.Named) -> int:
        classes, cases = self.library.classes, self.library.schema.declarations[term.index].cases
        if not cases:
            self.point(abi.CLASS, classes.of_type(term.index))
            if schema.DYNAMIC in schema.subterms(schema.erase(term)):
                self[abi.MOST_SEEN] = abi.SEEN_ANYTHING
                self[abi.LEAST_SEEN] = (
                    0 if self.library.schema.is_fixed(term) else abi.SEEN_ANYTHING
                )
            return abi.HANDLE
        self.classes = [classes.of_case(term.index, position) for position in range(len(cases))]
        structs = [self._data(*pair, term) for pair in zip(self.classes, cases, strict=True)]
        structs.sort(key=lambda case: case[abi.CASE_LAYOUT] != abi.CONSTANT)
        return self._set_cases(structs)

    def _data(self, kind: type, case: schema.Case, term: schema.Named) -> Struct:
        its_layout = {"plain": abi.BLOCK, "unboxed": abi.UNBOXED, "hashed": abi.PREFIXED}[
            case.layout
        ]
        its_layout = its_layout if case.fields else abi.CONSTANT
        tag = case.tag if its_layout == abi.BLOCK else 2 * case.tag + 1
        names = field_names(case.fields)
        items = [schema.instantiate(field.type, term.args) for field in case.fields]
        struct = self._case(kind, its_layout, tag, items, [slot_offset(kind, n) for n in names])
        struct[abi.CASE_IS_MUTABLE] = any([field.mutable for field in case.fields])
        if not case.fields:
            struct.point(abi.CASE_INSTANCE, object.__new__(kind))
        for index, name in enumerate(names):
            struct.point(abi.CASE_FIELDS + abi.FIELD_SIZE * index + abi.FIELD_NAME, name)
        return struct

    def _case(
        self, kind: type, its_layout: int, tag: int, items: Sequence[Term], offsets: Sequence[int]
    ) -> Struct:
        case = Struct(abi.CASE_FIELDS + abi.FIELD_SIZE * len(items))
        case.point(abi.CASE_CLASS, kind)
        case[abi.CASE_LAYOUT], case[abi.CASE_TAG], case[abi.CASE_SIZE] = its_layout, tag, len(items)
        for index, (item, offset) in enumerate(zip(items, offsets, strict=True)):
            field = abi.CASE_FIELDS + abi.FIELD_SIZE * index
            case.point(field + abi.FIELD_NODE, self.library.plan(item))
            case[field + abi.FIELD_OFFSET] = offset
        return case

    def _set_cases(self, cases: Sequence[Struct]) -> int:
        table = Struct(8 * len(cases))
        for index, case in enumerate(cases):
            table.point(8 * index, case)
        self.point(abi.CASES, table)
        self[abi.CASE_COUNT] = len(cases)
        self[abi.CONSTANT_COUNT] = [case[abi.CASE_LAYOUT] for case in cases].count(abi.CONSTANT)
        return abi.DATA
