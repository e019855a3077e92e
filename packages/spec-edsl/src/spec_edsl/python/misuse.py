"""Finds what a spec must not do, so that no operation is lost or taken for something else."""

from __future__ import annotations

import inspect
from types import CodeType, FunctionType

from compilerkit_core.diagnostics import Diagnostic, closest, did_you_mean
from compilerkit_core.source import Span
from spec_edsl import versions
from spec_edsl.errors import definition_span
from spec_edsl.python.calls import CallSite, Name, Scope, Use, find_calls, named_value
from spec_edsl.python.definitions import inner_specs
from spec_edsl.python.discarding import discarded_comprehensions, discarded_items
from spec_edsl.python.flow import Flow
from spec_edsl.python.names import Kind, Names, lookup
from spec_edsl.runtime import returned_value, spec_info
from spec_edsl.vocabulary import Declared

_AS_STATEMENT = "call an operation as a statement, or directly after `with`"


def not_a_plain_function(flow: Flow) -> Diagnostic:
    yields = [flow.span(index) for index, step in flow if step.name == "YIELD_VALUE"]
    return Diagnostic.error(
        "generator",
        f"`{flow.code.co_name}` is a generator or an `async` function, which a spec cannot be",
        yields[0] if yields else definition_span(flow.code),
        help="a spec gathers its operations itself: call them without `yield` or `await`",
    )


class Misuse:
    """`undefined` holds errors for names that are only read: each is raised if its read runs."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.diagnostics: list[Diagnostic] = []
        self.undefined: dict[tuple[str, int], Diagnostic] = {}

    def error(self, code: str, message: str, span: Span, help: str | None) -> None:
        self.diagnostics.append(Diagnostic.error(code, message, span, help=help))

    def check(
        self, flow: Flow, sites: list[CallSite], *, nested: bool = False, unused: bool = False
    ) -> None:
        """`nested` is for code inside a spec, and `unused` if what it returns is thrown away."""
        inner = inner_specs(flow, self.names.function)
        if not nested:
            self.names.inner_specs = inner.variables
        for site in sites:
            self._check_call(flow, site, nested)
        self._check_discarded(flow, sites, nested, unused)
        callees = {
            index for s in sites if s.callee and not s.callee.attributes for index in s.loads
        }
        for index, step in flow:
            if step.name == "LOAD_GLOBAL" and index not in callees:
                self._check_read(flow, index)
            elif step.name in versions.LOCAL_LOADS or step.name in versions.ATTRIBUTE_LOADS:
                self._check_uncalled_spec(flow, index, nested)
            elif step.name == "RETURN_CONST" and step.arg is not None and not nested:
                self.diagnostics += returned_value(flow.span(index)).diagnostics
            elif step.name == "RETURN_VALUE" and not nested:
                value = flow.producer(flow.stacks[index][-1])
                if value.name in versions.CONSTANT_LOADS and value.arg is not None:
                    self.diagnostics += returned_value(flow.span(index)).diagnostics
        self._check_nested(flow, inner.codes)

    def _is_spec(self, name: Name | None, nested: bool) -> bool:
        """The locals of code inside a spec are its own, whatever their names."""
        if name is None or (nested and name.scope is Scope.LOCAL):
            return False
        return self.names.is_spec(name)

    def _check_call(self, flow: Flow, site: CallSite, nested: bool) -> None:
        name, span = site.callee, flow.span(site.step)
        if name is None:
            return
        is_spec = self._is_spec(name, nested)
        is_operation = (name.scope is Scope.GLOBAL or not nested) and self.names.is_operation(site)
        if is_operation and site.use is Use.VALUE:
            message = f"the operation `{name}` is used as a value"
            hint = did_you_mean(str(name), self.names.callables()) or _AS_STATEMENT
            self.error("operation-as-value", message, span, hint)
        elif is_operation and site.use is Use.WITH_AS:
            message = f"the operation `{name}` has no value for `as` to name"
            self.error("operation-as-value", message, span, "remove the `as`")
        elif is_operation and site.positional:
            message = f"the operation `{name}` is given a positional argument"
            hint = did_you_mean(str(name), self.names.callables()) or f"write `{name}(key=value)`"
            self.error("positional-argument", message, span, hint)
        elif nested and (is_operation or (is_spec and site.use is Use.STATEMENT)):
            self.diagnostics.append(outside_spec(name, flow.code, span))
        elif is_spec and site.use in (Use.WITH, Use.WITH_AS):
            message = f"`{name}` is a spec, which has no body to fill"
            self.error("spec-in-with", message, span, "call it as a statement to splice it in")
        elif site.use is Use.STATEMENT and not is_operation:
            self._check_helper(lookup(self.names.function, name))

    def _check_discarded(
        self, flow: Flow, sites: list[CallSite], nested: bool, unused: bool
    ) -> None:
        specs = [s for s in sites if s.use is Use.VALUE and self._is_spec(s.callee, nested)]
        lost = discarded_items(flow, returns_nowhere=unused) if specs else ()
        for site in specs:
            if site.step in lost:
                message = f"the operations of `{site.callee}` go into a value that nothing uses"
                hint = "call it as a statement of its own to splice it in"
                self.error("spec-not-spliced", message, flow.span(site.step), hint)

    def _check_uncalled_spec(self, flow: Flow, index: int, nested: bool) -> None:
        if flow.next_action(index).name in ("ENTER", "POP_TOP"):
            name, _ = named_value(flow, index)
            if self._is_spec(name, nested):
                message = f"the spec `{name}` is not called"
                self.error("spec-not-spliced", message, flow.span(index), f"write `{name}()`")

    def _check_read(self, flow: Flow, index: int) -> None:
        name, span = versions.loaded_name(flow.steps[index].arg), flow.span(index)
        found = self.names.meaning(Name(Scope.GLOBAL, name))
        if found is Kind.ORDINARY:
            return
        if found is Kind.SPEC:
            self._check_uncalled_spec(flow, index, nested=False)
        elif flow.next_action(index).name in ("ENTER", "POP_TOP"):
            message = f"the operation `{name}` is not called"
            self.error("operation-not-called", message, span, f"write `{name}()`")
        elif isinstance(found, Declared):
            message = f"the operation `{name}` is used as a value"
            self.error("operation-as-value", message, span, _AS_STATEMENT)
        elif found is Kind.UNDEFINED:
            known = [*self.names.function.__globals__, *flow.code.co_varnames]
            self.undefined[name, span.line] = Diagnostic.error(
                "operation-as-value",
                f"`{name}` is not defined, and an operation cannot be used as a value",
                span,
                help=did_you_mean(name, known) or _AS_STATEMENT,
            )

    def _check_nested(self, outer: Flow, specs: set[CodeType]) -> None:
        """Lambdas, comprehensions, inner functions and classes are ordinary Python throughout."""
        inner = [constant for constant in outer.code.co_consts if isinstance(constant, CodeType)]
        unused = discarded_comprehensions(outer) if inner else ()
        for code in inner:
            # Lazy annotations may name what is never defined.
            if code not in specs and code.co_name != "__annotate__":
                flow = Flow(code)
                self.check(flow, find_calls(flow), nested=True, unused=code in unused)

    def _check_helper(self, helper: object) -> None:
        """Warn of a plain function, called as a statement, that drops or returns a spec's list."""
        if type(helper) is not FunctionType or spec_info(helper):
            return
        names = Names(helper, None)
        used = [Name(Scope.GLOBAL, name) for name in helper.__code__.co_names]
        if specs := [name for name in used if names.meaning(name) is Kind.SPEC]:
            flow = Flow(helper.__code__)
            for site in find_calls(flow):
                is_lost = flow.next_action(site.step).name in ("POP_TOP", "RETURN_VALUE")
                if site.callee and site.callee in specs and is_lost:
                    lost = outside_spec(site.callee, flow.code, flow.span(site.step))
                    self.diagnostics.append(lost._replace(severity="warning"))

    def check_spelling(self, undeclared: dict[str, Span]) -> None:
        """A misspelt helper that is called with keywords looks like an operation."""
        candidates = {name: set(name.lower()) for name in self.names.callables()}
        for name, span in undeclared.items():
            letters = set(name.lower())
            # Three edits change at most six letters; this spares most edit distances.
            near = closest(name, [c for c, its in candidates.items() if len(its ^ letters) <= 6])
            if near is None:
                continue
            declared = type(self.names.function.__globals__.get(near)) is Declared
            report = Diagnostic.error if declared else Diagnostic.warning
            message = f"`{name}` is not defined" + ("" if declared else ", so it is an operation")
            self.diagnostics.append(
                report("near-match", message, span, help=f"did you mean `{near}`?")
            )


def outside_spec(name: Name, code: CodeType, span: Span) -> Diagnostic:
    is_function = code.co_flags & inspect.CO_OPTIMIZED
    return Diagnostic.error(
        "operation-outside-spec",
        f"`{name}` is called in `{code.co_name}`, which is not a spec and gathers nothing",
        span,
        help=f"put `@config_spec` on `{code.co_name}`" if is_function else "call it in a spec",
    )


def undefined_operation(code: CodeType, name: str, line: int) -> Diagnostic | None:
    """The error for a helper that failed on `name`, if it uses that as an operation there."""
    flow = Flow(code)
    for site in find_calls(flow):
        span = flow.span(site.step)
        is_operation = site.use in (Use.STATEMENT, Use.WITH) and not site.positional
        if is_operation and site.callee == Name(Scope.GLOBAL, name) and span.line == line:
            found = outside_spec(site.callee, code, span)
            return found._replace(notes=(f"`{name}` is not defined",))
    return None
