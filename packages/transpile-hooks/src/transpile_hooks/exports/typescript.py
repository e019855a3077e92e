"""TypeScript's declarations of the exports, as `runtime/crossing.js` converts their values."""

from __future__ import annotations

import json
from collections.abc import Iterator

from transpile_hooks.backend.names import KEYWORDS
from transpile_hooks.exports.interface import (
    ANY,
    NONE,
    Class,
    Function,
    Hint,
    Interface,
    Parameter,
    constructor,
)
from transpile_hooks.frontend.scopes import Binding

_SIMPLE = {
    "int": "number",
    "float": "number",
    "str": "string",
    "bool": "boolean",
    "None": "null",
    "bytes": "Uint8Array",
    "object": "unknown",
    "NoReturn": "never",
    "Never": "never",
    "range": "number[]",
}
_GENERIC = {
    "list": "Array",
    "set": "Set",
    "frozenset": "Set",
    "Iterable": "Iterable",
    "Iterator": "IterableIterator",
}


def declarations(interface: Interface) -> str | None:
    if not interface.exports:
        return None
    writer = _Writer(interface)
    lines = [
        line for binding, cls in interface.classes.items() for line in writer.cls(binding, cls)
    ]
    listed = []
    for name, described in interface.exports.items():
        local = _local(name)
        if isinstance(described, Function):
            lines += [
                *_comment(described.doc),
                f"declare function {local}{writer.signature(described)};",
            ]
        elif isinstance(described, Hint):
            lines.append(f"declare const {local}: {writer.type(described)};")
        else:
            local = writer.names[interface.bindings[name]]
        listed.append(name if local == name else f"{local} as {name}")
    exported = interface.bindings.values()
    listed += [f"type {name}" for binding, name in writer.names.items() if binding not in exported]
    return "\n".join([*lines, f"export {{ {', '.join(listed)} }};\n"])


def _local(name: str) -> str:
    return name + "$" if name in KEYWORDS.split() else name


def _comment(doc: str | None) -> list[str]:
    return [f"/** {doc.replace('*/', '* /')} */".replace("\n", "\n * ")] if doc else []


def _variables(hint: Hint) -> Iterator[str]:
    if hint.kind == "variable":
        yield str(hint.value)
    for arg in hint.args:
        yield from _variables(arg)


def _angled(parts: list[str]) -> str:
    return f"<{', '.join(parts)}>" if parts else ""


class _Writer:
    def __init__(self, interface: Interface) -> None:
        self.classes = interface.classes
        self.names: dict[Binding, str] = {}
        for binding, cls in self.classes.items():
            name = _local(cls.name)
            while name in self.names.values() or name in (
                *_GENERIC.values(),
                "Map",
                "Record",
                "Promise",
            ):
                name += "_"
            self.names[binding] = name
        self.in_scope: set[str] = set()
        """The type variables that are declared here."""

    def type(self, hint: Hint, is_input: bool = False) -> str:
        args = [self.type(arg, is_input) for arg in hint.args]
        match hint.kind, args:
            case "literal", _ if not isinstance(hint.value, bytes):
                return json.dumps(hint.value)
            case "variable", _ if hint.value in self.in_scope:
                return str(hint.value)
            case "union", _:
                return " | ".join(dict.fromkeys(args))
            case "tuple", [item, _] if hint.args[1].kind == "...":
                return f"Array<{item}>"
            case "tuple", _:
                return f"[{', '.join(args)}]" if args else "any[]"
            case "dict" | "Counter", _:
                return self.mapping(hint, is_input)
            case "Callable", _:
                return self.callable(hint, is_input)
            case "Awaitable" | "Coroutine", _:
                return f"Promise<{self.result(hint.args[-1] if args else ANY)}>"
            case "class", _ if isinstance(hint.value, Binding):
                return self.instance(hint.value, args, is_input)
            case kind, _ if kind in _GENERIC:
                container = "ReadonlyArray" if kind == "list" and is_input else _GENERIC[kind]
                return f"{container}<{args[0] if args else 'any'}>"
        return _SIMPLE.get(hint.kind, "any")

    def result(self, hint: Hint) -> str:
        return "void" if hint == NONE else self.type(hint)

    def mapping(self, hint: Hint, is_input: bool) -> str:
        fallback = Hint("int") if hint.kind == "Counter" else ANY
        key, item = [
            self.type(arg, is_input) for arg in (*(hint.args or [Hint("str")]), fallback)[:2]
        ]
        if key.startswith('"'):
            return f"Partial<Record<{key}, {item}>>"
        if key in ("string", "number", "any"):
            return f"Record<{key}, {item}>"
        return f"Map<{key}, {item}> | Record<string, {item}>"

    def callable(self, hint: Hint, is_input: bool) -> str:
        taken, result = hint.args if len(hint.args) == 2 else (ANY, ANY)
        listed = [f"arg{i}: {self.type(arg, not is_input)}" for i, arg in enumerate(taken.args)]
        parameters = ", ".join(listed) if taken.kind == "tuple" else "...args: any[]"
        return f"(({parameters}) => {self.result(result)})"

    def instance(self, binding: Binding, args: list[str], is_input: bool) -> str:
        cls = self.classes[binding]
        name = self.names[binding] + _angled(args if len(args) == len(cls.variables) else [])
        return (
            f"{name} | {self.names[binding]}.Fields"
            if is_input and cls.kind in ("dataclass", "NamedTuple")
            else name
        )

    def members(self, fields: list[Parameter], is_input: bool) -> str:
        shown = [f"{f.name}{'?' * f.is_optional}: {self.type(f.hint, is_input)}" for f in fields]
        return "{ " + "; ".join(shown) + " }"

    def parameters(self, parameters: list[Parameter]) -> str:
        shown: list[str] = []
        named = [each for each in parameters if each.kind == "keyword-only"]
        is_required = not all([each.is_optional for each in named])
        for each in parameters:
            name, hint = _local(each.name), self.type(each.hint, True)
            if each.kind == "*":
                return ", ".join([*shown, f"...{name}: Array<{hint}>"])
            if each.kind.startswith("positional"):
                mark = "?" * (each.is_optional and not is_required)
                shown.append(
                    f"{name}{mark}: {hint}{' | undefined' * (each.is_optional and is_required)}"
                )
        options = [self.members(named, True)] * bool(named)
        options += ["Record<string, any>" for each in parameters if each.kind == "**"]
        if options:
            shown.append(f"$options{'?' * (not is_required)}: {' & '.join(options)}")
        return ", ".join(shown)

    def signature(self, function: Function) -> str:
        outer = self.in_scope
        mentioned = [name for each in function.parameters for name in _variables(each.hint)]
        own = [name for name in dict.fromkeys(mentioned) if name not in outer]
        self.in_scope = outer.union(own)
        parameters, result = self.parameters(function.parameters), self.result(function.result)
        self.in_scope = outer
        return f"{_angled(own)}({parameters}): {result}"

    def cls(self, binding: Binding, cls: Class) -> list[str]:
        name = self.names[binding]
        lines = _comment(cls.doc)
        if cls.kind == "enum":
            values = {self.type(each.hint) for each in cls.constants if each.name[0] != "_"}
            lines.append(f"type {name} = {' | '.join(sorted(values)) or 'any'};")
            members = [
                f"readonly {each.name}: {name}" for each in cls.constants if each.name[0] != "_"
            ]
            return [*lines, f"declare const {name}: {{ {'; '.join(members)} }};"]
        if cls.kind in ("dataclass", "NamedTuple"):
            lines.insert(
                0, f"declare namespace {name} {{ type Fields = {self.members(cls.fields, True)}; }}"
            )
        self.in_scope = {str(each.value) for each in cls.variables}
        head = name + _angled([f"{each.value} = any" for each in cls.variables])
        if cls.kind == "TypedDict":
            lines.append(f"type {head} = {self.members(cls.fields, False)};")
        elif cls.kind == "NamedTuple":
            fields = [each._replace(is_optional=False) for each in cls.fields]
            items = ", ".join([self.type(each.hint) for each in fields])
            lines.append(f"type {head} = [{items}] & {self.members(fields, False)};")
            self.in_scope = set()
            lines.append(f"declare const {name}: new ({self.parameters(cls.fields)}) => {name};")
        else:
            parents = [
                b
                for b in cls.bases
                if isinstance(b.value, Binding)
                and self.classes[b.value].kind in ("class", "dataclass", "exception")
            ]
            base = f" extends {self.type(parents[0])}" if parents else ""
            base = base or " extends Error" * (cls.kind == "exception")
            lines += [
                f"declare class {head}{base} {{",
                *["  " + line for line in self.body(cls)],
                "}",
            ]
        self.in_scope = set()
        return lines

    def body(self, cls: Class) -> Iterator[str]:
        if (parameters := constructor(cls)) is not None:
            yield f"constructor({self.parameters(parameters)});"
        methods = {m.name: m for m in cls.methods if not m.decorators & {"setter", "deleter"}}
        values = {each.name: each.hint for each in [*cls.constants, *cls.attributes, *cls.fields]}
        for name, hint in values.items():
            if name[0] != "_" and name not in methods:
                yield f"{name}: {self.type(hint)};"
        for each in cls.constants:
            if each.name[0] != "_" and each.name not in ("name", "length"):
                yield f"static {each.name}: {self.type(each.hint)};"
        for name, method in methods.items():
            if name == "__iter__":
                item = self.type((*method.result.args, ANY)[0])
                yield f"[Symbol.iterator](): IterableIterator<{item}>;"
            if name[0] == "_":
                continue
            yield from _comment(method.doc)
            if method.decorators & {"property", "cached_property"}:
                is_fixed = [m.name for m in cls.methods].count(name) == 1
                yield f"{'readonly ' * is_fixed}{name}: {self.type(method.result)};"
            elif method.decorators & {"staticmethod", "classmethod"}:
                outer, self.in_scope = self.in_scope, set()
                yield f"static {name}{self.signature(method)};"
                self.in_scope = outer
            else:
                yield f"{name}{self.signature(method)};"
