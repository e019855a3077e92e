"""LLVM's optimiser and code generator, through llvmlite."""

from __future__ import annotations

import platform
import sys
from collections.abc import Sequence
from typing import TypeAlias

import llvmlite
from llvmlite import binding

from caml_llvm.backend.parts import Effort, Part
from caml_llvm.backend.workers import in_parallel
from compilerkit_core.diagnostics import Diagnostic, DiagnosticError

VERSION: str = llvmlite.__version__
Module: TypeAlias = binding.ModuleRef

_LIGHT_PASSES = ["sroa", "simplify_cfg", "always_inliner", "instruction_combine"]
_LIGHT_PASSES += ["jump_threading", "simplify_cfg"]

binding.initialize_native_target()
binding.initialize_native_asmprinter()
binding.initialize_native_asmparser()


def host_cpu() -> tuple[str, str]:
    """This processor's name and features."""
    return binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()


class Target:
    """Unless `native`, the code runs on any x86-64 processor.

    LLVM's quick register allocator leaves a copy of most values in the frame, where the collector
    takes it for a root. With `tidy_frames`, even unoptimised code gets the thorough one.
    """

    def __init__(
        self,
        *,
        optimise: bool,
        native: bool = False,
        verify: bool = False,
        tidy_frames: bool = False,
    ) -> None:
        if sys.platform != "linux" or platform.machine() != "x86_64":
            message = f"cannot generate code for {sys.platform} on {platform.machine()}"
            note = "caml-llvm generates code for Linux on x86-64 only"
            raise DiagnosticError(Diagnostic.error("unsupported-platform", message, note=note))
        self.optimise = optimise
        self.verify = verify
        cpu, features = host_cpu() if native else ("x86-64", "")
        level = 2 if optimise or tidy_frames else 0
        self.machine = binding.Target.from_triple(
            binding.get_process_triple()
        ).create_target_machine(
            cpu=cpu, features=features, opt=level, reloc="pic", codemodel="small"
        )

    @property
    def preamble(self) -> str:
        """The lines with which a module starts."""
        machine = self.machine
        return f'target triple = "{machine.triple}"\ntarget datalayout = "{machine.target_data}"\n'

    def prepare(self, part: Part) -> Module:
        """Parses and optimises. Even with no effort, the runtime's short functions are inlined."""
        module = binding.parse_assembly(self.preamble + part.text)
        if self.verify:
            module.verify()
        effort = part.effort if self.optimise else Effort.NONE
        tuning = binding.create_pipeline_tuning_options(speed_level=2 if effort else 0)
        tuning.loop_vectorization = True
        tuning.loop_unrolling = False
        builder = binding.create_pass_builder(self.machine, tuning)
        if effort is Effort.LIGHT:
            manager = binding.create_new_module_pass_manager()
            for name in _LIGHT_PASSES:
                getattr(manager, f"add_{name}_pass")()
        else:
            manager = builder.getModulePassManager()
        manager.run(module, builder)
        return module

    def combine(self, parts: Sequence[Part]) -> Module:
        """One optimised module from several parts."""
        first, *others = [self.prepare(part) for part in parts]
        for other in others:
            first.link_in(other)
        return first

    def compile_apart(self, parts: Sequence[Part]) -> list[bytes]:
        """An object file for each part, on all processors. This forks, so it is for commands."""
        return in_parallel(
            lambda part: self.object_code(self.prepare(part)),
            parts,
            cost=lambda part: len(part.text) * (3 if part.effort is Effort.FULL else 1),
        )

    def with_text(self, module: Module, text: str) -> Module:
        """A copy of `module`, with optimised text linked in."""
        joined = module.clone()
        joined.link_in(binding.parse_assembly(text))
        return joined

    def object_code(self, module: Module) -> bytes:
        code: bytes = self.machine.emit_object(module)
        return code

    def assembly(self, module: Module) -> str:
        text: str = self.machine.emit_assembly(module)
        return text
