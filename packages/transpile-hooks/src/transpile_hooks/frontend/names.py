"""Lowering names and attributes: variables, builtins and members of modules."""

from __future__ import annotations

import ast
import builtins
import sys

from compilerkit_core.diagnostics import did_you_mean
from transpile_hooks import ir
from transpile_hooks.errors import CompileError, refuse
from transpile_hooks.frontend import applications, prepared
from transpile_hooks.frontend.absences import check_attribute
from transpile_hooks.frontend.context import NONE, Lowering, lowers, runtime
from transpile_hooks.frontend.foreign import foreign_value
from transpile_hooks.frontend.forms import class_cell
from transpile_hooks.frontend.modules import SourceModule
from transpile_hooks.frontend.parse import Located
from transpile_hooks.frontend.scopes import Binding
from transpile_hooks.frontend.statics import External, Static
from transpile_hooks.linker.index import runtime_index

_NO_INTERPRETER = "the output holds no Python interpreter"
_REFUSED_BUILTINS = {
    "eval": _NO_INTERPRETER,
    "exec": _NO_INTERPRETER,
    "compile": _NO_INTERPRETER,
    "__import__": "modules are found at compile time",
    "globals": "it can only be called directly",
    "locals": "it can only be called directly",
}
_INTERPRETER_ATTRIBUTES = frozenset(
    {"__code__", "__closure__", "__globals__", "gi_frame", "gi_code", "cr_frame"}
    | {"tb_frame", "tb_lineno", "tb_next"}
)


@lowers("Name")
def _name(cx: Lowering, node: ast.Name) -> ir.Expr:
    value, name = _variable(cx, node), cx.scope.mangle(node.id)
    if cx.scope.making and name not in cx.scope.outer_names:
        return prepared.read(cx.scope.making, name, value)
    return value


def _variable(cx: Lowering, node: ast.Name) -> ir.Expr:
    binding = cx.scope.lookup(node.id)
    if binding is None:
        return _unbound(cx, node)
    static = cx.resolver.follow(binding)
    if static is not binding:
        return applications.read(cx, node) or static_value(cx, static, node)
    if cx.is_bound(binding):
        return cx.use(binding)
    if binding.scope.kind == "class":
        outer = binding.scope.lookup_global(node.id)
        with cx.inside(cx.module.scope):
            fallback = _variable(cx, node) if outer else _unbound(cx, node)
        if outer:
            outer.variable.shared = True
        return _first_bound(cx.use(binding), fallback)
    if binding.scope.kind == "module":
        if runtime_index().builtin(node.id) or module_attribute(cx.module, node.id):
            return _first_bound(cx.use(binding), _unbound(cx, node))
        return cx.use(binding, "$global")
    return cx.use(binding, "$local" if binding.scope.frame is cx.scope.frame else "$free")


def _first_bound(name: ir.Name, fallback: ir.Expr) -> ir.Expr:
    return ir.Conditional(runtime("$isBound", name), name, fallback)


def _unbound(cx: Lowering, node: ast.Name) -> ir.Expr:
    """A name that the program never binds."""
    if node.id == "__class__" and (owner := cx.scope.enclosing_class()):
        return class_cell(owner)
    if cx.scope.kind == "class" and node.id in ("__qualname__", "__module__"):
        return ir.Const(cx.scope.qualname if node.id[2] == "q" else cx.module.runtime_name)
    if special := module_attribute(cx.module, node.id):
        return special
    if node.id == "__spec__":
        return NONE if cx.module.is_entry else _spec(cx, node)
    if hasattr(builtins, node.id):
        return static_value(cx, External(f"builtins.{node.id}"), node)
    return runtime("$global", None, ir.Const(node.id))


def _spec(cx: Lowering, node: ast.Name) -> ir.Expr:
    names = [module_attribute(cx.module, each) or NONE for each in ("__name__", "__package__")]
    return ir.Call(cx.program.library_value(cx, "importlib", "_ModuleSpec", node), tuple(names))


def module_attribute(module: SourceModule, name: str) -> ir.Expr | None:
    match name:
        case "__name__" if module.is_entry:
            return runtime("$entryName", ir.Const(module.name))
        case "__name__":
            return ir.Const(module.name)
        case "__doc__":
            return ir.Const(ast.get_docstring(module.tree, clean=False))
        case "__file__":
            return ir.Const(module.path.name)
        case "__package__" if module.is_entry:
            return NONE
        case "__package__":
            return ir.Const(module.name if module.is_package else module.name.rpartition(".")[0])
        case "__debug__":
            return ir.Const(True)
    return None


def static_value(cx: Lowering, static: Static, node: Located) -> ir.Expr:
    if isinstance(static, SourceModule):
        return cx.program.module_object(static)
    if isinstance(static, Binding):
        return cx.use(static, None if static.scope.module.is_library else "$member")
    if foreign := foreign_value(static.full_name):
        return foreign
    owner, _, name = static.full_name.rpartition(".")
    if owner != "builtins":
        if cx.program.is_out_of_reach:
            raise missing(cx, static, node)
        cx.program.claim(static.full_name)
        cx.program.foreign.setdefault(static.full_name, missing(cx, static, node))
        return ir.Foreign(static.full_name, span=cx.span(node))
    if name == "memoryview":
        return cx.program.library_value(cx, "array", "_MemoryView", node)
    if value := runtime_index().builtin(name):
        return ir.Runtime(value)
    raise cx.unsupported(f"`{name}`", node, _REFUSED_BUILTINS.get(name))


def missing(cx: Lowering, external: External, node: Located) -> CompileError:
    """The error for a module, or a part of a library module, that nothing supplies."""
    parts = external.full_name.split(".")
    known = 0
    while known < len(parts) - 1 and cx.resolver.finder.find(".".join(parts[: known + 1])):
        known += 1
    owner, name = cx.resolver.finder.find(".".join(parts[:known])), ".".join(parts[: known + 1])
    if owner and owner.is_library:
        hint = did_you_mean(parts[known], owner.public_names())
        return refuse("unknown-name", f"`{name}` is not available", cx.span(node), help=hint)
    if name in sys.stdlib_module_names:
        message = f"the standard module `{name}` is not available in JavaScript"
    else:
        message = f"cannot find the module `{name}`" if name else "no package to import from"
    note = "a module is a Python file beside the program or in the environment, or a plugin's"
    return refuse("unknown-module", message, cx.span(node), note=note)


@lowers("Attribute")
def _attribute(cx: Lowering, node: ast.Attribute) -> ir.Expr:
    if static := cx.resolver.resolve(cx.scope, node):
        return applications.read(cx, node) or static_value(cx, static, node)
    if node.attr[:2] == "__":
        module = cx.resolver.resolve(cx.scope, node.value)
        if isinstance(module, SourceModule) and (special := module_attribute(module, node.attr)):
            return special
    if node.attr == "__name__" and (instance := _instance_of_type(cx, node.value)):
        return runtime("$bareTypeName", cx.expr(instance))
    if node.attr in _INTERPRETER_ATTRIBUTES:
        raise cx.unsupported(f"`{node.attr}`", node, _NO_INTERPRETER)
    if replaced := applications.read(cx, node):
        return replaced
    check_attribute(cx, node)
    owner = cx.expr(node.value)
    return applications.read(cx, node, owner) or ir.Attribute(owner, cx.scope.mangle(node.attr))


def _instance_of_type(cx: Lowering, node: ast.expr) -> ast.expr | None:
    """The `x` of `type(x)`. Its name alone needs none of the builtin types' constructors."""
    match node:
        case ast.Call(callee, [value], []) if not isinstance(value, ast.Starred):
            if cx.resolver.name_of(cx.scope, callee) == "builtins.type":
                return value
    return None
