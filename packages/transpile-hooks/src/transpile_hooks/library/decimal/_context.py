"""Precision, rounding and signals."""

from __future__ import annotations

from typing import Any

ROUND_UP = "ROUND_UP"
ROUND_DOWN = "ROUND_DOWN"
ROUND_CEILING = "ROUND_CEILING"
ROUND_FLOOR = "ROUND_FLOOR"
ROUND_HALF_UP = "ROUND_HALF_UP"
ROUND_HALF_DOWN = "ROUND_HALF_DOWN"
ROUND_HALF_EVEN = "ROUND_HALF_EVEN"
ROUND_05UP = "ROUND_05UP"
MAX_PREC = MAX_EMAX = 999999999999999999
MIN_EMIN = -999999999999999999


def _signal(name: str, *bases: type) -> Any:
    return type(name, bases, {"__module__": "decimal"})


DecimalException = _signal("DecimalException", ArithmeticError)
Clamped = _signal("Clamped", DecimalException)
InvalidOperation = _signal("InvalidOperation", DecimalException)
ConversionSyntax = _signal("ConversionSyntax", InvalidOperation)
DivisionImpossible = _signal("DivisionImpossible", InvalidOperation)
DivisionUndefined = _signal("DivisionUndefined", InvalidOperation, ZeroDivisionError)
DivisionByZero = _signal("DivisionByZero", DecimalException, ZeroDivisionError)
FloatOperation = _signal("FloatOperation", DecimalException, TypeError)
Inexact = _signal("Inexact", DecimalException)
Rounded = _signal("Rounded", DecimalException)
Subnormal = _signal("Subnormal", DecimalException)
Overflow = _signal("Overflow", Inexact, Rounded)
Underflow = _signal("Underflow", Inexact, Rounded, Subnormal)
_SIGNALS = (
    Clamped,
    InvalidOperation,
    DivisionByZero,
    Inexact,
    FloatOperation,
    Overflow,
    Rounded,
    Subnormal,
    Underflow,
)
_METHODS = {
    "add": "__add__",
    "subtract": "__sub__",
    "multiply": "__mul__",
    "divide": "__truediv__",
    "power": "__pow__",
    "divide_int": "__floordiv__",
    "remainder": "__mod__",
    "divmod": "__divmod__",
    "plus": "__pos__",
    "minus": "__neg__",
    "abs": "__abs__",
    "create_decimal": "__pos__",
    "create_decimal_from_float": "__pos__",
    "quantize": "quantize",
    "sqrt": "sqrt",
    "exp": "exp",
    "ln": "ln",
    "log10": "log10",
    "normalize": "normalize",
    "compare": "compare",
    "to_integral_value": "to_integral_value",
    "max": "max",
    "min": "min",
}


def _table(chosen: Any) -> dict[Any, bool]:
    return {
        each: bool(chosen[each] if isinstance(chosen, dict) else each in chosen)
        for each in _SIGNALS
    }


class Context:
    __module__ = "decimal"

    def __init__(
        self,
        prec: int = 28,
        rounding: str = ROUND_HALF_EVEN,
        Emin: int = -999999,
        Emax: int = 999999,
        capitals: int = 1,
        clamp: int = 0,
        flags: Any = (),
        traps: Any = (InvalidOperation, DivisionByZero, Overflow),
    ) -> None:
        self.prec, self.rounding, self.Emin, self.Emax = prec, rounding, Emin, Emax
        self.capitals, self.clamp = capitals, clamp
        self.flags, self.traps = _table(flags), _table(traps)

    def _raise(self, signal: Any, condition: Any = None) -> None:
        self.flags[signal] = True
        if self.traps[signal]:
            raise signal([condition or signal])

    def clear_flags(self) -> None:
        self.flags = _table(())

    def clear_traps(self) -> None:
        self.traps = _table(())

    def copy(self) -> Context:
        return Context(
            self.prec,
            self.rounding,
            self.Emin,
            self.Emax,
            self.capitals,
            self.clamp,
            self.flags,
            self.traps,
        )

    def __getattr__(self, name: str) -> Any:
        if name not in _METHODS:
            raise AttributeError(f"'decimal.Context' object has no attribute '{name}'")

        from decimal._number import Decimal

        def operation(first: Any, *others: Any) -> Any:
            with _Using(self):
                return getattr(Decimal(first), _METHODS[name])(*others)

        return operation

    def __repr__(self) -> str:
        flags, traps = [
            ", ".join([s.__name__ for s in _SIGNALS if table[s]])
            for table in (self.flags, self.traps)
        ]
        limits = f"Emin={self.Emin}, Emax={self.Emax}, capitals={self.capitals}, clamp={self.clamp}"
        signals = f"flags=[{flags}], traps=[{traps}]"
        return f"Context(prec={self.prec}, rounding={self.rounding}, {limits}, {signals})"


DefaultContext = Context()
BasicContext = Context(
    9, ROUND_HALF_UP, traps=(Clamped, InvalidOperation, DivisionByZero, Overflow, Underflow)
)
ExtendedContext = Context(9, traps=())
_current = Context()


def getcontext() -> Context:
    return _current


def setcontext(context: Context, /) -> None:
    global _current
    _current = context


class _Using:
    def __init__(self, context: Context) -> None:
        self._context = context

    def __enter__(self) -> Context:
        self._outer = _current
        setcontext(self._context)
        return self._context

    def __exit__(self, *details: Any) -> None:
        setcontext(self._outer)


def localcontext(ctx: Context | None = None, **changes: Any) -> _Using:
    context = (ctx or _current).copy()
    for name, value in changes.items():
        setattr(context, name, _table(value) if name in ("flags", "traps") else value)
    return _Using(context)
