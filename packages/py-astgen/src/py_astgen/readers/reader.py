"""Reading a foreign tree by the schema. Subclasses say how their trees spell a node."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any

from compilerkit_core.depth import deep_recursion
from compilerkit_core.diagnostics import did_you_mean
from py_astgen.errors import Step, TreeError, brief
from py_astgen.readers.shapes import CASES, ROOT, simplified
from py_astgen.schema import REQUIRED, SHAPES, Field, Shape

Read = Callable[[Any], Any]

MAX_FRAMES = 1_000_000
POSITIONS = frozenset(["ctx", "lineno", "coloffset", "endlineno", "endcoloffset", "span"])
"""Fields, in their simplified spelling, that a foreign node may have without meaning anything."""

_KIND_NAMES = {
    ROOT: "a module, a statement or an expression",
    "mod": "a module",
    "stmt": "a statement",
    "expr": "an expression",
    "pattern": "a pattern",
    "type_param": "a type parameter",
    "boolop": "`And` or `Or`",
    "operator": "a binary operator",
    "unaryop": "a unary operator",
    "cmpop": "a comparison operator",
    "Value": "a literal",
}


class Mismatch(Exception):
    """A value of the wrong shape. Each level adds its steps, innermost first, on the way out."""

    def __init__(self, expected: str, found: str, help: str | None = None) -> None:
        self.reason = f"expected {expected}, found {found}"
        self.help = help
        self.steps: list[Step] = []


def kind_name(kind: str) -> str:
    return _KIND_NAMES.get(kind, f"`{kind}`")


def shapes_for(kind: str, tag: str) -> list[Shape]:
    cases = CASES[kind]
    if shapes := cases.get(tag) or cases.get(simplified(tag)):
        return shapes
    if known := SHAPES.get(tag) or CASES[ROOT].get(tag, [None])[0]:
        hint = "wrap it in `Expr`" if (kind, known.kind) == ("stmt", "expr") else None
        what = f", which is {kind_name(known.kind)}" if known.kind != tag else ""
        raise Mismatch(kind_name(kind), f"`{tag}`{what}", hint)
    names = [shapes[0].name for shapes in cases.values()]
    raise Mismatch(kind_name(kind), f"the unknown case {brief(tag)}", did_you_mean(tag[:40], names))


def _signature(shape: Shape) -> str:
    return f"`{shape.name}({', '.join([field.name for field in shape.fields])})`"


def by_count(shapes: list[Shape], count: int) -> Shape:
    """The shape that `count` fields in order make. Fields with defaults may be left off."""
    for shape in shapes:
        rest = shape.fields[count:]
        if count <= len(shape.fields) and all([field.default is not REQUIRED for field in rest]):
            return shape
    raise Mismatch(f"the fields of {_signature(shapes[0])}", f"{count} field{'s' * (count != 1)}")


def by_names(shapes: list[Shape], names: Collection[str]) -> tuple[Shape, list[str | None]]:
    """The shape that has these fields, and for each of its own, the name that it goes by."""
    given = {simplified(name): name for name in names}
    for shape in shapes:
        wanted = [simplified(field.name) for field in shape.fields]
        if len(given) == len(names) and given.keys() - POSITIONS <= set(wanted):
            found = [given.get(name) for name in wanted]
            for field, name in zip(shape.fields, found, strict=True):
                if name is None and absent(field) is REQUIRED:
                    raise Mismatch(f"the fields of {_signature(shape)}", f"no `{field.name}`")
            return shape, found
    listed = ", ".join([f"`{name}`" for name in list(names)[:12]])
    raise Mismatch(f"the fields of {_signature(shapes[0])}", listed)


def absent(field: Field) -> Any:
    """What a field is taken to hold when a node with named fields lacks it."""
    if field.default is not REQUIRED:
        return field.default
    return () if field.many else None if field.optional else REQUIRED


def needs_no_reading(field: Field) -> type | None:
    """The commonest type whose values a field takes as they are, which saves a call for each."""
    if field.many:
        return None
    if field.optional:
        return type(None)
    return str if field.kind in ("Identifier", "text") else None


def with_room(read: Read, tree: object) -> Any:
    """Raising the recursion limit would cost a small tree a tenth of its time."""
    try:
        return read(tree)
    except RecursionError:
        pass
    with deep_recursion(MAX_FRAMES):
        return read(tree)


class Reader:
    """Makes, once for each field, a function that checks and converts its values."""

    path_root = ""

    def __init__(self) -> None:
        self._kinds: dict[str, Read] = {
            "Identifier": self.string,
            "str": self.string,
            "int": self.small_integer,
            "bool": self.flag,
            "context": self.context,
        }

    def node_reader(self, kind: str) -> Read:
        raise NotImplementedError

    def describe(self, value: object) -> str:
        return brief(value)

    def optional(self, read: Read) -> Read:
        return lambda value: None if value is None else read(value)

    def kind_reader(self, kind: str) -> Read:
        if kind not in self._kinds:
            self._kinds[kind] = self.node_reader(kind)
        return self._kinds[kind]

    def field_readers(self, shape: Shape) -> list[Read]:
        readers = []
        for field in shape.fields:
            read = self.kind_reader(field.kind)
            read = self.optional(read) if field.optional else read
            readers.append(self.many(read) if field.many else read)
        return readers

    def many(self, read: Read) -> Read:
        def read_all(values: Sequence[Any]) -> list[Any]:
            if type(values) is not list and not isinstance(values, list | tuple):
                raise Mismatch("a list", self.describe(values))
            items: list[Any] = []
            try:
                for value in values:
                    items.append(read(value))
            except Mismatch as mismatch:
                mismatch.steps.append(len(items))
                raise mismatch.with_traceback(None) from None
            return items

        return read_all

    def string(self, value: object) -> str:
        if isinstance(value, str):
            return value
        raise Mismatch("a string", self.describe(value))

    def small_integer(self, value: object) -> int:
        if isinstance(value, int):
            return int(value)
        raise Mismatch("an integer", self.describe(value))

    def flag(self, value: object) -> bool:
        if isinstance(value, bool):
            return value
        raise Mismatch("true or false", self.describe(value))

    def context(self, value: object) -> None:
        """A context is implied by a node's place, but anything else here would be lost."""
        text = self.describe(value).lower()
        if value is not None and not any([word in text for word in ("load", "store", "del")]):
            raise Mismatch("`Load`, `Store`, `Del` or nothing", self.describe(value))

    def read(self, tree: object, is_list: bool, kind: str = ROOT) -> Any:
        read = self.many(self.kind_reader("stmt")) if is_list else self.kind_reader(kind)
        try:
            return with_room(read, tree)
        except Mismatch as error:
            steps = error.steps[::-1]
            raise TreeError(
                "wrong-type", error.reason, steps, None, error.help, self.path_root
            ) from None
        except RecursionError:
            reason = "the tree holds itself, or is nested too deeply"
            raise TreeError("too-deep", reason, root=self.path_root) from None
