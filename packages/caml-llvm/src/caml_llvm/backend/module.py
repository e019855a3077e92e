"""A whole program as LLVM text."""

from __future__ import annotations

import re

from caml_llvm.backend.callgraph import CallGraph
from caml_llvm.backend.conventions import (
    CALLING_CONVENTION,
    SCRATCH,
    choose_conventions,
    closure_arguments,
    llvm_type,
)
from caml_llvm.backend.function import FunctionWriter
from caml_llvm.backend.parts import Code
from caml_llvm.backend.statics import Statics
from caml_llvm.backend.symbols import EXPORT_PREFIX, Symbol
from caml_llvm.backend.text import Body, address, quoted, typed
from caml_llvm.ir import nodes as ir


def write_module(program: ir.Program, runtime: dict[str, Symbol]) -> Code:
    return ModuleWriter(program, runtime).write()


class ModuleWriter:
    def __init__(self, program: ir.Program, runtime: dict[str, Symbol]) -> None:
        self.program = program
        self.runtime = runtime
        self.primitives = {
            key.partition(".")[2]: s for key, s in runtime.items() if s.params is not None
        }
        self.graph = CallGraph([program.main, program.uncaught, *program.exports])
        self.conventions = choose_conventions(self.graph)
        self.code = Code()
        for symbol in runtime.values():
            needed = symbol.definition if symbol.is_inline else symbol.declaration
            self.code.declarations[symbol.name] = needed
        self.statics = Statics(self.code, self.code_of)
        self.names: dict[ir.Function | ir.Global, str] = {}
        self.name_counts: dict[str, int] = {}

    def write(self) -> Code:
        for function in self.graph.facts:
            FunctionWriter(self, function).write()
        self._entry_points()
        self._variables()
        return self.code

    def name_of(self, thing: ir.Function | ir.Global) -> str:
        """The user's name, for `perf` and `gdb`, kept apart from C's and the runtime's."""
        name = self.names.get(thing)
        if name is None:
            base = "ml." + re.sub(r"[\0-\x20@]", "_", thing.name)
            count = self.name_counts[base] = self.name_counts.get(base, 0) + 1
            unique = base if count == 1 else f"{base}..{count}"
            name = self.names[thing] = "@" + quoted(unique.encode("utf-8", "surrogateescape"))
        return name

    def code_of(self, function: ir.Function) -> str:
        return address(self.name_of(function))

    def _call(self, body: Body, function: ir.Function, args: list[str]) -> str:
        arguments, results = self.conventions[function]
        sent = typed(arguments.send(body, args))
        return body.let(
            f"call {CALLING_CONVENTION} {results.type} {self.name_of(function)}({sent})"
        )

    def _entry_points(self) -> None:
        exit_ = self.runtime["process.caml_exit"]
        main = Body()
        count = main.let("sext i32 %count to i64")
        status = self.runtime["process.caml_run"].call(
            main, [address("@caml.start"), count, "%argv"]
        )
        main.end(f"ret i32 {main.let(f'trunc i64 {status} to i32')}")

        start = Body()
        self._call(start, self.program.main, [])
        exit_.call(start, ["0"])
        start.end("unreachable")

        fatal = Body()
        self.runtime["process.make_room_to_report"].call(fatal, [])
        self._call(fatal, self.program.uncaught, ["%exception"])
        exit_.call(fatal, ["2"])
        fatal.end("unreachable")

        # The first function of a fiber takes one argument, so its code is entered directly.
        apply = Body()
        code = apply.pointer(apply.let(f"load i64, ptr {apply.pointer('%closure')}"))
        sent = typed(closure_arguments(1).send(apply, ["%argument", "%closure"]))
        apply.end(f"ret i64 {apply.let(f'call {CALLING_CONVENTION} i64 {code}({sent})')}")

        define = self.code.function
        define("@main", "i32 @main(i32 %count, i64 %argv)", main.lines)
        define("@caml.start", "void @caml.start(i64 %unused) noreturn", start.lines)
        define("@caml.fatal", "void @caml.fatal(i64 %exception) noreturn cold", fatal.lines)
        define("@caml.apply", "i64 @caml.apply(i64 %closure, i64 %argument)", apply.lines)
        for index, function in enumerate(self.program.exports):
            export, params = Body(), [f"%p{n}" for n in range(len(function.params))]
            export.end(f"ret i64 {self._call(export, function, params)}")
            name = f"@{EXPORT_PREFIX}{index}"
            define(name, f"i64 {name}({typed(params)})", export.lines)

    def _variables(self) -> None:
        define, roots = self.code.variable, []
        for thing, name in self.names.items():
            if isinstance(thing, ir.Global):
                define(name, llvm_type(thing.type))
                if not thing.type.is_raw and thing.type is not ir.Type.INT:
                    roots.append(f"ptr {name}")
        define("@caml.roots", f"[{len(roots) + 1} x ptr]", f"[{', '.join([*roots, 'ptr null'])}]")
        passings = [p for c in self.conventions.values() for p in (c.arguments, c.results.passing)]
        define(SCRATCH, f"[{max([len(passing.types) for passing in passings])} x i64]")

        constant = self.statics.operand
        initial = {
            "state.roots": address("@caml.roots"),
            "state.apply": address("@caml.apply"),
            "state.empty_array": self.statics.empty_array,
            "state.empty_bytes": constant(ir.String(b"")),
            "state.invalid_argument": constant(ir.PREDEFINED_EXCEPTIONS["Invalid_argument"]),
            "state.out_of_memory": constant(ir.PREDEFINED_EXCEPTIONS["Out_of_memory"]),
            "state.is_observed": str(int(self.program.keeps_globals)),
            "state.last_id": str(self.statics.last_id),
        }
        for key, symbol in self.runtime.items():
            if symbol.is_state:
                define(symbol.name, "i64", initial.get(key, "0"))
