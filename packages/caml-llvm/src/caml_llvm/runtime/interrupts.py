"""What waits for the program to reach a poll: signals, and news from the collector."""

from caml_llvm.runtime import state
from caml_llvm.runtime.machine import address_of, inline, load_volatile, trailing_zeros, unlikely
from caml_llvm.runtime.values import tagged

pending: int = 0
"""Bit n - 1 stands for signal n."""


@inline
def is_interrupted() -> int:
    has_sample = int(state.young_next > state.sample_at)
    return tagged(int(unlikely(load_volatile(address_of(state.interrupted)) | has_sample != 0)))


def caml_set_interrupted(flag: int) -> None:
    state.interrupted = flag


def _record(number: int) -> None:
    global pending
    pending |= 1 << (number - 1 & 63)
    state.interrupted = 1


def caml_signal_recorder() -> int:
    """The C function to install for a signal that has a handler."""
    return address_of(_record)


def caml_next_signal() -> int:
    """Takes one pending signal, or gives 0."""
    global pending
    if pending == 0:
        return 0
    bit = trailing_zeros(pending)
    pending ^= 1 << bit
    return bit + 1
