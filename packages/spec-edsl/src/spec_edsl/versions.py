"""All that differs between the bytecode of Python 3.11, 3.12, 3.13 and 3.14."""

from __future__ import annotations

import inspect
import sys
from types import CodeType
from typing import Any, Literal

from bytecode.instr import UNSET, Instr, Label

Op = tuple[str, Any]
"""An instruction to be generated: its name and argument."""

_MINOR = sys.version_info.minor
SUPPORTED = 11 <= _MINOR <= 14

CALLEE_SLOT = 0 if _MINOR >= 13 else 1
"""Which of the two stack slots below a call's arguments holds the callee. The other is NULL."""

EXIT_SLOTS = 2 if _MINOR >= 14 else 1
"""The stack slots that a `with` block holds while it runs."""

HAS_CONST_KEY_MAP = _MINOR < 14

CALL_LEAD: list[Op] = [("NOP", UNSET)] if _MINOR >= 13 else []
"""Goes before a call that starts a handler's range: from 3.13 on, an exception
from a Python callee is looked up at the instruction before the call."""

CONSTANT_LOADS = ("LOAD_CONST", "LOAD_SMALL_INT")
LOCAL_LOADS = (
    "LOAD_FAST",
    "LOAD_FAST_CHECK",
    "LOAD_FAST_BORROW",
    "STORE_FAST_LOAD_FAST",
    "LOAD_DEREF",
)
ATTRIBUTE_LOADS = ("LOAD_ATTR", "LOAD_METHOD")
CALLS = ("CALL", "CALL_FUNCTION_EX")
FUNCTION_MAKERS = ("MAKE_FUNCTION", "SET_FUNCTION_ATTRIBUTE")
RETURNS = ("RETURN_VALUE", "RETURN_CONST")
NO_OPS = ("NOP", "NOT_TAKEN")
CONTAINER_ENDS = (
    *("BUILD_TUPLE", "BUILD_LIST", "END_FOR", "POP_TOP", "POP_ITER"),
    *("STORE_FAST", "STORE_FAST_STORE_FAST", "BINARY_OP", "LIST_APPEND", "LIST_EXTEND"),
)
"""The last instruction of a display, of an operation, or of a comprehension that was inlined."""

_NO_RESULT = (
    *("STORE_", "DELETE_", "POP_", "JUMP", "DICT_", "RETURN_VALUE", "RETURN_CONST", "RESUME"),
    *("LIST_APPEND", "LIST_EXTEND", "SET_ADD", "SET_UPDATE", "MAP_ADD", "MAKE_CELL"),
    *("COPY_FREE_VARS", "SETUP_ANNOTATIONS", "FOR_ITER", "END_FOR", "END_ASYNC_FOR", *NO_OPS),
)


def fuse(instr: Instr, earlier: list[Instr]) -> tuple[str, int, tuple[str, ...]]:
    """Recognise a call or the entry of a `with`, given the last few instructions before it.

    Returns a name that all versions share, how many of the earlier instructions
    belong to it, and the call's keywords.
    """
    name = instr.name
    if name == "BEFORE_WITH":
        return "ENTER", 0, ()
    if name == "CALL_KW":
        return "CALL", 1, _keywords(earlier[-1])
    if name != "CALL":
        return name, 0, ()
    if earlier[-1].name == "LOAD_SPECIAL":
        return "ENTER", 5, ()
    count = int(_MINOR == 11)  # PRECALL
    if earlier[-1 - count].name == "KW_NAMES":
        return "CALL", count + 1, _keywords(earlier[-1 - count])
    return "CALL", count, ()


def _keywords(instr: Any) -> tuple[str, ...]:
    return tuple(instr.arg)


def initial_depth(code: CodeType) -> int:
    """Before 3.13, a generator's first sent value arrives with no instruction that pushes it."""
    return int(_MINOR < 13 and suspends(code))


def suspends(code: CodeType) -> bool:
    return bool(
        code.co_flags & (inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR)
    )


def results(name: str, arg: Any, effect: int, jumped: bool) -> int:
    """How many slots at the top of the stack an instruction leaves new or changed."""
    if name == "ENTER":
        return EXIT_SLOTS + 1
    if fills_call_slots(name, arg):
        return 2
    if name == "STORE_FAST_LOAD_FAST" or (jumped and name.endswith("_OR_POP")):
        return 1
    return max(effect, 0 if name.startswith(_NO_RESULT) else 1)


def fills_call_slots(name: str, arg: Any) -> bool:
    """Whether a load pushes NULL or `self` along with its value."""
    flagged = name in ("LOAD_GLOBAL", "LOAD_ATTR", "LOAD_SUPER_ATTR") and isinstance(arg, tuple)
    return name == "LOAD_METHOD" or (flagged and arg[0])


def loaded_name(arg: Any) -> str:
    """The name in the argument of a load of a global, a variable or an attribute."""
    name: str = arg[-1] if isinstance(arg, tuple) else getattr(arg, "name", arg)
    return name


def stored_name(arg: Any) -> str:
    """The variable that a store gives the top of the stack to."""
    return loaded_name(arg[0] if isinstance(arg, tuple) else arg)


def bound_method_load(name: str, arg: Any) -> list[Op] | None:
    """A replacement for a load of a method, if the callee's slot could otherwise hold `self`."""
    if _MINOR >= 13 or name == "LOAD_GLOBAL" or not fills_call_slots(name, arg):
        return None
    load = (name, (False, *arg[1:])) if _MINOR == 12 else load_attribute(arg)
    return [load, ("PUSH_NULL", UNSET), ("SWAP", 2)]


def load_attribute(name: str) -> Op:
    return "LOAD_ATTR", name if _MINOR == 11 else (False, name)


def load_callee(function: object) -> list[Op]:
    slots: list[Op] = [("PUSH_NULL", UNSET)]
    slots.insert(CALLEE_SLOT, ("LOAD_CONST", function))
    return slots


def call(count: int) -> list[Op]:
    """Call the function directly below its `count` arguments, the first in the slot of `self`."""
    return [("PRECALL", count - 1), ("CALL", count - 1)] if _MINOR == 11 else [("CALL", count - 1)]


def jump_if(condition: Literal["NONE", "FALSE"], label: Label) -> Op:
    return f"POP_JUMP{'_FORWARD' * (_MINOR == 11)}_IF_{condition}", label
