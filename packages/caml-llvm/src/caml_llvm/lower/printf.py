"""Expand calls of `Printf` whose format is known.

    Printf.printf "%d!" x      (* put_int stdout x; put_char stdout '!' *)

As in OCaml, nothing is printed until the last argument has come.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from caml_llvm.formats.plan import Argument, Operand, Plan, Step, plan_format
from caml_llvm.ir import nodes as ir
from caml_llvm.lower import code
from caml_llvm.lower.functions import curried
from caml_llvm.lower.scope import Context, Use

UNIT_NAME = "Stdlib.Printf"

_CHANNEL = "CamlinternalOutput.put_"
_BUFFER = "CamlinternalBuffer.add_"
_ROOM_FOR_A_VALUE = 20


class _Printer(NamedTuple):
    writers: str | None
    """How the names of the functions that write to its sink begin. None makes a string."""
    before_format: tuple[str, ...] = ()
    fixed_sink: str | None = None


_PRINTERS = {
    "printf": _Printer(_CHANNEL, fixed_sink="CamlinternalOutput.stdout"),
    "eprintf": _Printer(_CHANNEL, fixed_sink="CamlinternalOutput.stderr"),
    "fprintf": _Printer(_CHANNEL, ("sink",)),
    "kfprintf": _Printer(_CHANNEL, ("finish", "sink")),
    "bprintf": _Printer(_BUFFER, ("sink",)),
    "kbprintf": _Printer(_BUFFER, ("finish", "sink")),
    "sprintf": _Printer(None),
    "ksprintf": _Printer(None, ("finish",)),
}


def format_value(text: bytes) -> ir.Data:
    """The shape is only for typing, so its field holds nothing."""
    return ir.Data(0, (ir.UNIT, ir.String(text)))


def expand_printf(name: str, args: Sequence[ir.Expr], context: Context) -> ir.Expr | None:
    """None if the call must go to the library after all."""
    printer = _PRINTERS.get(name)
    if printer is None:
        return None
    position = len(printer.before_format)
    match args[position : position + 1]:
        case [ir.Data(_, (_, ir.String(text)))] if plan := plan_format(text):
            pass
        case _:
            return None

    def expand(*atoms: ir.Expr) -> ir.Expr:
        roles = dict(zip(printer.before_format, atoms, strict=False))
        given = atoms[position + 1 :]
        missing = [ir.Var("argument") for _ in range(len(given), plan.arity)]
        body = _Expansion(context, [*given, *missing]).whole(plan, printer, roles)
        if missing:
            return curried("Printf." + name, missing, body)
        return code.apply(body, given[plan.arity :])

    return code.with_atoms(args, expand)


class _Expansion(NamedTuple):
    context: Context
    arguments: list[ir.Expr]

    def whole(self, plan: Plan, printer: _Printer, roles: dict[str, ir.Expr]) -> ir.Expr:
        def finished(result: ir.Expr) -> ir.Expr:
            return code.apply(roles["finish"], [result]) if "finish" in roles else result

        if printer.writers is None:
            return finished(self._string(plan))
        if printer.fixed_sink:
            sink = self.context.library_value(printer.fixed_sink).get(Use(None, self.context.root))
        else:
            sink = roles["sink"]
        steps = [self._write(step, printer.writers, sink) for step in plan.steps]
        return _in_order(steps, finished(sink) if "finish" in roles else ir.UNIT)

    def _string(self, plan: Plan) -> ir.Expr:
        call = self.context.call_library
        match plan.steps:
            case [Step("string", (only,))]:
                return self._value(only)
            case [Step("int", (only,))]:
                return call("CamlinternalInteger.to_string", self._value(only))
        buffer = ir.Var("buffer")
        room = _ROOM_FOR_A_VALUE * plan.arity
        steps: list[ir.Expr] = []
        for step in plan.steps:
            room += sum([len(operand) for operand in step.operands if isinstance(operand, bytes)])
            if step.action == "call":
                steps.append(call(_BUFFER + "string", buffer, self._write(step, _BUFFER, ir.UNIT)))
            else:
                steps.append(self._write(step, _BUFFER, buffer))
        body = _in_order(steps, call("CamlinternalBuffer.contents", buffer))
        return ir.Let(buffer, call("CamlinternalBuffer.create", ir.Int(room)), body)

    def _write(self, step: Step, writers: str, sink: ir.Expr) -> ir.Expr:
        call = self.context.call_library
        operands = [self._value(operand) for operand in step.operands]
        match step:
            case Step("call"):
                return code.apply(operands[0], [sink, *operands[1:]])
            case Step("flush"):
                return call("CamlinternalOutput.flush", sink) if writers == _CHANNEL else ir.UNIT
            case Step("string", (bytes(text),)) if len(text) == 1:
                return call(writers + "char", sink, ir.Int(text[0]))
        return call(writers + step.action, sink, *operands)

    def _value(self, operand: Operand) -> ir.Expr:
        if isinstance(operand, int):
            return ir.Int(operand)
        if isinstance(operand, bytes):
            return ir.String(operand)
        if isinstance(operand, Argument):
            return self.arguments[operand.position]
        operands = [self._value(inner) for inner in operand.operands]
        return self.context.call_library(operand.function, *operands)


def _in_order(steps: Sequence[ir.Expr], result: ir.Expr) -> ir.Expr:
    for step in reversed(steps):
        result = ir.Seq(step, result)
    return result
