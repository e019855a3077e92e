"""Whether a class fits a class type."""

from __future__ import annotations

from caml_llvm.typer.compare import RIGID_LEVEL, rigid_variables
from caml_llvm.typer.copying import Memo, copy_generic
from caml_llvm.typer.declarations import ClassArrow, ClassDecl, ClassSignature, ClassType
from caml_llvm.typer.levels import Mismatch
from caml_llvm.typer.substitution import class_type_parts, map_class_type
from caml_llvm.typer.types import Type
from caml_llvm.typer.unify import unify


def class_problem(actual: ClassDecl, wanted: ClassDecl) -> str | None:
    """Why a declaration does not do for another, or None if it does."""
    if len(actual.params) != len(wanted.params):
        return "the number of type parameters is not the same"
    loose: Memo = {}
    rigid = rigid_variables([*wanted.params, *class_type_parts(wanted.type)])
    for a, b in zip(actual.params, wanted.params, strict=True):
        a, b = copy_generic(a, RIGID_LEVEL, loose), copy_generic(b, RIGID_LEVEL, rigid)
        if problem := _differs("a type parameter", a, b):
            return problem
    return class_type_problem(
        map_class_type(actual.type, lambda part: copy_generic(part, RIGID_LEVEL, loose)),
        map_class_type(wanted.type, lambda part: copy_generic(part, RIGID_LEVEL, rigid)),
    )


def class_type_problem(actual: ClassType, wanted: ClassType) -> str | None:
    """Unifies the two as far as they fit."""
    if isinstance(actual, ClassSignature) and isinstance(wanted, ClassSignature):
        return _members_problem(actual, wanted) or _types_problem(actual, wanted)
    if not isinstance(actual, ClassArrow) or not isinstance(wanted, ClassArrow):
        return "the number of parameters is not the same"
    if actual.label != wanted.label:
        return "the labels of the parameters are not the same"
    problem = _differs("a parameter", actual.param, wanted.param)
    return problem or class_type_problem(actual.result, wanted.result)


def _members_problem(actual: ClassSignature, wanted: ClassSignature) -> str | None:
    for name in sorted(wanted.methods.keys() - actual.methods.keys()):
        return f"the method `{name}` is missing"
    for name in sorted(wanted.variables.keys() - actual.variables.keys()):
        return f"the instance variable `{name}` is missing"
    for name, method in actual.methods.items():
        required = wanted.methods.get(name)
        if not method.private and (required is None or required.private):
            return f"the public method `{name}` cannot be hidden"
        if method.virtual and not (required and required.virtual):
            return f"the method `{name}` is virtual"
    for name, variable in actual.variables.items():
        stated = wanted.variables.get(name)
        if variable.virtual and not (stated and stated.virtual):
            return f"the instance variable `{name}` is virtual"
        if stated and stated.mutable and not variable.mutable:
            return f"the instance variable `{name}` is not mutable"
    return None


def _types_problem(actual: ClassSignature, wanted: ClassSignature) -> str | None:
    pairs = [("the object", actual.self_type, wanted.self_type)]
    pairs += [(f"`{n}`", actual.methods[n].type, m.type) for n, m in wanted.methods.items()]
    pairs += [(f"`{n}`", actual.variables[n].type, v.type) for n, v in wanted.variables.items()]
    return next(filter(None, [_differs(*pair) for pair in pairs]), None)


def _differs(what: str, actual: Type, wanted: Type) -> str | None:
    try:
        unify(actual, wanted)
    except Mismatch:
        return f"{what} has type `{actual}`, but `{wanted}` is required"
    return None
