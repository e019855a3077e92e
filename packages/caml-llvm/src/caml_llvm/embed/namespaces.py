"""Gives a Python module the contents of an OCaml one."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

from caml_llvm.embed import schema
from caml_llvm.embed.classes import linked
from caml_llvm.embed.functions import parameters, signature_words
from caml_llvm.embed.library import Library
from caml_llvm.embed.names import Member, attributes, field_names
from compilerkit_core.diagnostics import did_you_mean


def populate(module: ModuleType, library: Library, contents: schema.Module | None = None) -> None:
    """Functions and submodules are there at once. Other attributes are made when asked for."""
    deferred: dict[str, Callable[[], object]] = {}
    lasting: set[str] = set()
    members = attributes(library.schema, contents or library.schema.root)
    for name in vars(module).get("__all__", ()):
        vars(module).pop(name, None)
    for name, member in members.items():
        if isinstance(member, schema.Module):
            inner = vars(module)[name] = ModuleType(f"{module.__name__}.{name}")
            populate(inner, library, member)
        elif isinstance(member, Member):
            deferred[name] = partial(_class, library, member)
            lasting.add(name)
        elif member.is_function(library.schema):
            vars(module)[name] = _function(library, f"{module.__name__}.{name}", member)
        else:
            deferred[name] = _reader(library, f"{module.__name__}.{name}", member)
            if not _may_change(library.schema, member.type, set()):
                lasting.add(name)

    def find(name: str) -> object:
        if name not in deferred:
            hint = did_you_mean(name, members)
            message = f"module '{module.__name__}' has no attribute '{name}'"
            raise AttributeError(f"{message}; {hint}" if hint else message)
        found = deferred[name]()
        return vars(module).setdefault(name, found) if name in lasting else found

    vars(module).update(
        __getattr__=find,
        __dir__=lambda: sorted({*vars(module), *members}),
        __all__=[name for name in members if name.isidentifier()],
    )


def _class(library: Library, member: Member) -> type:
    classes = library.classes
    if member.kind == "exception":
        return classes.of_exception(library.schema.exceptions[member.number].name, member.number)
    if member.kind == "type":
        return classes.of_type(member.number)
    return classes.of_case(member.number, member.case)


def _function(library: Library, name: str, value: schema.Value) -> Callable[..., Any]:
    assert isinstance(value.type, schema.Function)
    signature = ", ".join(
        signature_words(parameters(value.type, value.params), lambda _: "", "=None")
    )
    # `inspect` reads a builtin's signature from the start of its documentation.
    doc = f"{name.rpartition('.')[2]}({signature})\n--\n\nval {value.name} : {value.text}"
    return library.function(name, value.type, value.params, value.export).builtin(doc)


def _reader(library: Library, name: str, value: schema.Value) -> Callable[[], object]:
    term = value.type
    if isinstance(term, schema.Named) and not library.schema.declarations[term.index].cases:
        args = [schema.ANYTHING if isinstance(a, schema.Variable) else a for a in term.args]
        term = schema.Named(term.index, tuple(args))
    read = library.function(name, schema.Function((), (term,)), (), value.export).builtin()
    if not value.setters or not isinstance(term, schema.Named):
        return read
    fields, setters = library.schema.declarations[term.index].cases[0].fields, {}
    for position, export in value.setters:
        field = field_names(fields)[position]
        types = schema.instantiate(fields[position].type, term.args), schema.UNIT
        setter = library.function(name, schema.Function(("",), types), [field], export)
        setters[field] = setter.builtin()
    return linked(read, library.classes.of_type(term.index), setters)


def _may_change(its_schema: schema.Schema, term: schema.Term, seen: set[int]) -> bool:
    """Whether OCaml could change what a value converts to."""
    if isinstance(term, schema.Function):
        return False
    if term == schema.Basic("bytes") or (
        isinstance(term, schema.Container) and term.kind == "array"
    ):
        return True
    inside = [*schema.parts(term)]
    if isinstance(term, schema.Named):
        cases = its_schema.declarations[term.index].cases
        if not cases:
            return False
        if term.index not in seen:
            seen.add(term.index)
            fields = [field for case in cases for field in case.fields]
            if any([field.mutable for field in fields]):
                return True
            inside += [field.type for field in fields]
    return any([_may_change(its_schema, part, seen) for part in inside])
