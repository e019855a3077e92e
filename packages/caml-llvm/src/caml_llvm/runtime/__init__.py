"""The run-time system, in a small systems subset of Python.

These modules are never imported: `backend.systems` translates them to LLVM.
An `int` is a 64-bit machine word that wraps, `machine` supplies memory access,
and there are no objects. A function named like an IR primitive implements it,
and takes its integers tagged. One whose name starts with `caml_` is exported
under that name, and takes plain C integers.
"""
