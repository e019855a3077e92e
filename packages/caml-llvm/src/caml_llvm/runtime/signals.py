"""Signals that have arrived, and wait for the program to run their handlers."""

from caml_llvm.runtime.machine import address_of, trailing_zeros

pending: int = 0
"""Bit n - 1 stands for signal n."""


def _record(number: int) -> None:
    global pending
    pending |= 1 << (number - 1 & 63)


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
