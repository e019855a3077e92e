"""One loaded module's machine code, heap and plans. It is unloaded when nothing refers to it."""

from __future__ import annotations

import atexit
import ctypes
import gc
import os
import sys
import sysconfig
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any
from weakref import WeakSet, ref

from caml_llvm.backend import jit
from caml_llvm.backend.symbols import EXPORT_PREFIX
from caml_llvm.embed import schema
from caml_llvm.embed.builtin import Definition
from caml_llvm.embed.classes import Classes
from caml_llvm.embed.coercion import Refinement
from caml_llvm.embed.exceptions import Exceptions
from caml_llvm.embed.functions import FunctionPlan, Shape, callback_shape
from caml_llvm.embed.hooks import Hooks
from caml_llvm.embed.plans import Plan, slot_offset
from caml_llvm.embed.values import Closure, Handle, Some
from compilerkit_core.diagnostics import Diagnostic, DiagnosticError

_OBJECTS = {
    "none": None,
    "true": True,
    "ellipsis": ...,
    **{f"{kind.__name__}_class": kind for kind in (bool, bytes, float, int, list, str, tuple)},
    "view_class": memoryview,
    "exception_class": Exception,
    "type_error_class": TypeError,
    "closure_class": Closure,
    "refinement_class": Refinement,
    "some_class": Some,
}
_HANDLE_SLOTS = ("_plan", "_node", "_seen", "_slot", "__del__")
_SETTINGS = {
    **{f"python.{name}": id(thing) for name, thing in _OBJECTS.items()},
    **{f"python.handle_{name.strip('_')}": slot_offset(Handle, name) for name in _HANDLE_SLOTS},
    "python.some_value": slot_offset(Some, "value"),
}
_ENTRIES = [
    "call",
    "initialise",
    "read_value",
    "value_at",
    "is_idle",
    "after_collection",
    "forked",
    "unload",
]
_VARIABLES = [
    *_SETTINGS,
    *["python.hooks", "roots.released", "roots.release", "requests.stack_overflow"],
    *["session.interrupted", "session.swap_scope"],
    *["calls.exception_node", "calls.apply", "calls.flush", "calls.flush_finally"],
]
_NOTHING = schema.Function((), (schema.UNIT,))
_READY = 256

_loaded: WeakSet[Library] = WeakSet()
_kept: list[object] = []
"""Code is never unloaded: a timer thread or a finaliser may still run it."""


class Library:
    _is_loaded = False

    def __init__(self, objects: Sequence[bytes], its_schema: schema.Schema, name: str) -> None:
        if sys.implementation.name != "cpython" or sysconfig.get_config_var("Py_GIL_DISABLED"):
            message = "loading OCaml needs CPython, in a build that has the GIL"
            raise DiagnosticError(Diagnostic.error("unsupported-platform", message))
        self.schema, self.name = its_schema, name
        self.classes = Classes(its_schema, name)
        self.exceptions = Exceptions(self)
        self._released: list[int] = []
        self._release = self._released.append
        self._hooks = Hooks(name)
        self._plans: dict[schema.Term, Plan] = {}

        symbols = [f"caml_host_{entry}" for entry in _ENTRIES]
        symbols += [f"caml.{variable}" for variable in _VARIABLES]
        symbols += [f"{EXPORT_PREFIX}{index}" for index in range(its_schema.export_count)]
        self.keep(linked := jit.Library(objects, ["main", *symbols]))
        self.address = linked.address
        self.read_value = self._entry("read_value", ctypes.py_object, 2)
        self._value_at = self._entry("value_at", ctypes.c_int64, 1)
        self._is_idle = self._entry("is_idle", ctypes.c_int64)
        self._forked, self._unload = self._entry("forked", None), self._entry("unload", None)
        self.keep(definition := Definition(b"collect", self.address("caml_host_after_collection")))
        self._after_collection = definition.bound(ref(self), name)
        self._start()

    def __del__(self) -> None:
        if self._is_loaded and not sys.is_finalizing():
            try:
                self._finish()
            finally:
                self._unload()

    def keep(self, thing: object) -> None:
        _kept.append(thing)

    def plan(self, term: schema.Term) -> Plan:
        plan = self._plans.get(term)
        if plan is None:
            made = (
                FunctionPlan(self, term) if isinstance(term, schema.Function) else Plan(self, term)
            )
            plan = self._plans.setdefault(term, made)
        return plan

    def callback_shape(self, function: schema.Function) -> Shape:
        return callback_shape(self, function)

    def helper(self, name: str) -> int:
        """The address of an export that is not the user's, or 0."""
        export = self.schema.helpers.get(name)
        return 0 if export is None else self.address(f"{EXPORT_PREFIX}{export}")

    def function(
        self, name: str, term: schema.Function, names: Sequence[str], export: int
    ) -> FunctionPlan:
        return FunctionPlan(self, term, name, names, self.address(f"{EXPORT_PREFIX}{export}"))

    def value_of(self, handle: Handle) -> int:
        value: int = self._value_at(handle._slot)
        return value

    def _entry(self, name: str, result: Any, count: int = 0) -> Callable[..., Any]:
        return ctypes.PYFUNCTYPE(result, *[ctypes.c_int64] * count)(
            self.address(f"caml_host_{name}")
        )

    def _start(self) -> None:
        def constant(helper: str) -> int:
            return int(ctypes.PYFUNCTYPE(ctypes.c_int64)(self.helper(helper))())

        settings = _SETTINGS | {
            "python.hooks": id(self._hooks),
            "roots.released": id(self._released),
            "roots.release": id(self._release),
            "requests.stack_overflow": constant("stack_overflow"),
            "session.interrupted": constant("interrupted"),
            "session.swap_scope": self.helper("swap_scope"),
            "calls.exception_node": self.plan(schema.EXCEPTION).address,
            **{f"calls.{name}": self.helper(name) for name in ("apply", "flush", "flush_finally")},
        }
        for variable, number in settings.items():
            ctypes.c_int64.from_address(self.address(f"caml.{variable}")).value = number

        self._argv = (ctypes.c_char_p * 2)(os.fsencode(self.name), None)
        main = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_int, ctypes.c_void_p)(self.address("main"))
        is_ready = main(1, self._argv) == _READY
        top_level = is_ready and self._entry("initialise", ctypes.c_int64)()
        if not top_level:
            raise MemoryError(f"cannot reserve the address space for {self.name}'s heap")
        self._at_exit = self.function(
            "at_exit", _NOTHING, (), self.schema.helpers["at_exit"]
        ).builtin()
        self._is_loaded = True
        _loaded.add(self)
        gc.callbacks.append(self._after_collection)
        FunctionPlan(self, _NOTHING, self.name, (), top_level).builtin()()

    def _finish(self) -> None:
        """Runs what `at_exit` was given, and flushes the files that are still open."""
        with suppress(ValueError):
            gc.callbacks.remove(self._after_collection)
        if self._is_idle():
            self._at_exit()


@atexit.register
def _finish_all() -> None:
    for library in list(_loaded):
        library._finish()


def _after_fork() -> None:
    for library in list(_loaded):
        library._forked()


os.register_at_fork(after_in_child=_after_fork)
