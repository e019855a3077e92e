"""What a module's contents are called in Python. Loaded modules and stubs agree through this."""

from __future__ import annotations

import keyword
from typing import Literal, NamedTuple

from caml_llvm.embed.schema import Case, Field, Module, Schema, Value


class Member(NamedTuple):
    """A type or an exception is known by its number, and a constructor by its type's too."""

    kind: Literal["type", "constructor", "exception"]
    number: int
    case: int = 0


def python_name(name: str) -> str:
    """`from` is `from_`, and `x'` is `x_`. An operator keeps its name, for `getattr`."""
    name = name.replace("'", "_")
    return name + "_" if keyword.iskeyword(name) else name


def distinct(names: list[str]) -> list[str]:
    """Python's names for these. One that had to change gives way to one that did not."""
    taken = {name for name in names if python_name(name) == name}
    chosen = []
    for name in names:
        candidate = python_name(name)
        while candidate != name and candidate in taken:
            candidate += "_"
        taken.add(candidate)
        chosen.append(candidate)
    return chosen


def field_names(fields: tuple[Field, ...]) -> list[str]:
    """Python would mangle a name with two leading underscores."""
    names = [field.name or f"_{index}" for index, field in enumerate(fields)]
    return distinct([f"field{name}" if name.startswith("__") else name for name in names])


def class_name(qualified: str) -> str:
    name = python_name(qualified.rpartition(".")[2])
    return name if name.isidentifier() else "anonymous"


def case_key(index: int, position: int, case: Case) -> object:
    """Equal for the cases that share a class, as one polymorphic variant does in all types."""
    return (case.name, len(case.fields)) if case.layout == "hashed" else (index, position)


def attributes(schema: Schema, module: Module) -> dict[str, Value | Module | Member]:
    """Where names clash, values and modules come first, and later definitions before earlier."""
    own: list[Value | Module] = [*module.values, *module.modules]
    found: dict[str, Value | Module | Member] = {}
    found.update(zip(distinct([each.name for each in own]), own, strict=True))

    tags: dict[object, tuple[str, Member]] = {}

    def offer(name: str, member: Member) -> None:
        found.setdefault(python_name(name), member)

    def offer_constructors(index: int) -> None:
        declaration = schema.declarations[index]
        for position, case in enumerate(() if declaration.is_record else declaration.cases):
            member = Member("constructor", index, position)
            if case.layout == "hashed":
                tags.setdefault(case_key(index, position, case), (case.name, member))
            elif case.name.isidentifier() or "'" in case.name:
                offer(case.name, member)

    for name, number in module.exceptions.items():
        offer(name, Member("exception", number))
    for name, index in reversed(module.types.items()):
        offer_constructors(index)
        offer(name, Member("type", index))
    if module is schema.root:
        # Those of other modules that its functions use, such as `Ok`, and `Not_found`.
        declared = _declared(module)
        for index, declaration in enumerate(schema.declarations):
            if index not in declared:
                offer_constructors(index)
                if declaration.is_record:
                    offer(class_name(declaration.name), Member("type", index))
        for number, exception in schema.exceptions.items():
            if number < 0:
                offer(exception.name, Member("exception", number))
    # A polymorphic variant may have no named type to be found on, so it is never left out.
    for name, member in tags.values():
        while python_name(name) in found:
            name += "_"
        offer(name, member)
    for name, index in module.types.items():
        capitalised = "".join([word[:1].upper() + word[1:] for word in name.split("_")])
        offer(capitalised, Member("type", index))
    found.pop("", None)
    return found


def _declared(module: Module) -> set[int]:
    return set(module.types.values()).union(*[_declared(inner) for inner in module.modules])
