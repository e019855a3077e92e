"""Lowering `import` statements. Most bind nothing at run time: see `statics`."""

from __future__ import annotations

import ast
import sys
from collections.abc import Sequence

from transpile_hooks import ir
from transpile_hooks.frontend.context import Lowering, lowers, runtime, temporary
from transpile_hooks.frontend.foreign import foreign_value
from transpile_hooks.frontend.modules import INTRINSIC_MODULES, SourceModule
from transpile_hooks.frontend.names import missing, static_value
from transpile_hooks.frontend.scopes import Binding
from transpile_hooks.frontend.statics import External, Static


@lowers("Import")
def _import(cx: Lowering, node: ast.Import) -> Sequence[ir.Stmt]:
    result: list[ir.Stmt] = []
    for alias in node.names:
        module = cx.resolver.module(cx.module, alias.name)
        if isinstance(module, External) and _fails_at_run_time(cx, module):
            return [*result, _not_found(module.full_name)]
        result += _run(cx, module, alias)
        top = alias.name.partition(".")[0]
        bound = module if alias.asname else cx.resolver.module(cx.module, top)
        result += _bind(cx, alias.asname or top, bound, alias)
    return result


@lowers("ImportFrom")
def _import_from(cx: Lowering, node: ast.ImportFrom) -> Sequence[ir.Stmt]:
    module = cx.resolver.module(cx.module, cx.module.absolute(node))
    if isinstance(module, External) and _fails_at_run_time(cx, module):
        return [_not_found(module.full_name)]
    result = _run(cx, module, node)
    names = [(alias.name, alias.asname or alias.name) for alias in node.names]
    if names[0][0] == "*":
        if isinstance(module, External):
            raise missing(cx, module, node)
        names = [(name, name) for name in module.public_names()]
    for name, local in names:
        member: Static | None
        if isinstance(module, External):
            member = External(f"{module.full_name}.{name}")
        elif module is cx.module:
            member = cx.resolver.finder.find(f"{module.name}.{name}")
        else:
            member = cx.resolver.member(module, name)
        place = ir.Const(cx.module.absolute(node)), ir.Const(name)
        if member is None and isinstance(module, SourceModule) and module.has_fallback:
            found = temporary()
            seek = runtime("$findAttr", cx.program.module_object(module), ir.Const(name))
            result += [ir.Assign(found, seek), ir.Evaluate(runtime("$imported", found, *place))]
            result.append(ir.Assign(cx.store(local), found))
            continue
        if member is None or (isinstance(member, External) and _fails_at_run_time(cx, member)):
            return [*result, ir.Evaluate(runtime("$imported", None, *place))]
        if isinstance(member, Binding):
            if not member.scope.module.is_library:
                result.append(ir.Evaluate(runtime("$imported", cx.use(member), *place)))
        elif isinstance(module, SourceModule):
            result += _run(cx, member, node)
        result += _bind(cx, local, member, node)
    return result


def _fails_at_run_time(cx: Lowering, external: External) -> bool:
    """Whether the program expects that this import may fail, as it could under CPython too."""
    top = external.full_name.partition(".")[0]
    is_standard = top in sys.stdlib_module_names and top[0] != "_"
    is_optional = cx.catches_import_errors and top not in INTRINSIC_MODULES
    return is_optional and (not is_standard or top != external.full_name or cx.module.is_installed)


def _not_found(name: str) -> ir.Stmt:
    return ir.Throw(runtime("$noModule", ir.Const(name)))


def _run(
    cx: Lowering, module: SourceModule | External, node: ast.alias | ast.stmt
) -> list[ir.Stmt]:
    """Run a module, after the packages that hold it."""
    if isinstance(module, External):
        # In an installed package, it is the use of a missing module that is refused.
        is_intrinsic = module.full_name.partition(".")[0] in INTRINSIC_MODULES
        if not is_intrinsic and not cx.module.is_installed:
            cx.program.unresolved.setdefault(module.full_name, missing(cx, module, node))
        return []
    parent = cx.resolver.finder.find(module.name.rpartition(".")[0])
    before = _run(cx, parent, node) if parent else []
    if module.is_library:
        return before
    cx.program.include(module)
    return [*before, ir.RunModule(module.name)]


def _bind(cx: Lowering, name: str, value: Static, node: ast.alias | ast.stmt) -> list[ir.Stmt]:
    binding = cx.scope.lookup(name)
    if binding and cx.resolver.follow(binding) is not binding:
        return []
    if (
        isinstance(value, External)
        and cx.module.is_installed
        and not foreign_value(value.full_name)
    ):
        # One of several ways in which the package tries to get this name.
        return [_not_found(value.full_name)]
    source = cx.use(value) if isinstance(value, Binding) else static_value(cx, value, node)
    return [ir.Assign(cx.store(name), source)]
