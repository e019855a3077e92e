"""The rules on `global` and `nonlocal`, checked only in the few scopes that use them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from py_astgen.printer.state import Refusal, Scope
from py_astgen.schema import members, subnodes

_FUNCTIONS = ("FunctionDef", "AsyncFunctionDef", "Lambda")
_COMPREHENSIONS = ("ListComp", "SetComp", "DictComp", "GeneratorExp")
_TARGET_FIELDS = ("target", "targets", "optional_vars")
_BINDING_FIELDS = {"MatchMapping": "rest"} | dict.fromkeys(
    ("FunctionDef", "AsyncFunctionDef", "ClassDef", "ExceptHandler", "MatchAs", "MatchStar"), "name"
)
_BINDING_ROLES = {"a parameter", "assigned", "annotated", "imported"}

_Roles = dict[str, set[str]]


def check_declarations(scopes: list[Scope], lazy_annotations: bool) -> None:
    known: dict[Scope, _Roles] = {}

    def roles_in(scope: Scope) -> _Roles:
        if scope not in known:
            known[scope] = _roles(scope, lazy_annotations)
        return known[scope]

    def is_bound_outside(name: str, scope: Scope) -> bool:
        while scope.parent and not _has_type_parameter(scope, name):
            scope = scope.parent
            if scope.kind == "fragment" or (scope.kind == "class" and name == "__class__"):
                return True
            if scope.kind.endswith("function"):
                roles = roles_in(scope).get(name, set())
                if "global" in roles or roles & _BINDING_ROLES:
                    return "global" not in roles
        return scope.kind == "fragment"

    for scope in scopes:
        if any(["nonlocal" in roles for roles in roles_in(scope).values()]):
            for name, role, node in _occurrences(scope, lazy_annotations):
                if role == "nonlocal" and not is_bound_outside(name, scope):
                    raise Refusal("bad-declaration", f"no enclosing function binds `{name}`", node)


def _has_type_parameter(scope: Scope, name: str) -> bool:
    return any([item.name == name for item in getattr(scope.node, "type_params", None) or ()])


def _roles(scope: Scope, lazy_annotations: bool) -> _Roles:
    found: _Roles = {}
    for name, role, node in _occurrences(scope, lazy_annotations):
        roles = found.setdefault(name, set())
        if role in ("global", "nonlocal") and (earlier := roles - {role, "imported"}):
            reason = f"`{name}` is {min(earlier)} before it is declared {role}"
            raise Refusal("bad-declaration", reason, node)
        if role == "annotated" and scope.parent and roles & {"global", "nonlocal"}:
            raise Refusal("bad-declaration", f"`{name}` is not local, so takes no annotation", node)
        roles.add(role)
    return found


def _parameters(arguments: Any) -> list[Any]:
    return [value for _, field, value in members(arguments) if field.kind == "arg"]


def _occurrences(scope: Scope, lazy_annotations: bool) -> Iterator[tuple[str, str, object]]:
    """Each mention of a name in a scope itself, in the compiler's order, with its role."""
    if scope.kind.endswith("function"):
        for item in _parameters(scope.node.args):
            yield scope.mangled(item.arg), "a parameter", item
    pending = [(statement, "used") for statement in reversed(scope.node.body)]
    while pending:
        node, role = pending.pop()
        kind = type(node).__name__
        if kind == "Name":
            if role != "inner":
                yield scope.mangled(node.id), role, node
        elif kind in ("Global", "Nonlocal"):
            yield from [(scope.mangled(name), kind.lower(), node) for name in node.names]
        elif kind == "alias":
            yield scope.mangled(node.asname or node.name.partition(".")[0]), "imported", node
        else:
            if kind in _BINDING_FIELDS and (name := getattr(node, _BINDING_FIELDS[kind])):
                yield scope.mangled(name), "assigned", node
            pending += reversed(_evaluated_here(node, kind, role, lazy_annotations))


def _evaluated_here(node: Any, kind: str, role: str, lazy: bool) -> list[tuple[Any, str]]:
    """Children and their roles. In a comprehension, whose names are "inner", only `:=` counts."""
    if kind in _COMPREHENSIONS:
        return [(node.generators[0].iter, role), *[(child, "inner") for child in subnodes(node)]]
    skipped = {"type_params"}
    is_generic = bool(getattr(node, "type_params", None))
    if kind in _FUNCTIONS or kind == "ClassDef":
        skipped |= {"body", "bases", "keywords"} if is_generic else {"body"}
    if lazy or is_generic:
        skipped |= {"annotation", "returns"}
    if kind == "TypeAlias":
        return [(node.name, "assigned")]
    children = []
    for _, field, child in members(node):
        if field.name in skipped or not hasattr(type(child), "__match_args__"):
            continue
        if field.name in _TARGET_FIELDS and kind != "comprehension":
            is_simple = kind == "AnnAssign" and node.simple and type(child).__name__ == "Name"
            if is_simple or kind != "AnnAssign" or node.value or type(child).__name__ != "Name":
                children.append((child, "annotated" if is_simple else "assigned"))
        elif role == "inner" or kind in ("Tuple", "List", "Starred"):
            children.append((child, role))
        else:
            children.append((child, "used"))
    return children
