"""Describes a library for plugin authors: LuaLS stubs, and a Markdown page."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from lua_embed.library import Library, Standard, Written
from lua_embed.types import Enum, Function, Option, Record, Recursive, Type, Userdata, Varargs
from lua_embed.types.base import Mapped
from lua_embed.types.glue import lua_string
from lua_embed.types.userdata import OPERATORS

_KEYWORDS = {
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in",
    "local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
}  # fmt: skip
_KNOWN_TO_LUALS = {
    "add", "sub", "mul", "div", "idiv", "mod", "pow", "band", "bor", "bxor", "shl", "shr",
    "concat", "unm", "bnot", "len", "call",
}  # fmt: skip
Described = Mapping[str, tuple[Type[Any], str]]


def _own_members(library: Library) -> Described:
    """The type and doc of each member that the standard library's own stubs do not cover."""
    described = {}
    for name, member in library.items():
        type = member.annotation()
        if not isinstance(member.value, Standard | Written) or isinstance(type, Function):
            described[name] = type, member.doc
    return described


def _named_types(members: Described) -> list[Type[Any]]:
    found: dict[str, Type[Any]] = {}
    seen: set[Type[Any]] = set()
    pending = [type for type, _ in members.values()]
    while pending:
        type = pending.pop()
        if type not in seen:
            seen.add(type)
            pending += type.parts()
            if getattr(type, "label", None):
                found[type.name] = type
    return [found[name] for name in sorted(found)]


def _alias(type: Type[Any]) -> str:
    assert isinstance(type, Enum | Recursive | Mapped)
    return type.choices if isinstance(type, Enum) else type.parts()[0].name


def _is_name(name: str) -> bool:
    return name.isascii() and name.isidentifier() and name not in _KEYWORDS


def _entry(name: str, type: Type[Any]) -> tuple[str, str]:
    """A parameter's or field's name, marked if it may be left out, and its type."""
    optional = type.nullable and type.name != "any" and name != "..."
    return name + "?" * optional, (type.inner if isinstance(type, Option) else type).name


def _parameters(signature: Function) -> list[tuple[str, str]]:
    declared = signature.declared()[1:] if signature.method else signature.declared()
    return [_entry(name + "_" * (name in _KEYWORDS), type) for name, type in declared]


def _results(signature: Function) -> list[str]:
    if isinstance(signature.result, Varargs):
        return [f"{signature.result.item.name} ..."]
    return [type.name for type in signature.results]


def _fields(type: Type[Any]) -> Iterator[tuple[str, str, str]]:
    """The name, type and description of each field of a record or a userdata."""
    if isinstance(type, Record):
        for name, field in type.fields.items():
            yield *_entry(name if _is_name(name) else f"[{lua_string(name)}]", field), ""
    elif isinstance(type, Userdata):
        for name, (kind, writable, doc) in type.members.fields.items():
            yield name, kind.name, " ".join([*doc.split(), *["(read-only)"] * (not writable)])


def _comment(doc: str) -> list[str]:
    return [f"---{line}" for line in doc.splitlines()]


def _path(name: str) -> str:
    first, *rest = name.split(".")
    steps = [f".{part}" if _is_name(part) else f"[{lua_string(part)}]" for part in rest]
    return (first if _is_name(first) else f"_G[{lua_string(first)}]") + "".join(steps)


def _function_stub(path: str, signature: Function, doc: str) -> list[str]:
    parameters = _parameters(signature)
    names = ", ".join([name.rstrip("?") for name, _ in parameters])
    return [
        *_comment(doc),
        *[f"---@param {name} {type}" for name, type in parameters],
        *[f"---@return {type}" for type in _results(signature)],
        f"{path} = function({names}) end" if "[" in path else f"function {path}({names}) end",
        "",
    ]


def _type_stub(type: Type[Any]) -> list[str]:
    lines = _comment(getattr(type, "doc", ""))
    if not isinstance(type, Record | Userdata):
        return [*lines, f"---@alias {type.name} {_alias(type)}", ""]
    lines.append(f"---@class {type.name}")
    lines += [f"---@field {' '.join(parts)}".rstrip() for parts in _fields(type)]
    if isinstance(type, Record):
        return [*lines, ""]
    local = type.name if _is_name(type.name) else "class"
    methods = []
    for key, (_, signature, doc) in type.members.methods.items():
        event = OPERATORS.get(key, "").removeprefix("__")
        if event in _KNOWN_TO_LUALS:
            operand = "".join([f"({kind})" for _, kind in _parameters(signature)[:1]])
            lines.append(f"---@operator {event}{operand}: {signature.result.name}")
        elif not event and _is_name(key):
            methods += _function_stub(f"{local}:{key}", signature, doc)
    return [*lines, f"local {local} = {{}}", "", *methods]


def luals(library: Library) -> str:
    """A `---@meta` file that gives the Lua language server completion and checks."""
    members, lines = _own_members(library), ["---@meta", ""]
    for type in _named_types(members):
        # The block keeps a class's local from hiding a constructor of the same name.
        stub = _type_stub(type)
        lines += ["do", *stub[:-1], "end", ""] if isinstance(type, Userdata) else stub
    standard = {name.rpartition(".")[0] for name in library.keys() - members.keys()}
    declared = {"", *standard}
    for name, (type, doc) in members.items():
        parts = name.split(".")
        for module in [".".join(parts[:end]) for end in range(1, len(parts))]:
            if module not in declared:
                declared.add(module)
                lines += [*_comment(library.docs.get(module, "")), f"{_path(module)} = {{}}", ""]
        if isinstance(type, Function):
            lines += _function_stub(_path(name), type, doc)
        else:
            lines += [*_comment(doc), f"---@type {type.name}", f"{_path(name)} = nil", ""]
    return "\n".join(lines)


def _item(name: str, type: Type[Any], doc: str) -> str:
    shown = f"{name}: {type.name}"
    if isinstance(type, Function):
        parameters = ", ".join([f"{name}: {kind}" for name, kind in _parameters(type)])
        results = ", ".join(_results(type))
        shown = f"{name}({parameters})" + (f" -> {results}" if results else "")
    return f"- `{shown}`" + "".join([f"\n  {line}".rstrip() for line in doc.splitlines()])


def markdown(library: Library, title: str = "Lua API") -> str:
    """A reference page: a section for each module, then one for each named type."""
    members = _own_members(library)
    modules: dict[str, list[str]] = {}
    for name, (type, doc) in members.items():
        modules.setdefault(name.rpartition(".")[0], []).append(_item(name, type, doc))
    blocks = [f"# {title}"]
    for module, items in modules.items():
        blocks += f"## {module or 'Globals'}", library.docs.get(module, ""), "\n".join(items)
    named = _named_types(members)
    blocks += ["## Types"] * bool(named)
    for type in named:
        items = [f"- `{name}: {kind}` {doc}".rstrip() for name, kind, doc in _fields(type)]
        if isinstance(type, Userdata):
            for key, (_, signature, doc) in type.members.methods.items():
                items.append(_item(f"{type.name}:{OPERATORS.get(key, key)}", signature, doc))
        elif not isinstance(type, Record):
            items = [f"`{_alias(type)}`"]
        blocks += f"### {type.name}", getattr(type, "doc", ""), "\n".join(items)
    return "\n\n".join([block for block in blocks if block]) + "\n"
