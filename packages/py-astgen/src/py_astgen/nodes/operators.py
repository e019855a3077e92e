"""The operators, which have no fields."""

from compilerkit_core.nodes import Node


class boolop(Node):
    __slots__ = ()


class operator(Node):
    __slots__ = ()


class unaryop(Node):
    __slots__ = ()


class cmpop(Node):
    __slots__ = ()


class And(boolop):
    __slots__ = ()


class Or(boolop):
    __slots__ = ()


class Add(operator):
    __slots__ = ()


class Sub(operator):
    __slots__ = ()


class Mult(operator):
    __slots__ = ()


class MatMult(operator):
    __slots__ = ()


class Div(operator):
    __slots__ = ()


class Mod(operator):
    __slots__ = ()


class Pow(operator):
    __slots__ = ()


class LShift(operator):
    __slots__ = ()


class RShift(operator):
    __slots__ = ()


class BitOr(operator):
    __slots__ = ()


class BitXor(operator):
    __slots__ = ()


class BitAnd(operator):
    __slots__ = ()


class FloorDiv(operator):
    __slots__ = ()


class Invert(unaryop):
    __slots__ = ()


class Not(unaryop):
    __slots__ = ()


class UAdd(unaryop):
    __slots__ = ()


class USub(unaryop):
    __slots__ = ()


class Eq(cmpop):
    __slots__ = ()


class NotEq(cmpop):
    __slots__ = ()


class Lt(cmpop):
    __slots__ = ()


class LtE(cmpop):
    __slots__ = ()


class Gt(cmpop):
    __slots__ = ()


class GtE(cmpop):
    __slots__ = ()


class Is(cmpop):
    __slots__ = ()


class IsNot(cmpop):
    __slots__ = ()


class In(cmpop):
    __slots__ = ()


class NotIn(cmpop):
    __slots__ = ()
