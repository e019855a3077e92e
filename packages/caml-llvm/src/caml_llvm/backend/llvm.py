"""LLVM's optimiser and code generator, through llvmlite."""

from __future__ import annotations

import platform
import sys
from typing import TypeAlias

import llvmlite
from llvmlite import binding

from compilerkit_core.diagnostics import Diagnostic, DiagnosticError

VERSION: str = llvmlite.__version__
Module: TypeAlias = binding.ModuleRef

binding.initialize_native_target()
binding.initialize_native_asmprinter()
binding.initialize_native_asmparser()


def host_cpu() -> tuple[str, str]:
    """This processor's name and features."""
    return binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()


class Target:
    """Unless `native`, the code runs on any x86-64 processor."""

    def __init__(self, *, optimise: bool, native: bool = False) -> None:
        if sys.platform != "linux" or platform.machine() != "x86_64":
            message = f"cannot generate code for {sys.platform} on {platform.machine()}"
            note = "caml-llvm generates code for Linux on x86-64 only"
            raise DiagnosticError(Diagnostic.error("unsupported-platform", message, note=note))
        self.optimise = optimise
        cpu, features = host_cpu() if native else ("x86-64", "")
        self.machine = binding.Target.from_triple(
            binding.get_process_triple()
        ).create_target_machine(
            cpu=cpu, features=features, opt=2 if optimise else 0, reloc="pic", codemodel="small"
        )

    @property
    def preamble(self) -> str:
        """The lines with which a module must start."""
        machine = self.machine
        return f'target triple = "{machine.triple}"\ntarget datalayout = "{machine.target_data}"\n'

    def combine(self, first: str, second: str) -> Module:
        module = binding.parse_assembly(first)
        module.link_in(binding.parse_assembly(second))
        return module

    def prepare(self, text: str, *, verify: bool = False) -> Module:
        """Parses and optimises; or, unoptimised, only inlines the runtime's short functions."""
        module = binding.parse_assembly(text)
        if verify:
            module.verify()
        tuning = binding.create_pipeline_tuning_options(speed_level=2 if self.optimise else 0)
        tuning.loop_vectorization = self.optimise
        tuning.loop_unrolling = False
        builder = binding.create_pass_builder(self.machine, tuning)
        builder.getModulePassManager().run(module, builder)
        return module

    def object_code(self, module: Module) -> bytes:
        code: bytes = self.machine.emit_object(module)
        return code

    def assembly(self, module: Module) -> str:
        text: str = self.machine.emit_assembly(module)
        return text
