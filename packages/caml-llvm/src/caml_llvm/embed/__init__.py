"""Calling compiled OCaml from Python.

At compile time, `describe` turns a module's signature into a `schema`, `exports`
gives each of its values an entry point, and `polling` makes loops interruptible.
At load time, `plans` lays the schema's types out in memory for `native`, the
machine code that converts values and makes calls. That code comes back to Python,
through `hooks`, only for what is rare: an unusual argument, an error, or output.
"""
