"""How each function takes its arguments and gives its results.

LLVM guarantees a tail call (`musttail`) between functions of one prototype, so
all the functions in a cycle of tail calls are padded to the same one, which
costs nothing in machine code. What doesn't fit in registers goes through a
scratch area, never the stack. Other tail calls can only add a bounded number of
frames, and are left to LLVM.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from caml_llvm.backend.callgraph import CallGraph, held
from caml_llvm.backend.text import ALIAS, OPERAND_CLASSES, Body, Double, type_name, typed
from caml_llvm.ir import nodes as ir

CALLING_CONVENTION = "ccc"
_ARGUMENT_REGISTERS = {"i64": 6, "double": 8}
_RESULT_REGISTERS = {"i64": 3, "double": 2}
CLOSURE_PROTOTYPE = ("i64",) * _ARGUMENT_REGISTERS["i64"]
"""The closure comes last, so that a function that ignores it is its own closure code."""

SCRATCH = "@caml.scratch"


def llvm_type(type_: ir.Type) -> str:
    return "double" if type_ is ir.Type.FLOAT else "i64"


class Passing(NamedTuple):
    """Operands of some `types`, put in `places` among `slots`. Place `~n` is word n of scratch."""

    types: tuple[str, ...]
    slots: tuple[str, ...]
    places: tuple[int, ...]

    @property
    def words_in_use(self) -> list[bool]:
        return [n in self.places for n, slot in enumerate(self.slots) if slot == "i64"]

    def send(self, body: Body, operands: Sequence[str]) -> list[str]:
        sent = [OPERAND_CLASSES[slot]("poison") for slot in self.slots]
        for operand, place in zip(operands, self.places, strict=True):
            if place < 0:
                body.emit(f"store {typed([operand])}, ptr {_scratch(~place)}{ALIAS['state']}")
            else:
                sent[place] = _cast(body, operand, self.slots[place])
        return sent

    def receive(self, body: Body, slots: Sequence[str]) -> list[str]:
        return [
            _cast(body, slots[place], type_)
            if place >= 0
            else OPERAND_CLASSES[type_](
                body.let(f"load {type_}, ptr {_scratch(~place)}{ALIAS['state']}")
            )
            for type_, place in zip(self.types, self.places, strict=True)
        ]


def _scratch(index: int) -> str:
    return f"getelementptr (i64, ptr {SCRATCH}, i64 {index})"


def _cast(body: Body, operand: str, type_: str) -> str:
    if type_name(operand) == type_:
        return operand
    return OPERAND_CLASSES[type_](body.let(f"bitcast {typed([operand])} to {type_}"))


def _fit(types: Sequence[str], slots: tuple[str, ...]) -> Passing:
    free = list(range(len(slots)))
    places, spilled = [], 0
    for type_ in types:
        choices = [n for n in free if slots[n] == type_]
        if not choices and "double" not in slots:
            choices = free[:1]
        if choices:
            free.remove(choices[0])
        else:
            spilled += 1
        places.append(choices[0] if choices else -spilled)
    return Passing(tuple(types), slots, tuple(places))


def _registers_for(needs: Sequence[Sequence[str]], registers: dict[str, int]) -> tuple[str, ...]:
    slots: list[str] = []
    for type_, most in registers.items():
        slots += [type_] * min(most, max([need.count(type_) for need in needs]))
    return tuple(slots)


def closure_arguments(count: int, *, with_closure: bool = True) -> Passing:
    last = len(CLOSURE_PROTOTYPE) - 1
    places = [n if n < last else ~(n - last) for n in range(count)] + [last] * with_closure
    return Passing(("i64",) * len(places), CLOSURE_PROTOTYPE, tuple(places))


class Results(NamedTuple):
    """A function that raises gives 0 in slot `mark`: a value's slot, or else one of its own."""

    passing: Passing
    mark: int | None

    @property
    def type(self) -> str:
        slots = self.passing.slots
        return slots[0] if len(slots) == 1 else "{" + ", ".join(slots) + "}"

    def give(self, body: Body, operands: Sequence[str]) -> None:
        own_mark = ["1"] * (len(self.passing.types) - len(operands))
        self._return(body, self.passing.send(body, [*own_mark, *operands]))

    def give_mark(self, body: Body) -> None:
        slots = enumerate(self.passing.slots)
        self._return(
            body, [OPERAND_CLASSES[s]("0" if n == self.mark else "poison") for n, s in slots]
        )

    def _return(self, body: Body, slots: list[str]) -> None:
        result = slots[0]
        if len(slots) > 1:
            result = "poison"
            for index, slot in enumerate(slots):
                result = body.let(f"insertvalue {self.type} {result}, {typed([slot])}, {index}")
        body.end(f"ret {self.type} {result}")

    def unpack(self, body: Body, result: str) -> list[str]:
        slots = self.passing.slots
        if len(slots) == 1:
            return [Double(result) if slots[0] == "double" else result]
        return [
            OPERAND_CLASSES[slot](body.let(f"extractvalue {self.type} {result}, {index}"))
            for index, slot in enumerate(slots)
        ]


def results_of(types: tuple[ir.Type, ...], may_raise: bool) -> Results:
    names = [llvm_type(type_) for type_ in types]
    first_word = next((type_ for type_ in held(types) if type_ is not ir.Type.FLOAT), None)
    if may_raise and first_word is not ir.Type.VALUE:
        names.insert(0, "i64")
    slots = _registers_for([names], _RESULT_REGISTERS)
    return Results(_fit(names, slots), 0 if may_raise else None)


class Convention(NamedTuple):
    arguments: Passing
    """The parameters, then the closure if the function takes one."""
    results: Results


def choose_conventions(graph: CallGraph) -> dict[ir.Function, Convention]:
    needs = {
        function: [llvm_type(p.type) for p in function.params] + ["i64"] * bool(function.closure)
        for function in graph.facts
    }
    cycles: dict[int, list[ir.Function]] = {}
    for function, facts in graph.facts.items():
        cycles.setdefault(facts.tail_cycle, []).append(function)

    conventions = {}
    for number, members in cycles.items():
        if number == graph.unknown.tail_cycle or any(
            [graph.facts[f].is_closure_code for f in members]
        ):
            slots = CLOSURE_PROTOTYPE
        elif len(members) > 1:
            slots = _registers_for([needs[function] for function in members], _ARGUMENT_REGISTERS)
        else:
            slots = tuple(needs[members[0]])
        for function in members:
            facts = graph.facts[function]
            if facts.is_closure_code:
                arguments = closure_arguments(
                    len(function.params), with_closure=bool(function.closure)
                )
            else:
                arguments = _fit(needs[function], slots)
            conventions[function] = Convention(
                arguments, results_of(function.results, facts.may_raise)
            )
    return conventions
