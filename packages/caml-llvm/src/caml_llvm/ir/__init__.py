"""The one intermediate language between the type checker and LLVM."""
