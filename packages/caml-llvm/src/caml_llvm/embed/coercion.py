"""Arguments that are not exactly of the expected class: what stands in for them, or why not."""

from __future__ import annotations

import operator
import reprlib
from collections.abc import Iterable, Sequence
from typing import Any

from caml_llvm.embed import abi, schema
from caml_llvm.embed.functions import Place
from caml_llvm.embed.plans import Plan, object_at, word_at
from caml_llvm.embed.schema import Meanings, Term
from caml_llvm.embed.sequences import as_sequence
from caml_llvm.embed.values import Closure, Handle

_BITS = {"int": 63, "int32": 32, "int64": 64, "nativeint": 64}
_EXPECTED = {
    **dict.fromkeys(_BITS, "int"),
    **{"string": "str", "unit": "None", "char": "a str of one character", "exn": "an exception"},
}
_LONGEST_PATH = 24
_ALSO = {
    0: schema.ANYTHING,
    abi.SEEN_INT: schema.Basic("int"),
    abi.SEEN_STRING: schema.Basic("string"),
}


class Refinement(TypeError):
    """A handle has shown what some of the function's type variables stand for.

    Where a call cannot start again, as in a callback's result, it is a plain `TypeError`.
    """

    def __init__(self, expected: Plan, actual: Plan, meanings: Meanings) -> None:
        self.expected, self.actual, self.meanings = expected, actual, meanings

    def __str__(self) -> str:
        return f"expected {self.expected} of any Python objects, got {self.actual}"


class _Misfit(Exception):
    def __init__(self, problem: str = "", kind: type[Exception] = TypeError) -> None:
        self.problem, self.kind = problem, kind


def coerce(plan: Plan, thing: object, top: int) -> object:
    """For a handle, gives its slot. `top` is that of the native code's stack of frames."""
    try:
        return _COERCIONS.get(plan[abi.KIND], _refuse)(plan, thing)
    except _Misfit as misfit:
        problem = misfit.problem or f"expected {_expected(plan)}, got {_described(thing)}"
        raise misfit.kind(f"{location(top)}: {problem}") from None


def location(top: int) -> str:
    """The function, the argument, and the path to the part of it that is being converted."""
    frame = top - abi.FRAME_SIZE
    frames = []
    while word_at(frame + abi.FRAME_NODE):
        frames.append(frame)
        frame -= abi.FRAME_SIZE
    place: Place = object_at(frame + abi.FRAME_OBJECT)
    steps = []
    for frame in frames[::-1][:_LONGEST_PATH]:
        index, case = word_at(frame + abi.FRAME_INDEX) - 1, word_at(frame + abi.FRAME_CASE)
        name = case + abi.CASE_FIELDS + abi.FIELD_SIZE * index + abi.FIELD_NAME
        steps.append(f".{object_at(name)}" if case and word_at(name) else f"[{index}]")
    path = "".join(steps) + "..." * (len(frames) > _LONGEST_PATH)
    return f"{place.description}, at {place.name}{path}" if path else place.description


def reread(original: Any, replacement: Any) -> None:
    """Brings the copy that stands in for a buffer up to date."""
    view = _view(original)
    if view is None:
        return
    if isinstance(replacement, memoryview):
        if not view.c_contiguous:
            replacement[:] = view.tobytes()
    elif isinstance(replacement, list) and view.ndim == 1:
        replacement[:] = _items(original)


def _items(buffer: Any) -> list[object]:
    items: list[object] = buffer.tolist() if hasattr(buffer, "tolist") else list(buffer)
    return items


def write_back(original: Any, replacement: object) -> None:
    """Gives a sequence the contents of the list or memoryview that stood in for it."""
    if isinstance(replacement, memoryview):
        if not memoryview(original).c_contiguous:
            _assign(original, replacement.tolist())
    elif isinstance(replacement, list):
        _assign(original, replacement)


def _assign(original: Any, items: list[Any]) -> None:
    view = _view(original)
    if not hasattr(original, "__setitem__") or (view is not None and view.readonly):
        return
    if hasattr(original, "__array__"):
        is_integral = view is not None and view.format[-1] not in "efdg"
        if is_integral and any([isinstance(item, float) and item % 1 for item in items]):
            raise TypeError(f"OCaml wrote floats to an array of {original.dtype}")
        original[:] = items
    else:
        for index, item in enumerate(items):
            original[index] = item


def _expected(plan: Plan) -> str:
    term = plan.term
    if isinstance(term, schema.Basic):
        return _EXPECTED.get(term.name, term.name)
    if isinstance(term, schema.Function):
        return f"a callable ({plan})"
    if isinstance(term, schema.Container):
        size = f" of {len(term.args)}" if term.kind == "tuple" else ""
        return f"a {'tuple' if size else 'list'}{size} ({plan})"
    is_variant = (
        isinstance(term, schema.Named)
        and not plan.library.schema.declarations[term.index].is_record
    )
    names = ", ".join([kind.__name__ for kind in plan.classes[:8]]) + ", ..." * (
        len(plan.classes) > 8
    )
    return f"{plan} ({names})" if is_variant and names else str(plan)


def _described(thing: object) -> str:
    if isinstance(thing, Handle):
        return str(thing._plan)
    if isinstance(thing, tuple):
        return f"a tuple of {len(thing)}"
    if isinstance(thing, type):
        return f"the class {thing.__name__}"
    return "None" if thing is None else type(thing).__name__


def _view(thing: Any) -> memoryview | None:
    try:
        return memoryview(thing)
    except (TypeError, ValueError):
        return None


def _refuse(plan: Plan, thing: object) -> object:
    raise _Misfit


def _integer(plan: Plan, thing: Any) -> object:
    try:
        number = int(operator.index(thing))
    except TypeError:
        raise _Misfit from None
    bits = _BITS[str(plan)]
    if not -(2 ** (bits - 1)) <= number < 2 ** (bits - 1):
        shown = number if number.bit_length() < 200 else "the number"
        raise _Misfit(f"{shown} does not fit the {bits} bits of OCaml's {plan}", OverflowError)
    return number


def _float(plan: Plan, thing: Any) -> object:
    if isinstance(thing, str | bytes | complex) or not hasattr(thing, "__float__"):
        raise _Misfit
    try:
        return float(thing)
    except OverflowError:
        raise _Misfit("the number is too large for a float", OverflowError) from None
    except TypeError:
        raise _Misfit from None


def _bool(plan: Plan, thing: object) -> object:
    """NumPy's is no subclass of Python's."""
    view = _view(thing)
    if view is None or view.format != "?" or view.ndim:
        raise _Misfit
    return bool(thing)


def _string(plan: Plan, thing: object) -> object:
    if not isinstance(thing, str):
        raise _Misfit
    try:
        return str.encode(thing, "utf-8", "surrogateescape")
    except UnicodeEncodeError as error:
        raise _Misfit(f"UTF-8 cannot hold the lone surrogate at {error.start}") from None


def _char(plan: Plan, thing: object) -> object:
    if not isinstance(thing, str):
        raise _Misfit
    if len(thing) != 1:
        raise _Misfit(f"expected {_expected(plan)}, got {reprlib.repr(thing)}")
    if ord(thing) > 255:
        raise _Misfit(f"{thing!r} does not fit the 8 bits of OCaml's char", OverflowError)
    return chr(ord(thing))


def _bytes(plan: Plan, thing: object) -> object:
    view = _view(thing)
    if view is None or view.itemsize != 1 or not view.ndim:
        raise _Misfit
    return view.cast("B") if view.c_contiguous and view.nbytes else memoryview(bytearray(view))


def _sequence(plan: Plan, thing: Any) -> object:
    if isinstance(thing, str | bytes | bytearray):
        raise _Misfit
    view = _view(thing)
    if view is not None and view.ndim == 1:
        is_native = view.format.lstrip("@=<") == "d" and view.c_contiguous
        if is_native and plan.term == schema.Container("array", (schema.FLOAT,)):
            return view
        return _items(thing)
    if isinstance(thing, Sequence) or (
        hasattr(thing, "__array__") and getattr(thing, "ndim", 0) > 0
    ):
        return list(thing)
    raise _Misfit


def _data(plan: Plan, thing: object) -> object:
    """A constant constructor may be given as its class."""
    if isinstance(thing, type) and thing in plan.classes and not thing.__match_args__:  # type: ignore[attr-defined]
        return thing()
    raise _Misfit


def _unit(plan: Plan, thing: object) -> object:
    if plan.term != schema.DISCARDED:
        raise _Misfit
    return None


def _function(plan: Plan, thing: object) -> object:
    node = plan.library.schema.sequence_node(plan.term)
    if node is not None and isinstance(thing, Iterable) and not isinstance(thing, Handle):
        return as_sequence(plan, node, iter(thing))
    return _handle(plan, thing)


def _handle(plan: Plan, thing: object) -> object:
    if not isinstance(thing, Handle):
        raise _Misfit
    is_ours = thing._plan.library is plan.library
    meanings = _meanings(plan, thing) if is_ours else None
    if meanings is not None and not meanings:
        return thing._slot
    if isinstance(thing, Closure) and isinstance(plan.term, schema.Function):
        return thing.__call__
    if not is_ours:
        raise _Misfit(f"expected {plan}, got {thing._plan} of another loaded module")
    if meanings is None:
        raise _Misfit
    raise Refinement(plan, thing._plan, meanings)


def _meanings(plan: Plan, handle: Handle) -> Meanings | None:
    """What the handle's type says of the plan's variables, or None if the types differ."""
    key = handle._plan, handle._seen
    if key not in plan.fits:
        found: dict[schema.Variable, Term] = {}
        fits = _match(plan.term, handle._plan.term, found, _ALSO.get(handle._seen))
        is_plain = set(found.values()) <= {schema.DYNAMIC}
        plan.fits[key] = frozenset(() if is_plain else found.items()) if fits else None
    return plan.fits[key]


def _match(
    expected: Term, actual: Term, meanings: dict[schema.Variable, Term], also: Term | None
) -> bool:
    """`also` is what else the Python objects in `actual` may be taken for."""
    if actual == schema.ANYTHING or (
        actual == schema.DYNAMIC and also in (expected, schema.ANYTHING)
    ):
        return True
    if isinstance(expected, schema.Variable):
        return meanings.setdefault(expected, actual) == actual
    if schema.head(expected) != schema.head(actual):
        return False
    pairs = zip(schema.parts(expected), schema.parts(actual), strict=True)
    return all([_match(*pair, meanings, also) for pair in pairs])


def _exception(plan: Plan, thing: object) -> object:
    if not isinstance(thing, BaseException):
        raise _Misfit
    return plan.library.exceptions.to_caml(thing)._slot


_COERCIONS = {
    abi.INT: _integer,
    abi.BOXED: _integer,
    abi.FLOAT: _float,
    abi.BOOL: _bool,
    abi.STRING: _string,
    abi.CHAR: _char,
    abi.BYTES: _bytes,
    abi.LIST: _sequence,
    abi.ARRAY: _sequence,
    abi.DATA: _data,
    abi.HANDLE: _handle,
    abi.FUNCTION: _function,
    abi.UNIT: _unit,
    abi.EXCEPTION: _exception,
}
