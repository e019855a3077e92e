"""The ways in which naming a part of the library changes how a whole program behaves."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from caml_llvm.typer.declarations import Constructor
from caml_llvm.typer.definitions import normalize
from caml_llvm.typer.paths import Dot, Path, UnitIdent, roots

# With any of these, ocamlopt links Printexc, which then reports uncaught exceptions.
_LINK_PRINTEXC = frozenset(
    [
        "Digest",
        "Effect",
        "Ephemeron",
        "Filename",
        "Fun",
        "Gc",
        "Hashtbl",
        "In_channel",
        "MoreLabels",
        "Out_channel",
        "Printexc",
        "Random",
    ]
)
_HOOKS = ("register_printer", "set_uncaught_exception_handler")
_BACKTRACE_READERS = (
    "get_backtrace",
    "get_raw_backtrace",
    "print_backtrace",
    "set_uncaught_exception_handler",
)
_FINALISERS = ("finalise", "finalise_last", "create_alarm")


class Uses(NamedTuple):
    printexc: bool
    exception_hooks: bool
    """Whether the program may change how an uncaught exception is reported."""
    signal_handlers: bool
    profiles: bool
    """Whether the program names `Gc.Memprof`."""
    collector_callbacks: bool
    """Whether it may have a profile, a finaliser or an alarm."""
    backtraces: bool
    """Whether it can read a call stack, or both record a backtrace and read it."""
    lifetimes: bool
    """Whether it can tell when a value is collected."""


def survey(used: Iterable[Path | Constructor]) -> Uses:
    printexc = hooks = False
    units: set[str | None] = set()
    # A name counts wherever it comes from, since `include` and functors hide its origin.
    names: set[str] = set()
    for each in used:
        names.add(each.name)
        path = each.extension if isinstance(each, Constructor) else each
        if path is not None:
            unit = _library_unit(path)
            units.add(unit)
            if isinstance(path, Dot):
                names.add(normalize(path.parent).name)
            # `Fun.id` is a primitive, and links nothing.
            printexc |= unit in _LINK_PRINTEXC and (unit, path.name) != ("Fun", "id")
            hooks |= unit == "Printexc" and (path.kind == "module" or path.name in _HOOKS)
    signal_handlers = not names.isdisjoint(["Signal_handle", "catch_break"])
    profiles = "Gc" in units and "Memprof" in names
    callbacks = profiles or ("Gc" in units and not names.isdisjoint(_FINALISERS))
    lifetimes = callbacks or not units.isdisjoint(["Weak", "Ephemeron"])
    records = "record_backtrace" in names and not names.isdisjoint(_BACKTRACE_READERS)
    backtraces = profiles or (printexc and (records or "get_callstack" in names))
    return Uses(printexc, hooks, signal_handlers, profiles, callbacks, backtraces, lifetimes)


def _library_unit(path: Path) -> str | None:
    module = path.parent if isinstance(path, Dot) and path.kind != "module" else path
    root = roots(normalize(module))[0] if module.kind == "module" else None
    return root.name if isinstance(root, UnitIdent) and root.in_library else None
