"""What a caller can choose about a compilation."""

from __future__ import annotations

from typing import NamedTuple


class Options(NamedTuple):
    optimise: bool = True
    native: bool = False
    """Use every feature of this processor; the code may then run on no other."""
    check_ir: bool = False
    """Check the IR after every pass, to find a fault in the compiler."""
