"""The types, constructors and exceptions that exist before any unit does."""

from __future__ import annotations

from caml_llvm.typer.declarations import (
    INJECTIVE,
    INVARIANT,
    NEGATIVE,
    POSITIVE,
    WEAK,
    Constructor,
    TypeDecl,
)
from caml_llvm.typer.paths import Ident
from caml_llvm.typer.types import GENERIC, Con, Tuple, Type, Var

TYPES: dict[str, Ident] = {}
EXCEPTIONS: dict[str, Ident] = {}
_COVARIANT = POSITIVE | INJECTIVE


def _type(name: str, *variance: int, immediate: bool = False, extensible: bool = False) -> Ident:
    params = [Var(GENERIC) for _ in variance]
    decl = TypeDecl(params, variance=variance, immediate=immediate, extensible=extensible)
    TYPES[name] = Ident("type", name, decl)
    return TYPES[name]


def _itself(ident: Ident) -> Type:
    return Con(GENERIC, ident, ident.info.params)


def _constructors(ident: Ident, *cases: tuple[str, int, list[Type]]) -> list[Constructor]:
    made: list[Constructor] = []
    made += [Constructor(name, args, _itself(ident), tag, made) for name, tag, args in cases]
    ident.info.constructors = made
    return made


def _exception(name: str, *args: Type) -> None:
    ident = EXCEPTIONS[name] = Ident("extension", name)
    ident.info = Constructor(name, args, _itself(EXN), extension=ident)


INT = _type("int", immediate=True)
CHAR = _type("char", immediate=True)
STRING = _type("string")
BYTES = _type("bytes")
FLOAT = _type("float")
BOOL = _type("bool", immediate=True)
UNIT = _type("unit", immediate=True)
EXN = _type("exn", extensible=True)
EFF = _type("eff", INVARIANT, extensible=True)
CONTINUATION = _type("continuation", NEGATIVE | WEAK | INJECTIVE, _COVARIANT)
ARRAY = _type("array", INVARIANT)
LIST = _type("list", _COVARIANT)
OPTION = _type("option", _COVARIANT)
INT32 = _type("int32")
INT64 = _type("int64")
NATIVEINT = _type("nativeint")
LAZY = _type("lazy_t", _COVARIANT)
FLOATARRAY = _type("floatarray")
EXTENSION_CONSTRUCTOR = _type("extension_constructor")

FALSE, TRUE = _constructors(BOOL, ("false", 0, []), ("true", 1, []))
(UNIT_VALUE,) = _constructors(UNIT, ("()", 0, []))
NIL, CONS = _constructors(LIST, ("[]", 0, []), ("::", 0, [*LIST.info.params, _itself(LIST)]))
NONE, SOME = _constructors(OPTION, ("None", 0, []), ("Some", 0, OPTION.info.params))

for _name in ("Match_failure", "Assert_failure", "Undefined_recursive_module"):
    _exception(_name, Tuple(GENERIC, [_itself(STRING), _itself(INT), _itself(INT)]))
for _name in ("Invalid_argument", "Failure", "Sys_error"):
    _exception(_name, _itself(STRING))
for _name in (
    "Out_of_memory",
    "Not_found",
    "End_of_file",
    "Division_by_zero",
    "Stack_overflow",
    "Sys_blocked_io",
):
    _exception(_name)
