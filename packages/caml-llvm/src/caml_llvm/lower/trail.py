"""Backtraces: the user's calls are noted on a trail, in a program that can read it.

As under ocamlopt without `-g`, only what the library or a division raises records a backtrace.
Lowering marks each call with its place. Tail calls leave no frame, and show only once a function
is whole, so a last walk drops their marks and turns the others into code.
"""

from __future__ import annotations

from collections.abc import Callable

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr
from caml_llvm.ir.traverse import map_parts
from caml_llvm.lower import code
from caml_llvm.lower.blocks import Block
from caml_llvm.lower.locations import location_record
from caml_llvm.lower.scope import Context, Scope, Use
from compilerkit_core.source import NO_SPAN, Span

_MARK = "call_site"
_UNIT = "CamlinternalTrail."


def is_traced(scope: Scope) -> bool:
    return scope.context.checked.uses.backtraces and not scope.in_library


def is_kept(scope: Scope) -> Expr:
    return ir.TRUE if scope.context.checked.uses.backtraces else ir.FALSE


def _site(span: Span, scope: Scope, *, is_raise: bool) -> ir.Data:
    scope.context.call_sites += 1
    number, name = ir.Int(scope.context.call_sites), code.text(scope.name)
    return ir.Data(0, (number, name, ir.Int(int(is_raise)), location_record(span)))


def marked(call: Expr, span: Span, scope: Scope) -> Expr:
    if not is_traced(scope) or span is NO_SPAN:
        return call
    return ir.Seq(code.prim(_MARK, _site(span, scope, is_raise=False)), call)


def unmarked(call: Expr) -> Expr:
    match call:
        case ir.Seq(ir.Prim(name), inner) if name == _MARK:
            return inner
    return call


def raised(exception: Expr, scope: Scope) -> Expr:
    if not scope.context.checked.uses.backtraces or not scope.in_library:
        return ir.Raise(exception)
    return ir.Raise(scope.context.call_library(_UNIT + "raising", exception))


def raised_by_primitive(exception: Expr, use: Use) -> Expr:
    if not is_traced(use.scope) or use.span is NO_SPAN:
        return raised(exception, use.scope)
    site = _site(use.span, use.scope, is_raise=True)
    return ir.Raise(use.scope.context.call_library(_UNIT + "raising_at", site, exception))


def raised_with(exception: Expr, backtrace: Expr, scope: Scope) -> Expr:
    if not scope.context.checked.uses.backtraces:
        return ir.Seq(backtrace, ir.Raise(exception))
    return ir.Raise(scope.context.call_library(_UNIT + "restore", backtrace, exception))


def handling(attempt: ir.Try, scope: Scope) -> Expr:
    if not is_traced(scope):
        return attempt
    return _handling(attempt, lambda name, *args: scope.context.call_library(_UNIT + name, *args))


def _handling(attempt: ir.Try, library: Callable[..., Expr]) -> Expr:
    """The handler first records the backtrace, and cuts the trail back to where it was."""
    block = Block()
    trail = block.let("trail", library("current", ir.UNIT))
    depth = block.let("depth", library("depth", trail))
    handler = ir.Seq(library("caught", trail, depth, attempt.var), attempt.handler)
    return block.around(ir.Try(attempt.body, attempt.var, handler))


class Trail:
    """Made before the program is assembled, so that what it calls becomes a part of that."""

    def __init__(self, context: Context, after_call: Callable[[Expr], Expr] | None) -> None:
        self.after_call = after_call
        self.functions = {
            name: context.library_value(_UNIT + name).get(Use(None, context.root))
            for name in ("current", "depth", "push", "cut", "caught")
        }

    def insert(self, program: ir.Program) -> None:
        for function in program.functions:
            function.body = self._tail(function.body)
        # A host may handle an exception, and call again.
        for function in program.exports:
            exception = ir.Var("exception")
            attempt = ir.Try(function.body, exception, ir.Raise(exception))
            function.body = _handling(attempt, self._library)

    def _library(self, name: str, *args: Expr) -> Expr:
        return ir.Apply(self.functions[name], args)

    def _tail(self, e: Expr) -> Expr:
        match e:
            case ir.Seq(ir.Prim(name), call) if name == _MARK:
                return self._tail(call)
            case ir.Seq(first, body):
                return ir.Seq(self._inner(first), self._tail(body))
            case ir.Let(var, value, body):
                return ir.Let(var, self._inner(value), self._tail(body))
            case ir.If(test, then, otherwise):
                return ir.If(self._inner(test), self._tail(then), self._tail(otherwise))
            case ir.Switch(scrutinee):
                return map_parts(e, lambda x: self._inner(x) if x is scrutinee else self._tail(x))
            case ir.Try(body, var, handler, catches):
                return ir.Try(self._inner(body), var, self._tail(handler), catches)
            case ir.Join() | ir.LetRec():
                return map_parts(e, self._tail)
        return self._inner(e)

    def _inner(self, e: Expr) -> Expr:
        match e:
            case ir.Seq(ir.Prim(name, (site,)), call) if name == _MARK:
                return self._noted(call, site)
            case ir.Lambda():
                return map_parts(e, self._tail)
        return map_parts(e, self._inner)

    def _noted(self, call: Expr, site: Expr) -> Expr:
        block, library = Block(), self._library
        trail = block.let("trail", library("current", ir.UNIT))
        depth = block.let("depth", library("depth", trail))
        block.run(library("push", trail, site))
        call = self._inner(call)
        result = block.let("result", self.after_call(call) if self.after_call else call)
        block.run(library("cut", trail, depth))
        return block.around(result)
