"""The order in which recursive modules can be evaluated.

A module is *safe* if all its values are functions or suspensions: it can be used before it
exists. The unsafe ones are evaluated first, each after those that it mentions.
"""

from __future__ import annotations

from collections.abc import Sequence

from caml_llvm.typer import predefined, tree
from caml_llvm.typer.declarations import ModuleType, Signature
from caml_llvm.typer.definitions import module_type, scrape, value_decl
from caml_llvm.typer.expand import expand_head
from caml_llvm.typer.paths import Ident, Path, roots
from caml_llvm.typer.types import Arrow, Con
from compilerkit_core.diagnostics import Diagnostic, DiagnosticError
from compilerkit_core.nodes import walk


def is_suspension(item: Ident) -> bool:
    type = expand_head(value_decl(item).type) if item.kind == "value" else None
    return isinstance(type, Con) and type.path is predefined.LAZY


def _is_safe(type: ModuleType) -> bool:
    signature = scrape(type)
    return isinstance(signature, Signature) and all(
        [_is_safe_item(item) for item in signature.items]
    )


def _is_safe_item(item: Ident) -> bool:
    if item.kind == "value":
        return isinstance(expand_head(value_decl(item).type), Arrow) or is_suspension(item)
    return _is_safe(module_type(item)) if item.kind == "module" else item.kind != "extension"


def _mentioned(expr: tree.ModuleExpr) -> set[Path]:
    found: set[Path] = set()
    for node in walk(expr):
        if isinstance(node, tree.Construct | tree.PConstruct):
            path = node.constructor.extension
        else:
            path = node.rebinds if isinstance(node, tree.Extension) else getattr(node, "path", None)
        found.update(roots(path) if path else ())
    return found


def evaluation_order(modules: Sequence[tree.Module]) -> tuple[list[tree.Module], list[tree.Module]]:
    """The unsafe modules, and the safe ones. Raises if the unsafe ones form a cycle."""
    unsafe: list[tree.Module] = []
    safe: list[tree.Module] = []
    finished: dict[Ident, bool] = {}

    def visit(module: tree.Module) -> None:
        if finished.get(module.ident):
            return
        if module.ident in finished:
            cycle = ", ".join([f"`{ident.name}`" for ident, done in finished.items() if not done])
            raise DiagnosticError(
                Diagnostic.error(
                    "unsafe-recursive-modules",
                    f"the recursive modules {cycle} cannot be evaluated in any order",
                    module.expr.span,
                    note="each cycle needs a module whose values are all functions or lazy",
                )
            )
        finished[module.ident] = False
        is_safe = _is_safe(module.expr.type)
        mentioned = set() if is_safe else _mentioned(module.expr)
        for other in modules:
            if other.ident in mentioned:
                visit(other)
        finished[module.ident] = True
        (safe if is_safe else unsafe).append(module)

    for module in modules:
        visit(module)
    return unsafe, safe
