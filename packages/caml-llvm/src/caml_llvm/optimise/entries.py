"""Gives direct calls an entry of their own, whose signature `unbox` is free to change.

A function that is both called and used as a value becomes a stub around a new
function, which the calls reach directly. Its closure is an ordinary last parameter there.
"""

from __future__ import annotations

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr, Function
from caml_llvm.ir.traverse import map_parts
from caml_llvm.optimise.flat import fresh
from caml_llvm.optimise.index import Index


def separate_entries(program: ir.Program, index: Index) -> ir.Program:
    first_class = index.first_class(program)
    called = {callee: None for caller in program.functions for callee in index[caller].called}
    direct = {
        function: Function(function.name, (), ir.UNIT, function.results, inline=function.inline)
        for function in called
        if function.closure or function in first_class
    }

    def redirect(expr: Expr) -> Expr:
        if type(expr) is ir.Call and expr.function in direct:
            args = (*expr.args, expr.closure) if expr.closure else expr.args
            return ir.Call(direct[expr.function], args)
        return map_parts(expr, redirect)

    for function in program.functions:
        if not direct.keys().isdisjoint(index[function].called):
            function.body = redirect(function.body)
    for stub, entry in direct.items():
        entry.params = (*stub.params, stub.closure) if stub.closure else stub.params
        entry.body = stub.body
        stub.params = tuple([fresh(param) for param in stub.params])
        stub.closure = stub.closure and fresh(stub.closure)
        stub.body = redirect(ir.Call(stub, stub.params, stub.closure))
    return index.prune(program)
