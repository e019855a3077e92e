"""Precision, rounding and signals."""

from __future__ import annotations

from typing import Any

from transpile_hooks import js

ROUND_UP = "ROUND_UP"
ROUND_DOWN = "ROUND_DOWN"
ROUND_CEILING = "ROUND_CEILING"
ROUND_FLOOR = "ROUND_FLOOR"
ROUND_HALF_UP = "ROUND_HALF_UP"
ROUND_HALF_DOWN = "ROUND_HALF_DOWN"
ROUND_HALF_EVEN = "ROUND_HALF_EVEN"
ROUND_05UP = "ROUND_05UP"
_MODES = (
    ROUND_CEILING,
    ROUND_FLOOR,
    ROUND_UP,
    ROUND_DOWN,
    ROUND_HALF_UP,
    ROUND_HALF_DOWN,
    ROUND_HALF_EVEN,
    ROUND_05UP,
)
MAX_PREC = MAX_EMAX = 999999999999999999
MIN_EMIN = -999999999999999999
MIN_ETINY = MIN_EMIN - MAX_PREC + 1


def _signal(name: str, *bases: type) -> Any:
    return type(name, bases, {"__module__": "decimal"})


DecimalException = _signal("DecimalException", ArithmeticError)
Clamped = _signal("Clamped", DecimalException)
InvalidOperation = _signal("InvalidOperation", DecimalException)
ConversionSyntax = _signal("ConversionSyntax", InvalidOperation)
DivisionImpossible = _signal("DivisionImpossible", InvalidOperation)
DivisionUndefined = _signal("DivisionUndefined", InvalidOperation, ZeroDivisionError)
InvalidContext = _signal("InvalidContext", InvalidOperation)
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
    "copy_decimal": "canonical",
    "to_sci_string": "__str__",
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
        self.flags, self.traps = flags, traps

    @property
    def prec(self) -> int:
        return self._prec

    @prec.setter
    def prec(self, digits: int) -> None:
        if not isinstance(digits, int):
            raise TypeError("an integer is required")
        if digits < 1:
            raise ValueError("valid range for prec is [1, MAX_PREC]")
        self._prec = digits

    @property
    def rounding(self) -> str:
        return self._rounding

    @rounding.setter
    def rounding(self, mode: str) -> None:
        if mode not in _MODES:
            raise TypeError(f"valid values for rounding are: [{', '.join(_MODES)}]")
        self._rounding = mode

    @property
    def flags(self) -> dict[Any, bool]:
        return self._flags

    @flags.setter
    def flags(self, chosen: Any) -> None:
        self._flags = _table(chosen)

    @property
    def traps(self) -> dict[Any, bool]:
        return self._traps

    @traps.setter
    def traps(self, chosen: Any) -> None:
        self._traps = _table(chosen)

    def _note_rounding(self, is_inexact: bool) -> None:
        """The tables keep the order of `_SIGNALS`, which spares most roundings four look-ups."""
        is_noted = js("$0.$values[3] === true && $0.$values[6] === true", self._flags)
        if is_noted and js("!$0.$values[3] && !$0.$values[6]", self._traps):
            return
        self._note_all(*[Inexact] * is_inexact, Rounded)

    def _note_all(self, *signals: Any) -> None:
        """Set every flag before any trap, whose exception lists those that are trapped."""
        for signal in signals:
            self.flags[signal] = True
        if trapped := [signal for signal in signals if self.traps[signal]]:
            raise trapped[0](trapped)

    def _raise(self, signal: Any, condition: Any = None) -> None:
        self.flags[signal] = True
        if self.traps[signal]:
            raise signal([condition or signal])

    def clear_flags(self) -> None:
        self.flags = ()

    def clear_traps(self) -> None:
        self.traps = ()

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
        """Each operation is the method of its first operand, run under this context."""
        from ._number import Decimal, _operand

        method = None if name[0] == "_" else getattr(Decimal, _METHODS.get(name, name), None)
        if method is None:
            raise AttributeError(f"'decimal.Context' object has no attribute '{name}'")

        def operation(*operands: Any) -> Any:
            with _Using(self):
                return method(*[_operand(each) for each in operands])

        return operation

    def create_decimal(self, num: Any = "0", /) -> Any:
        from ._number import Decimal

        with _Using(self):
            return Decimal(num)._fit()

    def create_decimal_from_float(self, f: float, /) -> Any:
        from ._number import Decimal

        return self.create_decimal(Decimal.from_float(f))

    def radix(self) -> Any:
        return self.create_decimal(10)

    def Etiny(self) -> int:
        return self.Emin - self.prec + 1

    def Etop(self) -> int:
        return self.Emax - self.prec + 1

    __copy__ = copy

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
    is_template = any(context is each for each in (DefaultContext, BasicContext, ExtendedContext))
    _current = context.copy() if is_template else context


class _Using:
    def __init__(self, context: Context) -> None:
        self._context = context

    def __enter__(self) -> Context:
        global _current
        self._outer, _current = _current, self._context
        return self._context

    def __exit__(self, *details: Any) -> None:
        global _current
        _current = self._outer


def localcontext(ctx: Context | None = None, **changes: Any) -> _Using:
    context = (ctx or _current).copy()
    for name, value in changes.items():
        setattr(context, name, value)
    return _Using(context)
