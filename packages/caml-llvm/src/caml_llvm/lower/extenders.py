"""Classes at run time, which first-class modules and unfinished recursive modules need.

Besides its constructor, such a class has an *extender*: a function that does what `inherit` does.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr
from caml_llvm.lower import code
from caml_llvm.lower.blocks import Block
from caml_llvm.lower.functions import curried
from caml_llvm.lower.late_objects import LateBlueprint
from caml_llvm.lower.objects import Members
from caml_llvm.lower.scope import Scope, Use, Value
from caml_llvm.typer.declarations import ClassArrow, ClassType, class_signature


class Class(Protocol):
    def get(self, use: Use) -> Expr:
        """The constructor."""

    def extend(self, args: list[Expr], members: Members, block: Block) -> None:
        """Adds to `members` all that the class defines, given these arguments."""


def class_arity(type: ClassType) -> int:
    return 1 + class_arity(type.result) if isinstance(type, ClassArrow) else 0


class PackedClass(Value):
    """A function that gives the class's constructor for false, and its extender for true."""

    __slots__ = ("code", "type")

    def __init__(self, code: Expr, type: ClassType) -> None:
        self.code = code
        self.type = type

    def get(self, use: Use) -> Expr:
        return ir.Apply(self.code, (ir.FALSE,))

    def extend(self, args: list[Expr], members: Members, block: Block) -> None:
        call_extender(ir.Apply(self.code, (ir.TRUE,)), self.type, args, members, block)


def pack_class(of: Class, type: ClassType, scope: Scope) -> Expr:
    """The code of a `PackedClass` of this type, which may hide some members."""
    to_inherit = ir.Var("to_inherit")
    body = ir.If(to_inherit, make_extender(of.extend, type, scope), of.get(Use(None, scope)))
    return ir.Lambda(scope.name + ".(class)", (to_inherit,), body)


def make_extender(
    extend: Callable[[list[Expr], Members, Block], None], type: ClassType, scope: Scope
) -> ir.Lambda:
    plan, given, block = ir.Var("plan"), ir.Var("members"), Block()
    params = [ir.Var("argument") for _ in range(class_arity(type))]
    blueprint = LateBlueprint(scope.context, block, plan)
    members = Members(blueprint)
    blueprint.receive(members, class_signature(type), given)
    extend([*params], members, block)
    blueprint.write_code()
    return curried(scope.name + ".(inherit)", [plan, given, *params], block.around(ir.UNIT))


def call_extender(
    extender: Expr, type: ClassType, args: list[Expr], members: Members, block: Block
) -> None:
    blueprint = members.blueprint
    assert isinstance(blueprint, LateBlueprint)
    given = blueprint.hand_down(members, class_signature(type))
    block.run(code.apply(extender, [blueprint.plan, given, *args]))
