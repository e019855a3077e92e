"""The abstract classes of numbers, for `isinstance`."""

from abc import ABCMeta


class Number(metaclass=ABCMeta):
    __slots__ = ()

    @classmethod
    def __subclasshook__(cls, other: type) -> object:
        if cls.__name__ in getattr(other, "_abstract_bases", ()):
            return True
        return NotImplemented


class Complex(Number):
    __slots__ = ()


class Real(Complex):
    __slots__ = ()


class Rational(Real):
    __slots__ = ()


class Integral(Rational):
    __slots__ = ()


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
