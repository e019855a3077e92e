"""What an `external` says besides its type: its names, and how its operands are passed."""

from __future__ import annotations

from caml_llvm.syntax import ast
from caml_llvm.typer import predefined
from caml_llvm.typer.declarations import Primitive
from caml_llvm.typer.errors import error
from caml_llvm.typer.expand import expand_private, is_immediate
from caml_llvm.typer.types import Arrow, Con, Type, resolve
from caml_llvm.typer.warnings import has_attribute
from compilerkit_core.nodes import walk
from compilerkit_core.source import Span

_FORMS = ("unboxed", "untagged")
_BOXED = (predefined.FLOAT, predefined.INT32, predefined.INT64, predefined.NATIVEINT)
_MAX_BYTECODE_ARITY = 5


def check_primitive(written: ast.ValueSpec, type: Type) -> Primitive:
    operands = _operands(written.type, type)
    forms = tuple([_form(written, *operand) for operand in operands])
    arity, noalloc = len(operands) - 1, has_attribute(written, "noalloc")
    name, *others = written.primitive
    # Before attributes, the words "noalloc" and "float" stood among the names.
    if others[:1] == ["noalloc"]:
        _require(not noalloc, 'this has both "noalloc" and `[@@noalloc]`', written.span)
        others, noalloc = others[1:], True
    if others[1:2] == ["float"]:
        _require(not any(forms), 'this has both "float" and an attribute for it', written.span)
        forms, noalloc = ("unboxed",) * len(forms), True
    is_builtin = name.startswith("%")
    _require(arity > 0 or is_builtin, "an external must be a function", written.type.span)
    if any(forms) or (arity > _MAX_BYTECODE_ARITY and not is_builtin):
        _require(bool(others), "this external needs a bytecode and a native name", written.span)
    return Primitive((name, *others[:1]), arity, forms, noalloc)


def _require(condition: bool, message: str, span: Span) -> None:
    if not condition:
        raise error("bad-external", message, span)


def _operands(written: ast.CoreType, type: Type) -> list[tuple[ast.CoreType, Type]]:
    """The parameters, and last the result."""
    written = written.type if isinstance(written, ast.TPoly) else written
    operands = []
    while isinstance(written, ast.TArrow) and isinstance(type := resolve(type), Arrow):
        _require(not _forms_on(written), "a function cannot be unboxed or untagged", written.span)
        operands.append((written.param, type.param))
        written, type = written.result, type.result
    return [*operands, (written, type)]


def _forms_on(node: ast.Attributed) -> list[str]:
    return [form for form in _FORMS if has_attribute(node, form)]


def _form(external: ast.ValueSpec, written: ast.CoreType, type: Type) -> str:
    for part in walk(written):
        if part is not written and isinstance(part, ast.Attributed):
            message = "only a whole parameter or result can be unboxed or untagged"
            _require(not _forms_on(part), message, part.span)
    forms = _forms_on(external) + _forms_on(written)
    _require(len(forms) < 2, "this is unboxed or untagged more than once", written.span)
    if forms == ["untagged"]:
        _require(is_immediate(type), "only a type like `int` can be untagged", written.span)
    if forms == ["unboxed"]:
        head = expand_private(type)
        message = "only `float`, `int32`, `int64` and `nativeint` can be unboxed"
        _require(isinstance(head, Con) and head.path in _BOXED, message, written.span)
    return "".join(forms)
