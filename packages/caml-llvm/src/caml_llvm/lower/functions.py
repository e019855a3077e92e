"""Functions and their parameters."""

from __future__ import annotations

from collections.abc import Sequence

from caml_llvm.ir import nodes as ir
from caml_llvm.lower import code
from caml_llvm.lower.blocks import Block
from caml_llvm.lower.kinds import held_as
from caml_llvm.lower.matching import destructure
from caml_llvm.lower.polls import interruptible
from caml_llvm.lower.scope import Known, Scope, rule
from caml_llvm.typer import tree
from compilerkit_core.source import Span


def curried(
    name: str,
    params: Sequence[ir.Var],
    body: ir.Expr,
    result: ir.Type = ir.Type.VALUE,
    inline: bool | None = None,
) -> ir.Lambda:
    if len(params) > ir.MAX_ARITY:
        body, result = curried(name, params[ir.MAX_ARITY :], body, result), ir.Type.VALUE
    return ir.Lambda(name, tuple(params[: ir.MAX_ARITY]), body, result, inline)


def bind_parameter(
    param: tree.Param, value: ir.Expr, scope: Scope, block: Block, span: Span
) -> None:
    """`value` is an atom, and `span` is blamed if it does not match."""
    if param.default is not None:
        absent = code.prim("is_int", value)
        value = ir.If(absent, scope.lower(param.default), ir.Field(value, 0))
    destructure(param.pattern, value, scope, block, span)


def lower_function(
    expr: tree.Expr, scope: Scope, attributes: Sequence[str] = (), first: Sequence[ir.Var] = ()
) -> ir.Lambda:
    """A function of the parameters `first`, and then of those that `expr` takes at once."""
    block = Block()
    params = list(first)
    refines_types = False
    # `fun x -> fun y -> e` takes both at once, unless something happens between them.
    while isinstance(expr, tree.Function) and not block.steps:
        for param in expr.params:
            pattern = param.pattern
            plain = param.default is None and not refines_types
            held = held_as(pattern.type, scope) if plain else ir.Type.VALUE
            if plain and isinstance(pattern, tree.PVar):
                params.append(ir.Var(pattern.ident.name, held))
                scope.names[pattern.ident] = Known(params[-1])
                continue
            params.append(ir.Var("argument", held))
            span = expr.span if param is expr.params[0] else param.span
            bind_parameter(param, params[-1], scope, block, span)
            refines_types |= (
                isinstance(pattern, tree.PConstruct) and pattern.constructor.generalized
            )
        expr = expr.body
    body = block.around(interruptible(scope.lower(expr), scope))
    result = ir.Type.VALUE if refines_types else held_as(expr.type, scope)
    return curried(scope.name, params, body, result, _inline_request(attributes))


def _inline_request(attributes: Sequence[str]) -> bool | None:
    for attribute in attributes:
        name, _, argument = attribute.removeprefix("ocaml.").partition(" ")
        if name == "inline":
            return argument != "never"
    return None


@rule(tree.Function)
def _anonymous(expr: tree.Function, scope: Scope) -> ir.Expr:
    return lower_function(expr, scope.child(scope.name.removesuffix(".(fun)") + ".(fun)"))
