"""A `.pyi` file that describes what loading a module gives."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import cast

from caml_llvm.embed import schema
from caml_llvm.embed.errors import OCamlError
from caml_llvm.embed.functions import (
    callback_positions,
    fewest_arguments,
    parameters,
    signature_words,
)
from caml_llvm.embed.names import Member, attributes, case_key, class_name, field_names
from caml_llvm.embed.schema import Module, Schema, Term, Value

_BASIC = {
    **dict.fromkeys(["int", "int32", "int64", "nativeint"], "int"),
    **{"float": "float", "string": "str", "char": "str", "bytes": "bytes", "bool": "bool"},
    "exn": "BaseException",
}
_PREAMBLE = """\
# Written by `caml-llvm stubs`.

import builtins as _builtins
import collections.abc as _abc
import dataclasses as _dataclasses
import typing as _typing

import caml_llvm as _caml

class _Array(_typing.Protocol):
    def __array__(self) -> _typing.Any: ...
"""


def write_stub(its_schema: Schema) -> str:
    return _Writer(its_schema).write()


def _variables(*terms: Term) -> list[int]:
    return [term.index for term in schema.subterms(*terms) if isinstance(term, schema.Variable)]


def _indented(lines: Sequence[str]) -> list[str]:
    return [line and "    " + line for line in lines or ["..."]]


class _Writer:
    """Every class is defined at the top, under a name that nothing shadows. Others are aliases."""

    def __init__(self, its_schema: Schema) -> None:
        self.schema = its_schema
        self.top = attributes(its_schema, its_schema.root)
        self.inner_names = self._inner_names(its_schema.root)
        fields = [case.fields for each in its_schema.declarations for case in each.cases]
        for some in fields + [case.fields for case in its_schema.exceptions.values()]:
            self.inner_names.update(field_names(some))
        self.names: dict[object, str] = {}
        self.classes: list[list[str]] = []
        self.aliases: list[str] = []
        self.variable_count = 0
        self.closure_count = 0

    def write(self) -> str:
        body = self._module(self.schema.root)
        variables = [f'_T{n} = _typing.TypeVar("_T{n}")' for n in range(self.variable_count)]
        sections = [variables, *self.classes, self.aliases, body]
        return "\n".join([_PREAMBLE, *["\n".join(lines) + "\n" for lines in sections if lines]])

    def _inner_names(self, module: Module) -> set[str]:
        inside = [{*attributes(self.schema, m)} | self._inner_names(m) for m in module.modules]
        return set().union(*inside)

    def _builtin(self, name: str) -> str:
        return f"_builtins.{name}" if name in self.top or name in self.inner_names else name

    def _module(self, module: Module) -> list[str]:
        is_top = module is self.schema.root
        lines = []
        for name, member in attributes(self.schema, module).items():
            if not name.isidentifier():
                continue
            if isinstance(member, Module):
                lines += [f"class {name}:", *_indented(self._module(member))]
            elif isinstance(member, Value):
                lines += self._value(
                    name, member, [] if is_top else [f"@{self._builtin('staticmethod')}"]
                )
            elif (defined := self._class(member)) != name or not is_top:
                lines.append(
                    f"{name} = {defined}" if is_top else f"{name}: _typing.TypeAlias = {defined}"
                )
        return lines

    def _value(self, name: str, value: Value, decorators: list[str]) -> list[str]:
        if isinstance(value.type, schema.Function) and value.is_function(self.schema):
            return self._function(name, value.type, value.params, decorators)
        return [f"{name}: {self._type(schema.erase(value.type))}"]

    def _function(
        self, name: str, function: schema.Function, names: Sequence[str], decorators: list[str]
    ) -> list[str]:
        """One overload for each number of arguments that it can be called with."""
        # A variable that only the result has would be left for mypy to guess.
        bound = _variables(*function.args[: fewest_arguments(function, names)])
        function = cast(
            schema.Function,
            schema.substitute(function, lambda v: v if v.index in bound else schema.DYNAMIC),
        )
        params = parameters(function, names)
        fewest = fewest_arguments(function, names)
        sizes = [
            size
            for size in range(fewest, len(params) + 1)
            if size == len(params) or not function.labels[size - 1].startswith("?")
        ]
        lines = []
        for size in sizes:
            # Whatever makes this overload longer than the last must be given.
            shown = [
                param._replace(
                    is_optional=param.is_optional and (size == sizes[0] or at < size - 1)
                )
                for at, param in enumerate(params[:size])
            ]
            words = signature_words(
                shown, lambda p: f": {self._type(p.type, taken=True)}", " = ..."
            )
            words = ["self", *words] if name == "__call__" else words
            lines += ["@_typing.overload"] * (len(sizes) > 1) + decorators
            lines.append(
                f"def {name}({', '.join(words)}) -> {self._type(function.after(size))}: ..."
            )
        return lines

    def _type(self, term: Term, *, taken: bool = False) -> str:
        """With `taken`, all that OCaml accepts for it; otherwise what OCaml gives."""
        if isinstance(term, schema.Variable):
            self.variable_count = max(self.variable_count, term.index + 1)
            return f"_T{term.index}"
        if isinstance(term, schema.Basic):
            if term.name not in _BASIC:
                return "None" if term == schema.UNIT else "_typing.Any"
            kinds = [
                _BASIC[term.name],
                *["bytearray", "memoryview"] * (taken and term.name == "bytes"),
            ]
            return " | ".join([self._builtin(kind) for kind in kinds])
        if (node := self.schema.sequence_node(term)) is not None:
            return f"_abc.Iterable[{self._type(node.args[0], taken=taken)}]"
        if isinstance(term, schema.Function):
            return self._callback(term) if taken else self._closure(term)
        if isinstance(term, schema.Named):
            return self._named(term)
        args = [self._type(arg, taken=taken) for arg in term.args]
        if term.kind == "tuple":
            return f"{self._builtin('tuple')}[{', '.join(args)}]"
        if term.kind == "option":
            return self._option(term.args[0], args[0])
        if not taken:
            return f"{self._builtin('list')}[{args[0]}]"
        is_numeric = args[0].removeprefix("_builtins.") in ("int", "float") or args[0].endswith(
            "_Array"
        )
        return f"_abc.Sequence[{args[0]}]" + " | _Array" * is_numeric

    def _option(self, content: Term, text: str) -> str:
        if content == schema.UNIT:
            return "_caml.Some[None] | None"
        if isinstance(content, schema.Container) and content.kind == "option":
            return f"_caml.Some[{text}] | {text}"
        return f"{text} | None"

    def _callback(self, function: schema.Function) -> str:
        result = self._type(function.args[-1], taken=True)
        result = self._builtin("object") if function.args[-1] == schema.UNIT else result
        if any(function.labels):
            return f"_abc.Callable[..., {result}]"
        params = [self._type(function.args[index]) for index in callback_positions(function)]
        return f"_abc.Callable[[{', '.join(params)}], {result}]"

    def _closure(self, function: schema.Function) -> str:
        if function.labels == ("",):
            param = (
                "" if function.args[0] == schema.UNIT else self._type(function.args[0], taken=True)
            )
            return f"_abc.Callable[[{param}], {self._type(function.args[1])}]"
        if _variables(function):
            return "_abc.Callable[..., _typing.Any]"
        if function not in self.names:
            self.closure_count += 1
            name = self.names[function] = f"_Closure{self.closure_count}"
            call = self._function("__call__", function, (), [])
            self.classes.append([f"class {name}(_typing.Protocol):", *_indented(call)])
        return self.names[function]

    def _named(self, term: schema.Named) -> str:
        cases = self.schema.declarations[term.index].cases
        if cases and cases[0].layout == "hashed":
            positions = range(len(cases))
            return " | ".join(
                [self._class(Member("constructor", term.index, at)) for at in positions]
            )
        args = ", ".join([self._type(arg) for arg in term.args])
        return self._class(Member("type", term.index)) + (args and f"[{args}]")

    def _key(self, member: Member) -> object:
        if member.kind != "constructor":
            return member
        case = self.schema.declarations[member.number].cases[member.case]
        return case_key(member.number, member.case, case)

    def _class(self, member: Member) -> str:
        """Defines it if need be, and gives its name."""
        key = self._key(member)
        if key in self.names:
            return self.names[key]
        public = [n for n, m in self.top.items() if isinstance(m, Member) and self._key(m) == key]
        name = next((each for each in public if each not in self.inner_names), None)
        name = self.names[key] = name or self._private_name(member)
        self.classes.append(lines := [])
        if member.kind == "exception":
            lines += self._exception(name, self.schema.exceptions[member.number].fields)
        else:
            lines += self._data(name, member)
        return name

    def _private_name(self, member: Member) -> str:
        if member.kind == "exception":
            original = self.schema.exceptions[member.number].name
        else:
            declaration = self.schema.declarations[member.number]
            original = (
                declaration.cases[member.case].name
                if member.kind == "constructor"
                else declaration.name
            )
        name = "_" + re.sub(r"\W+", "_", original).strip("_")[:60] + "_"
        while name in self.names.values() or name in self.top or name in self.inner_names:
            name += "_"
        return name

    def _exception(self, name: str, fields: tuple[schema.Field, ...]) -> list[str]:
        typed = [
            f"{n}: {self._type(f.type)}" for n, f in zip(field_names(fields), fields, strict=True)
        ]
        start = f"def __init__({', '.join(['self_', *typed, '/'])}) -> None: ..."
        own = [line for line in typed if line.partition(":")[0] not in dir(OCamlError)]
        matched = f"__match_args__ = {tuple(field_names(fields))!r}"
        return [f"class {name}(_caml.OCamlError):", *_indented([matched, *own, start])]

    def _data(self, name: str, member: Member) -> list[str]:
        declaration = self.schema.declarations[member.number]
        own = ", ".join([self._type(schema.Variable(n)) for n in range(declaration.arity)])
        generic = [f"_typing.Generic[{own}]"] * bool(own)
        if member.kind == "type" and not declaration.is_record:
            return self._base(name, member.number, generic)
        case = declaration.cases[member.case]
        types = [field.type for field in case.fields]
        if case.layout == "hashed":
            # One class serves this tag in every type, whatever it carries there.
            types, bases = [self._carried(case) for _ in types], []
        elif member.kind == "constructor":
            bases = [self._class(Member("type", member.number)) + (own and f"[{own}]")]
        else:
            bases = generic
        is_frozen = declaration.is_private or not any([field.mutable for field in case.fields])
        pairs = zip(field_names(case.fields), types, strict=True)
        return [
            f"@_dataclasses.dataclass{'(frozen=True)' * is_frozen}",
            f"class {name}{'(' * bool(bases)}{''.join(bases)}{')' * bool(bases)}:",
            *_indented([f"{field}: {self._type(type_)}" for field, type_ in pairs]),
        ]

    def _base(self, name: str, index: int, generic: list[str]) -> list[str]:
        cases = self.schema.declarations[index].cases
        bases = ", ".join([*["_caml.Handle"] * (not cases), *generic])
        members = []
        for position, case in enumerate(cases):
            # Inside the class, the member's own name would hide the constructor's.
            defined = self._class(Member("constructor", index, position))
            arguments = ", ".join(["_typing.Any"] * self.schema.declarations[index].arity)
            is_generic = arguments and case.layout != "hashed"
            alias = f"_Class{index}_{position}"
            whole = f"{defined}[{arguments}]" if is_generic else defined
            self.aliases.append(f"{alias}: _typing.TypeAlias = {self._builtin('type')}[{whole}]")
            members.append(f"{class_name(case.name)}: _typing.ClassVar[{alias}]")
        return [f"class {name}({bases}):" if bases else f"class {name}:", *_indented(members)]

    def _carried(self, case: schema.Case) -> Term:
        cases = [each for declared in self.schema.declarations for each in declared.cases]
        same = [c for c in cases if c.layout == "hashed" and c.name == case.name and c.fields]
        types = {schema.erase(each.fields[0].type) for each in same}
        return types.pop() if len(types) == 1 else schema.DYNAMIC
