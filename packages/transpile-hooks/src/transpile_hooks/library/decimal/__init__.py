"""Decimal arithmetic, after Cowlishaw's General Decimal Arithmetic Specification."""

from decimal._context import *  # noqa: F403
from decimal._number import Decimal as Decimal
from decimal._number import DecimalTuple as DecimalTuple
