"""The node types in F#, OCaml, Rust, Haskell and TypeScript."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from py_astgen.readers.shapes import LITERALS
from py_astgen.schema import REQUIRED, SHAPES, Field, Shape
from py_astgen.targets.json_tree import constructor

_NOTICE = "Python's syntax tree, as `py-astgen render` reads it. Made by `py-astgen schema`."

# In F#, OCaml, Rust, Haskell and TypeScript.
_PLAIN = {
    "Identifier": ("string", "string", "String", "String", "string"),
    "str": ("string", "string", "String", "String", "string"),
    "text": ("string", "string", "String", "String", "string"),
    "digits": ("string", "string", "String", "String", "string"),
    "int": ("int", "int", "i32", "Int", "number"),
    "integer": ("int64", "int", "i64", "Integer", "number"),
    "float": ("float", "float", "f64", "Double", 'number | "inf" | "-inf" | "nan"'),
    "bool": ("bool", "bool", "bool", "Bool", "boolean"),
    "bytes": ("byte[]", "int list", "Vec<u8>", "[Word8]", "number[] | string"),
}
_FSHARP, _OCAML, _RUST, _HASKELL, _TYPESCRIPT = range(5)

# Several languages keep types and constructors in one namespace, or reserve these words.
_TYPE_NAMES = {
    "mod": "Mod",
    "expr": "Expr",
    "boolop": "BoolOperator",
    "unaryop": "UnaryOperator",
    "cmpop": "CmpOperator",
    "Value": "Literal",
}


def kinds() -> dict[str, list[Shape]]:
    """The cases of each union and record."""
    found: dict[str, list[Shape]] = {}
    for shape in [*SHAPES.values(), *LITERALS]:
        found.setdefault(shape.kind, []).append(shape)
    return found


def _type_name(kind: str) -> str:
    return _TYPE_NAMES.get(kind) or constructor(Shape(kind, kind, (), tuple))


def _snake(kind: str) -> str:
    name = "".join([f"_{c.lower()}" if c.isupper() else c for c in _type_name(kind)])[1:]
    return "toplevel" if name == "mod" else name


def _type(field: Field, language: int, option: str, many: str) -> str:
    if field.kind in _PLAIN:
        text = _PLAIN[field.kind][language]
    else:
        text = _snake(field.kind) if language == _OCAML else _type_name(field.kind)
    text = option.format(text) if field.optional else text
    return many.format(text) if field.many else text


def _fsharp() -> Iterator[str]:
    yield f"// {_NOTICE}\nmodule PythonAst"
    for index, (kind, shapes) in enumerate(kinds().items()):
        yield f"\n{'and' if index else 'type'} {_type_name(kind)} ="
        for shape in shapes:
            fields = [
                f"{f'``{f.name}``' if f.name in ('module', 'type', 'params') else f.name}: "
                + _type(f, _FSHARP, "{} option", "{} list")
                for f in shape.fields
            ]
            yield f"    | {constructor(shape)}{' of ' * bool(fields)}{' * '.join(fields)}"


def _ocaml() -> Iterator[str]:
    yield f"(* {_NOTICE}\n   Encoders come from ppx_deriving_yojson. *)"
    for index, (kind, shapes) in enumerate(kinds().items()):
        yield f"\n{'and' if index else 'type'} {_snake(kind)} ="
        for shape in shapes:
            types = " * ".join([_type(f, _OCAML, "{} option", "{} list") for f in shape.fields])
            names = ", ".join([field.name for field in shape.fields])
            yield f"  | {constructor(shape)}" + (f" of {types} (* {names} *)" if types else "")
    yield "[@@deriving yojson]"


def _rust_field(shape: Shape, field: Field) -> str:
    text = _type(field, _RUST, "Option<{}>", "Vec<{}>")
    is_record = shape.kind == shape.name
    if not field.many and not is_record and field.kind in ("expr", "pattern", "arguments"):
        text = text.replace(_type_name(field.kind), f"Box<{_type_name(field.kind)}>")
    return f"{'r#' * (field.name == 'type')}{field.name}: {text}"


def _rust() -> Iterator[str]:
    yield f"// {_NOTICE}\nuse serde::{{Deserialize, Serialize}};"
    for kind, shapes in kinds().items():
        yield "\n#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]"
        yield f"pub {'struct' if kind in SHAPES else 'enum'} {_type_name(kind)} {{"
        for shape in shapes:
            fields = [_rust_field(shape, field) for field in shape.fields]
            if kind in SHAPES:
                yield from [f"    pub {field}," for field in fields]
            else:
                yield f"    {shape.name}" + (f" {{ {', '.join(fields)} }}," if fields else ",")
        yield "}"


def _haskell() -> Iterator[str]:
    yield f"-- {_NOTICE}\n{{-# LANGUAGE DeriveAnyClass, DeriveGeneric #-}}"
    yield "module PythonAst where\n"
    yield "import Data.Aeson (FromJSON, ToJSON)\nimport Data.Word (Word8)"
    yield "import GHC.Generics (Generic)"
    for kind, shapes in kinds().items():
        yield f"\ndata {_type_name(kind)}"
        for index, shape in enumerate(shapes):
            types = [_type(field, _HASKELL, "(Maybe {})", "[{}]") for field in shape.fields]
            names = ", ".join([field.name for field in shape.fields])
            head = " ".join(["|" if index else "=", constructor(shape), *types])
            yield f"  {head}" + (f" -- {names}" if names else "")
        yield "  deriving (Eq, Show, Generic, ToJSON, FromJSON)"


def _typescript() -> Iterator[str]:
    yield f"// {_NOTICE}"
    for kind, shapes in kinds().items():
        yield f"\nexport type {_type_name(kind)} ="
        for shape in shapes:
            fields = [
                f"{f.name}{'?' * (f.default is not REQUIRED)}: "
                + _type(f, _TYPESCRIPT, "{} | null", "Array<{}>")
                for f in shape.fields
            ]
            members = "; ".join([f'_type: "{shape.name}"', *fields])
            yield f"  | {{ {members} }}" + ";" * (shape is shapes[-1])


_LANGUAGES: dict[str, Callable[[], Iterator[str]]] = {
    "fsharp": _fsharp,
    "ocaml": _ocaml,
    "rust": _rust,
    "haskell": _haskell,
    "typescript": _typescript,
}


def declarations(language: str) -> str:
    return "\n".join(_LANGUAGES[language]()) + "\n"
