"""LLVM's spelling of what `runtime/machine.pyi` declares. All that is specific to x86-64 is here.

A recipe is one instruction a line. `{0}` is an argument, `{p0}` that argument as
a pointer, and `{r0}` the result of the first line. The last line gives the result.
"""

from __future__ import annotations

from collections.abc import Sequence

from caml_llvm.backend.text import ALIAS, OPERAND_CLASSES, STACK_POINTER, Body

_HEAP = ALIAS["heap"]
_ARGUMENTS = ["rdi", "rsi", "rdx", "rcx", "r8", "r9"]
_CALLEE_SAVED = ["rbx", "r12", "r13", "r14", "r15"]
_CALLER_SAVED = ["rax", "rcx", "r8", "r9", "r10", "r11", *[f"xmm{n}" for n in range(32)]]


def _clobbers(registers: list[str]) -> str:
    return ",".join([f"~{{{{{register}}}}}" for register in registers])


# Zeroes every register, and the stack where the next frames will lie. With `alignstack`, LLVM
# keeps nothing in the red zone.
_GENERAL = [*_ARGUMENTS, *_CALLEE_SAVED, "rbp", "rax", "r10", "r11"]
_WIPE = "leaq -512(%rsp), %rdi; movl $$64, %ecx; xorl %eax, %eax; rep stosq; " + "; ".join(
    [f"xorq %{name}, %{name}" for name in _GENERAL]
)
WIPE_STALE = (
    "void",
    f'call void asm sideeffect alignstack "{_WIPE}", "{_clobbers([*_GENERAL, "flags"])}"()',
)

# Steps over the red zone. The frame pointer is saved by hand, since LLVM may reserve it.
_SWITCH = (
    "leaq -128(%rsp), %rsp; pushq %rbp; leaq 1f(%rip), %rax; pushq %rax; movq %rsp, (%rsi); "
    "movq %rdx, %rsp; popq %rax; jmpq *%rax; 1: popq %rbp; leaq 128(%rsp), %rsp"
)

INTRINSICS: dict[str, tuple[str, str]] = {
    "load": ("i64", "load i64, ptr {p0}, align 8" + _HEAP),
    "load_volatile": ("i64", "load volatile i64, ptr {p0}, align 8" + ALIAS["state"]),
    "load8": ("i64", "load i8, ptr {p0}" + _HEAP + "\nzext i8 {r0} to i64"),
    "load32": ("i64", "load i32, ptr {p0}" + _HEAP + "\nzext i32 {r0} to i64"),
    "load_float": ("double", "load double, ptr {p0}" + ALIAS["raw"]),
    "load_header": ("i64", "load i64, ptr {p0}, align 8" + ALIAS["header"]),
    "load_element": ("i64", "load i64, ptr {p0}, align 8" + ALIAS["element"]),
    "store": ("void", "store i64 {1}, ptr {p0}, align 8" + _HEAP),
    "store_float": ("void", "store double {1}, ptr {p0}" + ALIAS["raw"]),
    "store_header": ("void", "store i64 {1}, ptr {p0}, align 8" + ALIAS["header"]),
    "store_element": ("void", "store i64 {1}, ptr {p0}, align 8" + ALIAS["element"]),
    "prefetch": ("void", "call void @llvm.prefetch.p0(ptr {p0}, i32 0, i32 3, i32 1)"),
    "move": ("void", "call void @llvm.memmove.p0.p0.i64(ptr {p0}, ptr {p1}, i64 {2}, i1 0)"),
    "fill": (
        "void",
        "trunc i64 {1} to i8\ncall void @llvm.memset.p0.i64(ptr {p0}, i8 {r0}, i64 {2}, i1 0)",
    ),
    "below": ("i1", "icmp ult i64 {0}, {1}"),
    "shift_right": ("i64", "lshr i64 {0}, {1}"),
    "rotate_left": ("i64", "call i64 @llvm.fshl.i64(i64 {0}, i64 {0}, i64 {1})"),
    "rotate_left32": (
        "i64",
        "trunc i64 {0} to i32\ncall i32 @llvm.fshl.i32(i32 {r0}, i32 {r0}, i32 {1})\n"
        "zext i32 {r1} to i64",
    ),
    "swap_bytes": ("i64", "call i64 @llvm.bswap.i64(i64 {0})"),
    "leading_zeros": ("i64", "call i64 @llvm.ctlz.i64(i64 {0}, i1 0)"),
    "trailing_zeros": ("i64", "call i64 @llvm.cttz.i64(i64 {0}, i1 0)"),
    "bits_of": ("i64", "bitcast double {0} to i64"),
    "float_of": ("double", "bitcast i64 {0} to double"),
    "unlikely": ("i1", "call i1 @llvm.expect.i1(i1 {0}, i1 0)"),
    "keep_alive": ("void", "call void (...) @llvm.fake.use(i64 {0})"),
    "call": ("i64", "call i64 {p0}(i64 {1}, i64 {2})"),
    "cycle_count": ("i64", "call i64 @llvm.readcyclecounter()"),
    "stack_pointer": ("i64", STACK_POINTER),
    "spill_registers": (
        "void",
        f'call void asm sideeffect "", "{_clobbers([*_CALLEE_SAVED, "rbp", "memory"])}"()',
    ),
    "switch_stack": (
        "i64",
        f'call {{{{i64, i64, i64}}}} asm sideeffect "{_SWITCH}", "={{{{rdi}}}},={{{{rsi}}}},'
        f"={{{{rdx}}}},0,1,2,{_clobbers([*_CALLEE_SAVED, *_CALLER_SAVED, 'memory', 'flags'])}"
        '"(i64 {0}, i64 {1}, i64 {2})\nextractvalue {{i64, i64, i64}} {r0}, 0',
    ),
    "min": ("i64", "call i64 @llvm.smin.i64(i64 {0}, i64 {1})"),
    "max": ("i64", "call i64 @llvm.smax.i64(i64 {0}, i64 {1})"),
    "int": ("i64", "zext i1 {0} to i64"),
}


def clear_registers(body: Body, arguments_in_use: Sequence[bool]) -> None:
    """Zeroes the scratch registers in which the next call passes nothing."""
    in_use = [name for name, used in zip(_ARGUMENTS, arguments_in_use, strict=False) if used]
    idle = [name for name in [*_ARGUMENTS, "rax", "r10", "r11"] if name not in in_use]
    code = "; ".join([f"xorq %{name}, %{name}" for name in idle])
    follow(
        body, "void", f'call void asm sideeffect "{code}", "{_clobbers([*idle, "flags"])}"()', []
    )


def follow(body: Body, result: str, recipe: str, args: Sequence[str], **names: str) -> str:
    """Emits a recipe whose result has the LLVM type `result`."""
    names |= {f"p{n}": body.pointer(arg) for n, arg in enumerate(args) if f"{{p{n}}}" in recipe}
    *steps, last = recipe.split("\n")
    for number, step in enumerate(steps):
        names[f"r{number}"] = body.let(step.format(*args, **names))
    if result == "void":
        body.emit(last.format(*args, **names))
        return "1"
    return OPERAND_CLASSES[result](body.let(last.format(*args, **names)))
