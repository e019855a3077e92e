"""Lists the operations of flat functions, for the passes that look at the whole program."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr, Function, Var
from caml_llvm.optimise.flat import BLOCKS, OPERANDS, split


class Listing(NamedTuple):
    body: Expr
    operations: list[tuple[tuple[Var, ...] | None, Expr]]
    """Each with the variables that take its results: None if the function returns them."""
    called: dict[Function, int]
    """How many direct calls each function gets."""
    named: dict[Function, None]
    """The functions that become values here."""


class Index:
    """A listing is made again only when its function has a new body."""

    def __init__(self) -> None:
        self.listings: dict[Function, Listing] = {}
        self.constants: dict[int, tuple[ir.Data, dict[Function, None]]] = {}

    def __getitem__(self, function: Function) -> Listing:
        listing = self.listings.get(function)
        if listing is None or listing.body is not function.body:
            listing = self.listings[function] = self.list(function.body)
        return listing

    def list(self, body: Expr) -> Listing:
        listing = Listing(body, [], {}, {})
        pending: list[tuple[tuple[Var, ...] | None, Expr]] = [(None, body)]
        for results, block in pending:
            statements, tail = split(block)
            operations = [*statements, (results, tail)]
            listing.operations.extend(operations)
            for bound, op in operations:
                if type(op) is ir.Call:
                    listing.called[op.function] = listing.called.get(op.function, 0) + 1
                elif type(op) is ir.Closure:
                    listing.named[op.function] = None
                elif type(op) in BLOCKS:
                    inner = () if type(op) is ir.For else bound
                    pending += [(inner, branch) for branch in BLOCKS[type(op)](op)]
                for atom in OPERANDS[type(op)](op):
                    if type(atom) is ir.FunctionRef:
                        listing.named[atom.function] = None
                    elif type(atom) is ir.Data:
                        listing.named.update(self.named_in(atom))
        return listing

    def named_in(self, data: ir.Data) -> dict[Function, None]:
        if id(data) not in self.constants:
            named: dict[Function, None] = {}
            pending, seen = [data], {id(data)}
            for block in pending:
                for field in block.fields:
                    if type(field) is ir.FunctionRef:
                        named[field.function] = None
                    elif type(field) is ir.Data and id(field) not in seen:
                        seen.add(id(field))
                        pending.append(field)
            self.constants[id(data)] = data, named
        return self.constants[id(data)][1]

    def prune(
        self, program: ir.Program, prepare: Callable[[Function], object] = lambda function: None
    ) -> ir.Program:
        """Keeps the functions that the program can reach, calling `prepare` on each first."""
        functions = roots(program)
        seen = set(functions)
        for function in functions:
            prepare(function)
            listing = self[function]
            for other in listing.called | listing.named:
                if other not in seen:
                    seen.add(other)
                    functions.append(other)
        program.functions = functions
        return program

    def first_class(self, program: ir.Program) -> set[Function]:
        """The functions that may be called from anywhere, and so keep their signatures."""
        return set(roots(program)).union(*[self[function].named for function in program.functions])


def roots(program: ir.Program) -> list[Function]:
    return list(dict.fromkeys([program.main, program.uncaught, *program.exports]))
