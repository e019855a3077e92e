"""An optimising whole-program compiler from OCaml to native code, through LLVM."""
