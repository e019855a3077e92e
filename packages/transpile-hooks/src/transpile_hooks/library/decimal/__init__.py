"""Decimal arithmetic, after Cowlishaw's General Decimal Arithmetic Specification."""

from ._context import *  # noqa: F403
from ._number import Decimal as Decimal
from ._number import DecimalTuple as DecimalTuple
