"""What code asks of Python, if that is what runs it. `embed.native` supplies the answers."""

from caml_llvm.ir.layout import CUSTOM_TAG, FOREIGN_KIND
from caml_llvm.runtime import state
from caml_llvm.runtime.machine import (
    address_of,
    below,
    call,
    inline,
    load_volatile,
    stack_pointer,
    unlikely,
    unseen,
)
from caml_llvm.runtime.values import UNIT, any_tag, kind_of

# The addresses of C functions.
on_limit: int = 0
on_order: int = 0
on_hash: int = 0


@inline
def poll() -> int:
    """The host asks for a turn by raising the stack's limit, which recursion tests anyway."""
    if unlikely(below(stack_pointer(), load_volatile(address_of(state.stack_limit)))):
        raised = reach_limit()
        if raised != 0:
            state.exception = raised
            return 0
    return UNIT


@unseen
def reach_limit() -> int:
    """The exception to raise, or 0."""
    return call(on_limit, 0, 0)


@inline
def is_foreign(value: int) -> bool:
    return any_tag(value) == CUSTOM_TAG and kind_of(value) == FOREIGN_KIND
