"""From closure-converted IR to machine code: LLVM text, its optimiser, the JIT and the linker."""
