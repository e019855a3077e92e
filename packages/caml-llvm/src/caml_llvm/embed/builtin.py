"""Machine code as one of Python's builtin functions."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import Any

_FAST_CALL_WITH_KEYWORDS = 0x82
_new_builtin: Callable[..., Callable[..., Any]] = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.py_object
)(("PyCFunction_NewEx", ctypes.pythonapi))


class Definition(ctypes.Structure):
    """CPython's `PyMethodDef`. It must outlive its builtins, even those in a dead cycle."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        ("code", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )

    def __init__(self, name: bytes, code: int) -> None:
        super().__init__(name, code, _FAST_CALL_WITH_KEYWORDS, None)

    def bound(self, first: object, module: str) -> Callable[..., Any]:
        """The code gets `first`, an array of arguments, their number and their keywords."""
        return _new_builtin(ctypes.addressof(self), first, module)
