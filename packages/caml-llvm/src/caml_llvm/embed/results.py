"""An entry point gives a fresh copy of the outer blocks of its result.

The optimiser keeps a tuple, an option, a record or a `ref` in registers only if
nothing needs it whole. Python copies the value anyway; so with this, exporting a
function does not slow down its callers in OCaml.
"""

from __future__ import annotations

from collections.abc import Sequence

from caml_llvm.embed import schema
from caml_llvm.ir import nodes as ir
from caml_llvm.ir.layout import FLOAT_ARRAY_TAG

_DEPTH = 2
_MOST_FIELDS = 8


def rebuilt(
    value: ir.Expr,
    term: schema.Term,
    declarations: Sequence[schema.Declaration],
    *,
    is_global: bool,
) -> ir.Expr:
    """A mutable result may be one of the arguments, so only a global's mutable record is copied."""

    def copy(value: ir.Expr, term: schema.Term, depth: int) -> ir.Expr:
        whole = ir.Var("whole")
        cases = _cases(term, declarations) if depth else ()
        blocks = [case for case in cases if case.fields]
        if not blocks or not all([is_worth_copying(case, depth) for case in cases]):
            return value
        arms = [((case.tag,), block(whole, case, depth)) for case in blocks]
        body = arms[0][1] if len(arms) == 1 else ir.Switch(ir.Prim("tag", (whole,)), tuple(arms))
        constants = [((case.tag,), ir.Int(case.tag)) for case in cases if not case.fields]
        if constants:
            constant = (
                constants[0][1] if len(constants) == 1 else ir.Switch(whole, tuple(constants))
            )
            body = ir.If(ir.Prim("is_int", (whole,)), constant, body)
        return ir.Let(whole, value, body)

    def is_worth_copying(case: schema.Case, depth: int) -> bool:
        if any([field.mutable for field in case.fields]):
            is_plain = all([isinstance(field.type, schema.Basic) for field in case.fields])
            if not (is_global and depth == _DEPTH and (is_plain or len(case.fields) == 1)):
                return False
        return case.layout == "plain" and len(case.fields) <= _MOST_FIELDS

    def block(whole: ir.Var, case: schema.Case, depth: int) -> ir.Expr:
        held = ir.Type.FLOAT if case.tag == FLOAT_ARRAY_TAG else ir.Type.VALUE
        fields = [
            copy(ir.Field(whole, index, held, field.mutable), field.type, depth - 1)
            for index, field in enumerate(case.fields)
        ]
        return ir.Alloc(case.tag, tuple(fields))

    return copy(value, term, _DEPTH)


def _cases(term: schema.Term, declarations: Sequence[schema.Declaration]) -> Sequence[schema.Case]:
    if isinstance(term, schema.Container) and term.kind in ("tuple", "option"):
        full = schema.Case("", tuple([schema.Field("", arg) for arg in term.args]))
        return [full] if term.kind == "tuple" else [schema.Case("", ()), full]
    if not isinstance(term, schema.Named) or len(declarations[term.index].cases) > 2:
        return ()
    return [
        case._replace(
            fields=tuple(
                [f._replace(type=schema.instantiate(f.type, term.args)) for f in case.fields]
            )
        )
        for case in declarations[term.index].cases
    ]
