"""The machine code between CPython and OCaml, in the runtime's subset of Python.

Like `caml_llvm.runtime`, these modules are translated, never imported. CPython is
only ever called on the thread's own stack. Functions that give a Python object or
an OCaml value give 0 when they have set a Python exception.
"""
