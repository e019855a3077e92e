"""One function's control flow: branches, loops, calls and exceptions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from caml_llvm.backend.callgraph import ANYTHING, Facts, held
from caml_llvm.backend.conventions import (
    CALLING_CONVENTION,
    Convention,
    closure_arguments,
    llvm_type,
    results_of,
)
from caml_llvm.backend.frames import ExactFrame
from caml_llvm.backend.intrinsics import clear_registers
from caml_llvm.backend.operations import UNIT, Operations
from caml_llvm.backend.parts import Effort
from caml_llvm.backend.primitives import RAISES
from caml_llvm.backend.text import ALIAS, OPERAND_CLASSES, STACK_POINTER, Body, Merge, typed
from caml_llvm.ir import layout
from caml_llvm.ir import nodes as ir
from caml_llvm.ir.traverse import CONSTANTS

if TYPE_CHECKING:
    from caml_llvm.backend.module import ModuleWriter

_BOUNDS_ERROR = ir.Data(
    0, (ir.PREDEFINED_EXCEPTIONS["Invalid_argument"], ir.String(b"index out of bounds"))
)
_STACK_OVERFLOW = ir.PREDEFINED_EXCEPTIONS["Stack_overflow"]
_ONE_VALUE = (ir.Type.VALUE,)


class _Handler(NamedTuple):
    """Where exceptions go: to a `Try` of this function, or with no `merge`, out of it."""

    merge: Merge | None
    catchable: int
    landings: dict[tuple[str | None, bool], str]
    """The block for each exception that `leave_if` was given, and whether it can be caught."""


Target = Merge | None
"""Where a result goes; None returns it."""


class FunctionWriter:
    def __init__(self, module: ModuleWriter, function: ir.Function) -> None:
        self.module = module
        self.graph = module.graph
        self.function = function
        self.facts = module.graph.facts[function]
        self.convention = module.conventions[function]
        self.body = Body()
        self.ops = Operations(module, self.body)
        self.operands: dict[ir.Var, str] = {}
        self.labels: dict[ir.Label, Merge] = {}
        self.handler = _Handler(None, self.facts.catchable, {})
        self.cold_lines: list[str] = []
        self.frame = ExactFrame(function, self.body) if self.facts.wipes_frame else None

    def write(self) -> None:
        function, arguments = self.function, self.convention.arguments
        slots = [OPERAND_CLASSES[type_](f"%p{n}") for n, type_ in enumerate(arguments.slots)]
        params = [*function.params, *([function.closure] if function.closure else [])]
        self.bind(params, arguments.receive(self.body, slots))
        self.into(function.body, None)
        self.ops.leave_loop()
        name = self.module.name_of(function)
        head = f"{CALLING_CONVENTION} {self.convention.results.type} {name}({typed(slots)})"
        self.module.code.function(
            name,
            head + " noinline" * (function.inline is False),
            [*filter(None, self.body.lines), *self.cold_lines],
            Effort.FULL if self.ops.has_tight_loop else Effort.LIGHT,
        )

    def bind(self, variables: Sequence[ir.Var], operands: Sequence[str]) -> None:
        for var, operand in zip(variables, operands, strict=True):
            if self.frame and var in self.frame.slots:
                self.frame.write(var, operand)
            elif var.mutable:
                self.operands[var] = self.body.stack_slot(llvm_type(var.type))
                self.body.emit(f"store {typed([operand])}, ptr {self.operands[var]}")
            else:
                self.operands[var] = operand

    # The three ways to use an expression

    def value(self, e: ir.Expr) -> str:
        simple = _SIMPLE.get(type(e))
        if simple is not None and self.body.reachable:
            return simple(self, e)
        return next(iter(self.results(e)), UNIT)

    def results(self, e: ir.Expr) -> Sequence[str]:
        """Gives nothing if `e` never ends."""
        e = self.bindings(e)
        if not self.body.reachable:
            return ()
        if type(e) in _SIMPLE:
            return [self.value(e)]
        if type(e) is ir.Values:
            return self.values(e.items)
        if type(e) is ir.Call or type(e) is ir.Apply:
            return self.call(e, is_tail=False)
        done = self.body.merge()
        self.into(e, done)
        return self.body.arrive(done)

    def into(self, e: ir.Expr, target: Target) -> None:
        known = len(self.ops.available)
        e = self.bindings(e)
        if self.body.reachable:
            if type(e) in _CONTROL:
                _CONTROL[type(e)](self, e, target)
            elif target is None and (type(e) is ir.Call or type(e) is ir.Apply):
                self.deliver(self.call(e, is_tail=True), None)
            else:
                self.deliver(self.results(e), target)
        self.ops.forget_after(known)

    def deliver(self, operands: Sequence[str], target: Target) -> None:
        if target is not None:
            self.body.jump(target, operands)
        elif self.body.reachable:
            self.convention.results.give(self.body, operands)

    def values(self, expressions: Sequence[ir.Expr]) -> list[str]:
        return [self.value(e) for e in reversed(expressions)][::-1]

    def bindings(self, e: ir.Expr) -> ir.Expr:
        """Emits the bindings at the head of `e`, and gives what follows them."""
        while self.body.reachable:
            if type(e) is ir.Let:
                self.bind([e.var], [self.value(e.value)])
            elif type(e) is ir.Seq:
                self.effect(e.first)
            elif type(e) is ir.LetValues:
                operands = self.results(e.value)
                if self.body.reachable:
                    self.bind(e.vars, operands)
            else:
                break
            e = e.body
        return e

    def effect(self, e: ir.Expr) -> None:
        e = self.bindings(e)
        if type(e) not in _CONTROL:
            self.results(e)
            return
        # The branches may give results of different shapes, and none is wanted.
        done = self.body.merge()
        self.into(e, done)
        done.incoming = [(block, ()) for block, _ in done.incoming]
        self.body.arrive(done)

    # Expressions with one result and no branches

    def variable(self, e: ir.Var) -> str:
        if self.frame and e in self.frame.slots:
            return self.frame.read(e)
        if not e.mutable:
            return self.operands[e]
        type_ = llvm_type(e.type)
        return OPERAND_CLASSES[type_](self.body.let(f"load {type_}, ptr {self.operands[e]}"))

    def constant(self, e: ir.Constant) -> str:
        return self.module.statics.operand(e)

    def assign(self, e: ir.Assign) -> str:
        value = self.value(e.value)
        if self.frame and e.var in self.frame.slots:
            self.frame.write(e.var, value)
        else:
            self.body.emit(f"store {typed([value])}, ptr {self.operands[e.var]}")
        return UNIT

    def get_global(self, e: ir.GetGlobal) -> str:
        type_, name = llvm_type(e.target.type), self.module.name_of(e.target)
        return OPERAND_CLASSES[type_](self.body.let(f"load {type_}, ptr {name}{ALIAS['global']}"))

    def set_global(self, e: ir.SetGlobal) -> str:
        value, name = self.value(e.value), self.module.name_of(e.target)
        self.body.emit(f"store {typed([value])}, ptr {name}{ALIAS['global']}")
        return UNIT

    def primitive(self, e: ir.Prim) -> str:
        args = self.values(e.args)
        if e.name == "check_bound":
            if self.ops.is_new(e.name, *args):
                self.raise_if(self.ops.out_of_bounds(*args), _BOUNDS_ERROR)
            return UNIT
        if self.frame and e.name.startswith("wipe_"):
            self.frame.wipe()
        result = self.ops.primitive(e.name, args)
        if e.name in RAISES:
            self.check_mark(result, self.graph.predefined(*RAISES[e.name]))
        return result

    def c_call(self, e: ir.CCall) -> str:
        return self.ops.c_call(e.function, self.values(e.args))

    def alloc(self, e: ir.Alloc) -> str:
        allocate = self.ops.allocate_by_call if id(e) in self.graph.in_bulk else self.ops.allocate
        return allocate(e.tag, self.values(e.fields))

    def closure(self, e: ir.Closure) -> str:
        fields = [self.module.code_of(e.function), *self.values(e.captured)]
        return self.ops.allocate(layout.CLOSURE_TAG, fields, len(e.function.params))

    def field(self, e: ir.Field) -> str:
        return self.ops.field(self.value(e.block), e.index, e.type)

    def set_field(self, e: ir.SetField) -> str:
        block, value = self.values([e.block, e.value])
        self.ops.set_field(block, e.index, value, e.type)
        return UNIT

    def for_loop(self, e: ir.For) -> str:
        body, ops = self.body, self.ops
        start, stop = ops.plain(self.value(e.start)), ops.plain(self.value(e.stop))
        if not body.reachable:
            return UNIT
        first, done = body.fresh("b"), body.merge()
        done.incoming.append((body.block, ()))
        is_empty = body.let(f"icmp {'sgt' if e.upward else 'slt'} i64 {start}, {stop}")
        body.branch(is_empty, done.label, first)
        body.start(first)

        def iterate(head: Merge, counter: Sequence[str]) -> None:
            self.bind([e.var], [ops.tagged(counter[0])])
            self.effect(e.body)
            if body.reachable:
                following = body.let(f"add nsw i64 {counter[0]}, {1 if e.upward else -1}")
                more = body.let(f"icmp {'slt' if e.upward else 'sgt'} i64 {counter[0]}, {stop}")
                head.incoming.append((body.block, [following]))
                done.incoming.append((body.block, ()))
                body.branch(more, head.label, done.label)

        self.repeat([start], iterate)
        body.arrive(done)
        return UNIT

    def repeat(self, first: Sequence[str], iterate: Callable[[Merge, Sequence[str]], None]) -> None:
        """A loop whose variables start as `first`; `iterate` jumps back to its merge."""
        body = self.body
        self.ops.enter_loop()
        if self.frame:
            self.frame.wipe()
            self.frame.enter_loop()
        known = len(self.ops.available)
        head = body.merge("loop")
        body.jump(head, first)
        body.start(head.label)
        at = len(body.lines) - 1
        names = [type(operand)(body.fresh("%v")) for operand in first]
        iterate(head, names)
        body.lines[at] += "".join(["\n" + head.phi(name, n) for n, name in enumerate(names)])
        self.ops.forget_after(known)
        self.ops.leave_loop()
        if self.frame:
            self.frame.leave_loop()

    # Control

    def if_(self, e: ir.If, target: Target) -> None:
        body = self.body
        condition = self.ops.bit(self.value(e.test))
        if body.reachable:
            labels = body.fresh("b"), body.fresh("b")
            body.branch(condition, *labels)
            for label, branch in zip(labels, (e.then, e.otherwise), strict=True):
                body.start(label)
                self.into(branch, target)

    def switch(self, e: ir.Switch, target: Target) -> None:
        body = self.body
        scrutinee = self.value(e.scrutinee)
        if not body.reachable:
            return
        keys = [key for case_keys, _ in e.cases for key in case_keys]
        # Only a dense switch, which becomes a table, gains from untagging first.
        is_plain = len(keys) > 3 or scrutinee in self.ops.plain_forms
        arms = [
            (body.fresh("b"), *case) for case in (*e.cases, ((), e.default or ir.Unreachable()))
        ]
        table = [
            f"i64 {key if is_plain else 2 * key + 1}, label %{label}"
            for label, case_keys, _ in arms
            for key in case_keys
        ]
        tested = self.ops.plain(scrutinee) if is_plain else scrutinee
        body.end(f"switch i64 {tested}, label %{arms[-1][0]} [{' '.join(table)}]")
        for label, _, branch in arms:
            body.start(label)
            self.into(branch, target)

    def join(self, e: ir.Join, target: Target) -> None:
        merge = self.labels[e.label] = self.body.merge()
        self.into(e.body, target)
        if merge.incoming:
            self.bind(e.params, self.body.arrive(merge))
            self.into(e.handler, target)

    def loop(self, e: ir.Loop, target: Target) -> None:
        def iterate(head: Merge, operands: Sequence[str]) -> None:
            self.labels[e.label] = head
            self.bind(e.params, operands)
            self.into(e.body, target)

        first = self.values(e.args)
        if self.body.reachable:
            self.repeat(first, iterate)

    def jump(self, e: ir.Jump, target: Target) -> None:
        self.body.jump(self.labels[e.label], self.values(e.args))

    def try_(self, e: ir.Try, target: Target) -> None:
        outer, merge, done = self.handler, self.body.merge("catch"), target or self.body.merge()
        self.handler = _Handler(merge, outer.catchable | self.graph.caught_by(e), {})
        self.into(e.body, done)
        self.handler = outer
        if target is None:
            self.deliver(self.body.arrive(done), None)
        if merge.incoming:
            self.bind([e.var], self.body.arrive(merge))
            self.into(e.handler, target)

    def raise_(self, e: ir.Raise, target: Target) -> None:
        self.throw(self.value(e.exception), self.graph.raised_by(e.exception))

    def unreachable(self, e: ir.Unreachable, target: Target) -> None:
        self.body.end("unreachable")

    # Exceptions

    def throw(self, exception: str | None, raised: int) -> None:
        """Raises an operand, or with None, passes on what a callee has raised."""
        body, handler = self.body, self.handler
        if not body.reachable:
            return
        pending = f"ptr {self.module.runtime['state.exception'].name}{ALIAS['state']}"
        if raised & handler.catchable and handler.merge is None:
            if exception is not None:
                body.emit(f"store i64 {exception}, {pending}")
            self.convention.results.give_mark(body)
            return
        exception = exception or body.let(f"load i64, {pending}")
        if raised & handler.catchable and handler.merge is not None:
            body.jump(handler.merge, [exception])
        else:
            body.emit(f"call void @caml.fatal(i64 {exception})")
            body.end("unreachable")

    def leave_if(self, condition: str, exception: str | None, raised: int) -> None:
        body, landings = self.body, self.handler.landings
        if not body.reachable:
            return
        key = exception, bool(raised & self.handler.catchable)
        if key not in landings:
            lines, block = body.lines, body.block
            body.lines = self.cold_lines
            body.start(landings.setdefault(key, body.fresh("raise")))
            self.throw(exception, raised)
            body.lines, body.block, body.reachable = lines, block, True
        body.leave_if(condition, landings[key])

    def raise_if(self, condition: str, exception: ir.Constant) -> None:
        self.leave_if(condition, self.constant(exception), self.graph.raised_by(exception))

    def check_mark(self, result: str, raised: int = ANYTHING) -> None:
        self.leave_if(self.body.let(f"icmp eq i64 {result}, 0"), None, raised)

    # Calls

    def call(self, e: ir.Call | ir.Apply, *, is_tail: bool) -> Sequence[str]:
        """Gives the results, unless it returned them itself."""
        body = self.body
        args = self.values(e.args)
        if isinstance(e, ir.Call):
            if e.closure is not None:
                args.append(self.value(e.closure))
            callee, types = self.graph.facts[e.function], e.function.results
            code, convention = self.module.name_of(e.function), self.module.conventions[e.function]
        else:
            args.append(self.value(e.callee))
            callee, types = self.graph.unknown, _ONE_VALUE
            code = self.code_for(args[-1], len(e.args))
            convention = Convention(
                closure_arguments(len(e.args)), results_of(types, callee.may_raise)
            )
        if not body.reachable:
            return ()

        is_tail = is_tail and held(types) == held(self.function.results)
        if not is_tail:
            self.check_stack(callee)
            if self.frame:
                self.frame.wipe()
        self.ops.may_collect()
        results, own = convention.results, self.convention.results
        sent = typed(convention.arguments.send(body, args))
        if self.graph.has_streams and isinstance(e, ir.Call):
            # One stale pointer to a stream's head would keep all that is ever forced from it.
            clear_registers(body, convention.arguments.words_in_use)
        call = f"call {CALLING_CONVENTION} {results.type} {code}({sent})"
        if (
            is_tail
            and results.passing == own.passing
            and (self.facts.may_raise or not callee.may_raise)
        ):
            marker = "musttail" if callee.tail_cycle == self.facts.tail_cycle else "tail"
            body.end(f"ret {results.type} {body.let(f'{marker} {call}')}")
            return ()

        # Without `notail`, LLVM would turn `1 + f x` into a loop that never overflows the stack.
        slots = results.unpack(body, body.let(f"notail {call}"))
        if callee.may_raise:
            self.check_mark(slots[0])
        return results.passing.receive(body, slots)[-len(types) :]

    def code_for(self, closure: str, count: int) -> str:
        body, ops = self.body, self.ops
        arity = ops.plain(ops.primitive("closure_arity", [closure]))
        own, other = ops.field(closure, 0, ir.Type.VALUE), self.graph.appliers[count]
        fits = body.let(f"icmp eq i64 {arity}, {count}")
        return body.pointer(
            body.let(f"select i1 {fits}, i64 {own}, i64 {self.module.code_of(other)}")
        )

    def check_stack(self, callee: Facts) -> None:
        if callee.cycle == self.facts.cycle and self.ops.is_new("stack check"):
            if self.module.program.exports:
                self.primitive(ir.Prim("poll", ()))
                return
            body = self.body
            limit = body.let(
                f"load i64, ptr {self.module.runtime['state.stack_limit'].name}{ALIAS['state']}"
            )
            self.raise_if(
                body.let(f"icmp ult i64 {body.let(STACK_POINTER)}, {limit}"), _STACK_OVERFLOW
            )


_SIMPLE: dict[type, Callable[[FunctionWriter, Any], str]] = {
    **dict.fromkeys(CONSTANTS, FunctionWriter.constant),
    ir.Var: FunctionWriter.variable,
    ir.Assign: FunctionWriter.assign,
    ir.GetGlobal: FunctionWriter.get_global,
    ir.SetGlobal: FunctionWriter.set_global,
    ir.Prim: FunctionWriter.primitive,
    ir.CCall: FunctionWriter.c_call,
    ir.Alloc: FunctionWriter.alloc,
    ir.Closure: FunctionWriter.closure,
    ir.Field: FunctionWriter.field,
    ir.SetField: FunctionWriter.set_field,
    ir.For: FunctionWriter.for_loop,
}

_CONTROL: dict[type, Callable[[FunctionWriter, Any, Target], None]] = {
    ir.If: FunctionWriter.if_,
    ir.Switch: FunctionWriter.switch,
    ir.Join: FunctionWriter.join,
    ir.Loop: FunctionWriter.loop,
    ir.Jump: FunctionWriter.jump,
    ir.Try: FunctionWriter.try_,
    ir.Raise: FunctionWriter.raise_,
    ir.Unreachable: FunctionWriter.unreachable,
}
