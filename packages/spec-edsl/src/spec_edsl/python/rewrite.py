"""Puts generated code in place of the tree's nodes, and keeps all other bytecode.

The result list takes a new slot at the bottom of the stack. A block's list takes
the slot of the `__exit__` that Python would keep there, so every way out of the
block, including an exception, closes it with no further code.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from types import CodeType

from bytecode.instr import UNSET, Instr, Label

from spec_edsl import runtime, versions
from spec_edsl.assemble import NOWHERE, Assembly, Catch
from spec_edsl.check import check_unpacked
from spec_edsl.generate import HEADING_SLOTS, POP, RETURN, Generator, opening_slots, pushed
from spec_edsl.keys import Keys
from spec_edsl.python.calls import CallSite, Name, Use
from spec_edsl.python.flow import Flow, Handler
from spec_edsl.python.guard import guard, is_same, start_again
from spec_edsl.python.names import Meaning
from spec_edsl.tree import Call, Operation, Spec, Statement, operations
from spec_edsl.versions import Op

# The most that generated code puts on the stack above the code that it replaces.
_EXTRA_STACK = 10
_CALLEE_SLOTS = 2


Explain = Callable[[NameError], NameError]


def rewrite(
    spec: Spec, flow: Flow, keys: Keys, meanings: dict[Name, Meaning], explain: Explain
) -> CodeType:
    """The code tests `meanings` first, and passes a `NameError` that ends it through `explain`."""
    return _Rewriter(spec, flow, keys).assemble(meanings, explain)


class _Rewriter:
    def __init__(self, spec: Spec, flow: Flow, keys: Keys) -> None:
        self.flow = flow
        self.generator = Generator(keys)
        self.replaced: dict[int, Sequence[Op | Instr]] = {}
        self.splices: dict[int, Call] = {}
        self.growth: dict[int, int] = {}
        """How many more slots than before the values of a step take."""
        self.bypassed: dict[int, Handler | None] = {}
        """For each block's handler, which is no longer needed, the one around it."""
        self.escape = Catch(Label(), depth=1)
        found = operations(spec.body)
        self.blocks = {s.step + 1 for op in found for s in op.sites if s.use is Use.WITH}
        for statement in [*spec.body, *[child for op in found for child in op.body]]:
            self.statement(statement)
        for index, step in flow:
            if step.name in versions.RETURNS:
                self.replaced[index] = self.returning(index)
            elif step.name == "CALL" and flow.stacks[index][flow.base(index)] in self.blocks:
                self.close_block(index)

    def statement(self, statement: Statement) -> None:
        if isinstance(statement, Operation):
            self.operation(statement)
        elif isinstance(statement, Call):
            site = statement.site
            self.splices[site.step] = statement
            slot = self.flow.stacks[site.step][site.base]
            step = self.flow.producer(slot)
            if load := versions.bound_method_load(step.name, step.arg):
                self.replaced[slot] = load

    def operation(self, operation: Operation) -> None:
        first = operation.sites[0]
        callee = self.flow.stacks[first.step][first.base + versions.CALLEE_SLOT]
        self.replaced |= dict.fromkeys(first.loads, ())
        if first.keywords is None:
            check = operation.declared and partial(
                check_unpacked, operation.declared, operation.span
            )
            collect = versions.load_callee(runtime.collector(operation.name, check))
            self.replaced[callee] = self.generator.heading(operation) + collect
            self.growth[callee] = HEADING_SLOTS
        else:
            self.replaced[callee] = self.generator.begin(operation)
            self.growth[callee] = opening_slots(operation) - _CALLEE_SLOTS
            for name in first.keywords.keys() - {argument.name for argument in pushed(operation)}:
                self.replaced[first.keywords[name]] = ()
                self.growth[first.keywords[name]] = -1
        for site in operation.sites:
            original = self.flow.steps[site.step].instrs
            store = original if site.keywords is None else self.generator.store(operation)
            attach = self.generator.attach(self.distance(site), opens=site.use is Use.WITH)
            rest = (
                self.open_block(site.step + 1)
                if site.use is Use.WITH
                else self.no_result(site.step)
            )
            self.replaced[site.step] = [*store, *attach, *rest]

    def distance(self, site: CallSite) -> int:
        """How many slots below the call's operands the list of the innermost block lies."""
        stack = self.flow.stacks[site.step]
        slots = [slot for slot in range(site.base) if stack[slot] in self.blocks]
        return site.base - (slots[-1] if slots else -1)

    def no_result(self, call: int) -> list[Op]:
        """Stand in for a result that the code goes on to discard."""
        if self.flow.is_followed_by(call, "POP_TOP"):
            self.replaced[call + 1] = ()
            return []
        return [("LOAD_CONST", None)]

    def open_block(self, enter: int) -> list[Op]:
        self.replaced[enter] = self.replaced[enter + 1] = ()
        own = self.flow.steps[enter + 1].handler
        assert own
        self.bypassed[own.target] = self.flow.steps[enter].handler
        return [("COPY", 1)] * (versions.EXIT_SLOTS - 1)

    def close_block(self, call: int) -> None:
        """Replace `__exit__(None, None, None)`."""
        self.replaced |= dict.fromkeys(self.flow.stacks[call][-3:], ())
        self.replaced[call] = [POP] * versions.EXIT_SLOTS + self.no_result(call)

    def returning(self, index: int) -> list[Op]:
        if self.flow.steps[index].name == "RETURN_CONST":
            return [RETURN]
        if self.flow.producer(self.flow.stacks[index][-1]).name in versions.CONSTANT_LOADS:
            return [POP, RETURN]
        check = partial(runtime.check_return, self.flow.span(index))
        return [("LOAD_CONST", check), ("SWAP", 2), *versions.call(1), POP, RETURN]

    def handler(self, index: int) -> Handler | None:
        handler = self.flow.steps[index].handler
        while handler and handler.target in self.bypassed:
            handler = self.bypassed[handler.target]
        return handler

    def catch(self, index: int) -> Catch:
        handler = self.handler(index)
        if handler is None:
            return self.escape
        label = self.flow.steps[handler.target].label
        assert label
        below = set(self.flow.stacks[index][: handler.depth])
        growth = sum([self.growth.get(slot, 0) for slot in below])
        return Catch(label, 1 + handler.depth + growth, handler.lasti)

    def live_steps(self) -> list[int]:
        """The steps that can still be reached, now that blocks have no handlers."""
        live: set[int] = set()
        pending: list[int | None] = [0]
        while pending:
            index = pending.pop()
            if index is not None and index not in live:
                live.add(index)
                step, handler = self.flow.steps[index], self.handler(index)
                following = None if step.instrs[-1].is_final() else index + 1
                pending += [handler.target if handler else None, step.target, following]
        return sorted(live)

    def assemble(self, meanings: dict[Name, Meaning], explain: Explain) -> CodeType:
        steps = self.flow.steps
        assembly = Assembly()
        start = next(index for index, step in enumerate(steps) if step.name == "RESUME") + 1
        assembly.add([instr for step in steps[:start] for instr in step.instrs], NOWHERE)
        stale = Label()
        assembly.add([*guard(meanings, stale), ("BUILD_LIST", 0)], steps[start].location)
        failed_calls = {}
        for index in self.live_steps()[start:]:
            step = steps[index]
            if step.label:
                assembly.add([step.label], NOWHERE)
            if call := self.splices.get(index):
                failed_calls[index] = self.splicing_call(assembly, call)
            elif code := self.replaced.get(index, step.instrs):
                assembly.add(code, step.location, self.catch(index))
        for index, label in failed_calls.items():
            # The stack ends with the callee, the place of the error, and the error.
            block = ("COPY", self.distance(self.splices[index].site) + 6)
            arguments = [("COPY", 2), ("COPY", 5), block, ("LOAD_CONST", self.generator.keys)]
            keep = [("LOAD_CONST", runtime.splice_unfinished), *arguments, *versions.call(4)]
            assembly.add([label, *keep, POP, ("RERAISE", 1)], NOWHERE, self.catch(index))
        assembly.add([self.escape.label, *_escaping(explain)], NOWHERE)
        assembly.add([stale, *start_again()], steps[start].location)
        header, original = self.flow.bytecode, self.flow.code
        # Naming every local here keeps their order, which `locals()` shows.
        header.argnames = list(original.co_varnames)
        return assembly.finish(header, original.co_stacksize + _EXTRA_STACK)

    def splicing_call(self, assembly: Assembly, call: Call) -> Label:
        """Emit a call that keeps its callee, to see afterwards whether that was a spec.

        Returns the label at which an exception from the call arrives.
        """
        site = call.site
        step, catch = self.flow.steps[site.step], self.catch(site.step)
        failed, done = Label(), Label()
        count = len(self.flow.stacks[site.step]) - site.base
        sink = [("SWAP", depth) for depth in range(count + 1, 1, -1)]
        assembly.add([("COPY", count - versions.CALLEE_SLOT), *sink], step.location, catch)
        assembly.add(
            [*versions.CALL_LEAD, *step.instrs], step.location, Catch(failed, site.base + 2)
        )
        if (info := runtime.spec_info(call.expected)) and info.keys == self.generator.keys:
            other = Label()
            test = [("COPY", 2), *is_same(call.expected), versions.jump_if("FALSE", other)]
            extend = [("COPY", 1), ("LIST_EXTEND", self.distance(site) + 2), ("JUMP_FORWARD", done)]
            assembly.add([*test, *extend, other], step.location, catch)
        block = ("COPY", self.distance(site) + 3)
        operands = [("SWAP", 3), block, ("LOAD_CONST", self.generator.keys)]
        splice = [("LOAD_CONST", runtime.splice), *operands, *versions.call(4), ("COPY", 1)]
        assembly.add(
            [("COPY", 1), versions.jump_if("NONE", done), *splice, done, POP], step.location, catch
        )
        return failed


def _escaping(explain: Explain) -> list[Op | Label]:
    """Leave by an exception. The stack holds the result, the place of the error, and the error."""
    leave = Label()
    keep: list[Op] = [("COPY", 3), ("STORE_FAST", runtime.GATHERED)]
    test = [("LOAD_CONST", NameError), ("CHECK_EXC_MATCH", UNSET), versions.jump_if("FALSE", leave)]
    replace = [("LOAD_CONST", explain), ("SWAP", 2), *versions.call(1)]
    return [*keep, *test, *replace, leave, ("RERAISE", 1)]
