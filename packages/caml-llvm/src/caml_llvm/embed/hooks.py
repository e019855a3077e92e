"""What the native code leaves to Python. Each hook takes two objects and a number."""

from __future__ import annotations

import codecs
import io
import sys
from typing import NoReturn

from caml_llvm.embed import abi, coercion
from caml_llvm.embed.errors import OCamlExit
from caml_llvm.embed.functions import FunctionPlan
from caml_llvm.embed.plans import Plan
from caml_llvm.embed.values import Handle

_WAITS = {
    *[("threading", name) for name in ("wait", "join", "_wait_for_tstate_lock")],
    ("selectors", "select"),
}
"""Where futures, queues, events, joins and asyncio's loop all come to rest."""


class Hooks:
    def __init__(self, name: str) -> None:
        self.name = name
        decoder = codecs.getincrementaldecoder("utf-8")
        self._decoders = {file: decoder("replace") for file in (1, 2)}

    def plan(self, plan: Plan, _: None, __: int) -> None:
        plan.complete()

    def bind(self, handle: Handle, keywords: tuple[str, ...] | None, count: int) -> int:
        assert isinstance(handle._plan, FunctionPlan)
        return handle._plan.bind(count, keywords).address

    def refine(self, handle: Handle, refinement: coercion.Refinement, shape: int) -> int:
        assert isinstance(handle._plan, FunctionPlan)
        return handle._plan.refine(shape, refinement.meanings).address

    def coerce(self, plan: Plan, thing: object, top: int) -> object:
        return coercion.coerce(plan, thing, top)

    def reread(self, original: object, replacement: object, _: int) -> None:
        coercion.reread(original, replacement)

    def write_back(self, original: object, replacement: object, _: int) -> None:
        coercion.write_back(original, replacement)

    def wrap(self, plan: Plan, handle: Handle, value: int) -> object:
        """A closure or an exception is more than its handle."""
        if isinstance(plan, FunctionPlan):
            return plan.closure(handle)
        return plan.library.exceptions.to_python(handle, value)

    def write(self, data: bytes, _: None, file: int) -> None:
        """Through `sys.stdout` and `sys.stderr`, whatever they are now, to keep the order."""
        stream = sys.stdout if file == 1 else sys.stderr
        if isinstance(stream, io.TextIOWrapper):
            stream.flush()
            stream.buffer.write(data)
            stream.buffer.flush()
        elif stream is not None:
            stream.write(self._decoders[file].decode(data))

    def is_waiting(self, _: None, __: None, thread: int) -> bool:
        """Whether a thread that is in a callback may be waiting for this one."""
        frame = sys._current_frames().get(thread)
        return bool(frame and (frame.f_globals.get("__name__"), frame.f_code.co_name) in _WAITS)

    def changed(self, _: None, __: None, top: int) -> NoReturn:
        raise TypeError(f"{coercion.location(top)}: it was deleted or changed while it was read")

    def cycle(self, plan: Plan, _: None, __: int) -> NoReturn:
        raise ValueError(f"a value of type {plan} contains itself, and cannot be converted")

    def exited(self, _: None, __: None, status: int) -> NoReturn:
        raise OCamlExit(status)

    def fail(self, _: None, __: None, reason: int) -> NoReturn:
        if reason == abi.BUSY:
            raise RuntimeError(
                f"{self.name} cannot be called while it waits for a signal handler, "
                "a comparison or a write"
            )
        raise MemoryError(f"{self.name} ran out of memory or was cut off mid-call; load it again")
