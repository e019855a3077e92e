"""Calling OCaml from Python: the cost of crossing, and the speed of the code beyond."""

from __future__ import annotations

import ctypes
import ctypes.util
import gc
import importlib
import os
import subprocess
import sys
from array import array
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import caml_llvm
from benchmarks.caml_llvm import kernels
from benchmarks.harness.model import Call, Case, Contender, Context, Missing, Process

PROGRAMS = Path(__file__).parent / "programs" / "embedded"
MILLION = 1_000_000
KERNELS = {
    "fibonacci": (41, 27),
    "collatz": (1_500_000, 15_000),
    "mandelbrot": (1600, 150),
    "edit_distance": (12_000, 500),
    "search_tree": (3 * MILLION, 30_000),
}
"""Each one's size against its own executable, and a size that CPython can manage."""

_NOT_NUMERIC = {"search_tree"}
_CALLS = 10_000
_CROSSING = "calls from Python"


@cache
def _module(name: str) -> ModuleType:
    return caml_llvm.load(PROGRAMS / f"{name}.ml")


def cases(context: Context) -> Iterator[Case]:
    makers: dict[str, Callable[[str], Case]] = {
        "scalar call": _scalar_call,
        "a million ints in": _ints_in,
        "a million ints out": _ints_out,
        "a million floats in, from a buffer": _floats_in,
        "100,000 records in": _records_in,
        "callback": _callback,
        "load, cached": _cached_load,
    }
    for kernel in list(KERNELS)[:: 2 if context.quick else 1]:
        makers[f"{kernel}, loaded"] = partial(_against_executable, kernel, context.scratch)
        makers[f"{kernel}, in Python"] = partial(_against_python, kernel)
    for name, make in makers.items():
        if context.wanted(name):
            yield make(name)


def _calls(function: Callable[[int], int], count: int = _CALLS) -> int:
    result = 0
    for number in range(count):
        result = function(number)
    return result


def _resident_kilobytes() -> int:
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") >> 10


def _scalar_call(name: str) -> Case:
    """The bare call has no `argtypes`, which is the quickest way that ctypes has."""
    ours, bare = _module("crossing").abs, ctypes.CDLL(ctypes.util.find_library("c")).abs
    _calls(ours, MILLION)
    before = _resident_kilobytes()
    _calls(ours, MILLION)
    return Case(
        name,
        Call("caml-llvm", partial(_calls, ours), _CALLS),
        [Call("ctypes", partial(_calls, bare), _CALLS)],
        _CROSSING,
        goal=1 / 2,
        facts={"growth over a million calls, KB": _resident_kilobytes() - before},
    )


def _ints_in(name: str) -> Case:
    items = list(range(MILLION))
    ours = Call("caml-llvm", partial(_module("crossing").length, items))
    return Case(name, ours, [Call("array", lambda: len(array("q", items)))], _CROSSING, goal=1 / 3)


def _ints_out(name: str) -> Case:
    ours = Call("caml-llvm", partial(_module("crossing").range, MILLION))
    return Case(name, ours, [Call("array", array("q", range(MILLION)).tolist)], _CROSSING)


def _floats_in(name: str) -> Case:
    numbers = array("d", range(MILLION))
    ours = Call("caml-llvm", partial(_module("crossing").sum, numbers))
    return Case(name, ours, [Call("CPython", partial(sum, numbers))], _CROSSING)


def _records_in(name: str) -> Case:
    module = _module("crossing")
    items = [module.item(f"item {n}", n / 4, n) for n in range(100_000)]
    peer = Call("CPython", lambda: sum([item.count for item in items]))
    return Case(name, Call("caml-llvm", partial(module.units, items)), [peer], _CROSSING)


def _callback(name: str) -> Case:
    def double(number: int) -> int:
        return 2 * number

    ours = Call("caml-llvm", partial(_module("crossing").repeat, double, _CALLS), _CALLS)
    through_c = ctypes.CFUNCTYPE(ctypes.c_long, ctypes.c_long)(double)
    peer = Call("ctypes", lambda: sum(map(through_c, range(1, _CALLS + 1))), _CALLS)
    return Case(name, ours, [peer], _CROSSING)


def _cached_load(name: str) -> Case:
    code = f"import caml_llvm; print(caml_llvm.load({str(PROGRAMS / 'kernels.ml')!r}).collatz(9))"
    return Case(name, Process("caml-llvm", [sys.executable, "-c", code]), group="start-up")


def _against_executable(kernel: str, scratch: Path, name: str) -> Case:
    size, source = KERNELS[kernel][0], scratch / f"{kernel}.ml"
    main = f"let () = print_int ({kernel} (int_of_string Sys.argv.(1)))\n"
    source.write_text((PROGRAMS / "kernels.ml").read_text() + main)
    subprocess.run([sys.executable, "-m", "caml_llvm", "build", "--native", source], check=True)
    ours = Call("caml-llvm", partial(getattr(_module("kernels"), kernel), size))
    peer = Process("executable", [source.with_suffix(""), str(size)], output=int)
    return Case(name, ours, [peer], "loaded code against its executable", goal=1 / 1.1)


def _against_python(kernel: str, name: str) -> Case:
    size, function = KERNELS[kernel][1], getattr(kernels, kernel)
    peers: list[Contender] = [Call("CPython", partial(function, size))]
    if kernel not in _NOT_NUMERIC:
        peers.append(_numba(function, size))
    ours = Call("caml-llvm", partial(getattr(_module("kernels"), kernel), size))
    return Case(name, ours, peers, "loaded code against Python")


def _numba(function: FunctionType, size: int) -> Contender:
    try:
        numba = importlib.import_module("numba")
    except ImportError:
        return Missing("Numba", "needs the `bench` extra")
    # A recursive function must find the compiled form under its own name.
    scope: dict[str, Any] = {"__name__": function.__module__}
    compiled = numba.njit("int64(int64)")
    scope[function.__name__] = compiled(FunctionType(function.__code__, scope))
    return Call("Numba", partial(scope[function.__name__], size))
