"""The abstract classes of numbers."""

from abc import ABCMeta, abstractmethod, update_abstractmethods
from typing import Any


class Number(metaclass=ABCMeta):
    __slots__ = ()

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        if cls.__name__ in getattr(other, "_abstract_bases", ()):
            return True
        return NotImplemented


def _refuse(self: Any, *args: Any) -> Any:
    raise NotImplementedError


_missing = abstractmethod(_refuse)


def _requiring(names: str) -> Any:
    """Makes these special methods abstract."""

    def decorate(cls: Any) -> Any:
        for name in names.split():
            setattr(cls, f"__{name}__", _missing)
        return update_abstractmethods(cls)

    return decorate


@_requiring("complex add radd neg pos mul rmul truediv rtruediv pow rpow abs eq")
class Complex(Number):
    __slots__ = ()

    @property
    @abstractmethod
    def real(self) -> Any: ...

    @property
    @abstractmethod
    def imag(self) -> Any: ...

    conjugate = _missing

    def __bool__(self: Any) -> bool:
        return self != 0

    def __sub__(self: Any, other: Any) -> Any:
        return self + -other

    def __rsub__(self: Any, other: Any) -> Any:
        return -self + other


@_requiring("float trunc floor ceil round floordiv rfloordiv mod rmod lt le")
class Real(Complex):
    __slots__ = ()

    @property
    def real(self: Any) -> Any:
        return +self

    @property
    def imag(self) -> Any:
        return 0

    def conjugate(self: Any) -> Any:
        return +self

    def __complex__(self: Any) -> complex:
        return complex(float(self))

    def __divmod__(self: Any, other: Any) -> Any:
        return self // other, self % other

    def __rdivmod__(self: Any, other: Any) -> Any:
        return other // self, other % self


class Rational(Real):
    __slots__ = ()

    @property
    @abstractmethod
    def numerator(self) -> Any: ...

    @property
    @abstractmethod
    def denominator(self) -> Any: ...

    def __float__(self) -> float:
        return int(self.numerator) / int(self.denominator)


@_requiring("int lshift rlshift rshift rrshift and rand xor rxor or ror invert")
class Integral(Rational):
    __slots__ = ()

    @property
    def numerator(self: Any) -> Any:
        return +self

    @property
    def denominator(self) -> Any:
        return 1

    def __index__(self: Any) -> int:
        return int(self)

    def __float__(self: Any) -> float:
        return float(int(self))


Number.register(complex)
Number.register(float)
Number.register(int)
Complex.register(complex)
Complex.register(float)
Complex.register(int)
Real.register(float)
Real.register(int)
Rational.register(int)
Integral.register(int)
