"""Checks that keep the expansion of recursive abbreviations finite."""

from __future__ import annotations

from collections.abc import Collection

from caml_llvm.typer.compare import equal
from caml_llvm.typer.declarations import AliasType, FunctorType, ModuleType, Signature
from caml_llvm.typer.definitions import members, module_type, type_decl
from caml_llvm.typer.errors import error
from caml_llvm.typer.expand import expand_once
from caml_llvm.typer.paths import Path
from caml_llvm.typer.types import Con, Row, Type, reachable, resolve
from compilerkit_core.source import Span


def check_acyclic(path: Path, group: Collection[Path], span: Span) -> None:
    """An abbreviation may come back to itself only inside an object or a variant type.

    One that another member of its `group` supplies does not count.
    """
    exposed: dict[Path, list[bool] | None] = {}

    def exposes(current: Path) -> list[bool]:
        """For each parameter, whether the expansion has it outside any row."""
        decl = type_decl(current)
        if decl.manifest is None:
            return [True] * len(decl.params)
        if current not in exposed:
            exposed[current] = None
            seen: set[Type] = set()
            visit(decl.manifest, seen)
            for param in decl.params if decl.constrained else ():
                visit(param, set())
            exposed[current] = [current in group or resolve(p) in seen for p in decl.params]
        if (known := exposed[current]) is None:
            help = "to make it recursive, give it a constructor or make it a record"
            raise error("cyclic-type", f"the type `{path}` abbreviates itself", span, help=help)
        return known

    def visit(node: Type, seen: set[Type]) -> None:
        node = resolve(node)
        if node in seen:
            return
        seen.add(node)
        parts = () if isinstance(node, Row) else node.parts()
        flags = exposes(node.path) if isinstance(node, Con) else [True] * len(parts)
        for part, flag in zip(parts, flags, strict=False):
            if flag:
                visit(part, seen)
        # A constraint can take a type out of a row in the argument.
        if (
            isinstance(node, Con)
            and type_decl(node.path).constrained
            and (body := expand_once(node, private=True))
        ):
            visit(body, seen)

    exposes(path)


def check_regular(path: Path, group: Collection[Path], span: Span) -> None:
    """Inside its own expansion, an abbreviation must have its own parameters."""
    decl = type_decl(path)

    def visit(body: Type, through: frozenset[Path]) -> None:
        for node in reachable(body):
            if not isinstance(node, Con) or node.path not in group or node.path in through:
                continue
            if node.path is not path:
                if (expanded := expand_once(node, private=True)) is not None:
                    visit(expanded, through | {node.path})
            elif any(
                [isinstance(inner := resolve(arg), Con) and inner.path is path for arg in node.args]
            ) or not equal([*decl.params, *decl.params], [*decl.params, *node.args]):
                message = f"`{path}` is used as `{node}` in its own definition"
                note = "a recursive abbreviation must keep its parameters"
                raise error("cyclic-type", message, span, note=note)

    if decl.manifest is not None and decl.params:
        visit(decl.manifest, frozenset())


def type_paths(module: Path) -> list[Path]:
    """The types of a module and of its submodules."""
    inside = None if isinstance(module_type(module), AliasType) else members(module)
    paths = inside.prefixed.paths.values() if inside else ()
    nested = [each for path in paths if path.kind == "module" for each in type_paths(path)]
    return [path for path in paths if path.kind == "type"] + nested


def check_recursive_modules(type: ModuleType, span: Span) -> None:
    """Substituting into the types of recursive modules may tie them into a cycle."""
    if isinstance(type, FunctorType):
        check_recursive_modules(type.result, span)
    for item in type.items if isinstance(type, Signature) else ():
        if item.kind == "module":
            for path in type_paths(item) if item.group != "alone" else ():
                check_acyclic(path, (), span)
            check_recursive_modules(module_type(item), span)
