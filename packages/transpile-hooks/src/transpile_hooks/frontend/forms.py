"""Calls whose meaning depends on where they stand, like `super()`, or that vanish when compiled."""

from __future__ import annotations

import ast
import codecs
import re
from contextlib import suppress

from transpile_hooks import ir, signatures
from transpile_hooks.frontend.context import Lowering, runtime
from transpile_hooks.frontend.foreign import lower_foreign_call
from transpile_hooks.frontend.regexes import lower_regex_call
from transpile_hooks.frontend.scopes import Binding, FunctionNode, Scope, declared_parameters
from transpile_hooks.frontend.templates import template_of, template_text

_CODECS = re.compile(r"utf-(8|8-sig|16|32)(-[lb]e)?|iso8859-1|ascii")


def lower_form(cx: Lowering, name: str, node: ast.Call) -> ir.Expr | None:
    if name == "transpile_hooks.js":
        text = template_text(cx.scope, node, len(node.args) - 1)
        return ir.Emit(text, cx.exprs(node.args[1:]), boxed=cx.module.is_library)
    if lowered := lower_foreign_call(cx, name, node) or lower_regex_call(cx, name, node):
        return lowered
    _check_encoding(cx, node)
    if name == "builtins.pow" and len(node.args) == 2:
        cx.program.note_exponent(cx, node.args[1])
    if name == "importlib.metadata.version" and (version := _installed_version(cx, node)):
        return version
    if name == "typing.cast" and len(node.args) == 2:
        return cx.expr(node.args[1])
    if node.args or node.keywords:
        return None
    if name == "builtins.super":
        return _super(cx)
    if name == "builtins.globals":
        return runtime("$py$vars", cx.program.module_object(cx.module))
    if name in ("builtins.locals", "builtins.vars"):
        return _locals(cx)
    if name == "builtins.dir":
        return runtime("$py$sorted", _locals(cx))
    return None


def _check_encoding(cx: Lowering, node: ast.Call) -> None:
    """Refuse a codec that CPython has and the runtime lacks, which would be a LookupError."""
    match node.func, node.args:
        case ast.Attribute(_, "encode" | "decode" as method), [ast.Constant(str(encoding)), *_]:
            with suppress(LookupError, ValueError):
                codec = codecs.lookup(encoding).name
                if not _CODECS.fullmatch(codec) and not cx.program.mentions(f"def {method}("):
                    why = "the runtime has UTF-8, UTF-16, UTF-32, Latin-1 and ASCII"
                    raise cx.unsupported(f"the encoding `{encoding}`", node.args[0], why)


def _installed_version(cx: Lowering, node: ast.Call) -> ir.Expr | None:
    """A package's version, as the compiler's environment has it."""
    from importlib import metadata

    match node.args:
        case [ast.Constant(str(package))] if package:
            try:
                return ir.Const(metadata.version(package))
            except metadata.PackageNotFoundError:
                fail = cx.program.library_value(cx, "importlib.metadata", "_not_found", node)
                return ir.Call(fail, (ir.Const(package),))
    return None


def class_cell(scope: Scope) -> ir.Name:
    """The variable through which a class's methods find that class."""
    scope.class_cell = scope.class_cell or ir.Variable("$" + scope.class_name)
    return ir.Name(scope.class_cell)


def _super(cx: Lowering) -> ir.Expr:
    owner, first = cx.scope.enclosing_class(), cx.scope.frame.first_parameter
    if owner is None or first is None:
        message = "super(): __class__ cell not found" if first else "super(): no arguments"
        return runtime("$fail", ir.Runtime("$RuntimeError"), ir.Const(message))
    return runtime("$py$super", class_cell(owner), cx.use(first))


def _locals(cx: Lowering) -> ir.Expr:
    if cx.scope.kind == "module":
        return runtime("$py$vars", cx.program.module_object(cx.module))
    bindings = list(cx.scope.bindings.values())
    if cx.scope.kind == "function" and cx.scope.node:
        # It also shows the variables of outer functions that this one uses.
        names = {each.id for each in ast.walk(cx.scope.node) if isinstance(each, ast.Name)}
        outer = [cx.scope.lookup(name) for name in sorted(names - set(cx.scope.bindings))]
        bindings += [each for each in outer if each and each.scope.kind == "function"]
    own = [each for each in bindings if cx.resolver.follow(each) is each]
    return runtime("$namespace", ir.JsObject(tuple([(b.variable.name, cx.use(b)) for b in own])))


def inline(
    cx: Lowering,
    callee: Binding,
    call: ast.Call,
    args: tuple[ir.Expr, ...],
    keywords: tuple[ir.Keyword, ...],
) -> ir.Expr | None:
    """The template of an `@emit` function, in place of a call of it."""
    site = callee.only_site
    if not isinstance(site, FunctionNode) or len(site.decorator_list) != 1:
        return None
    template = template_of(cx.resolver, callee.scope, site)
    if template is None or isinstance(call.func, ast.Subscript):
        return None
    declared = declared_parameters(site.args)
    slots = tuple([signatures.Slot(arg.arg, kind, False) for arg, kind, _ in declared])
    bound = signatures.bind(slots, args, keywords) if signatures.is_positional(slots) else None
    return None if bound is None else template.apply([arg for arg in bound if arg], cx.span(call))
