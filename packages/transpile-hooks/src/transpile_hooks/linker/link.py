"""Tree shaking: the declarations that a program reaches, as JavaScript text.

A method of a builtin type is kept if the type is reached and something mentions the name.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from transpile_hooks import signatures
from transpile_hooks.linker.index import Declaration, references, runtime_index

# How to tell an exact instance, for the types whose methods are called without a look-up.
EXACT_TESTS = {
    "$str": 'typeof o === "string"',
    "$list": "Array.isArray(o)",
    "$dict": "o instanceof $Dict",
    "$set": "o instanceof $Set",
}
_PROMISE = re.compile(r" ?/\* (?:\w+|\*) \*/")


@dataclass
class Needs:
    """What the generated code asks of the runtime."""

    declarations: set[str] = field(default_factory=set)
    attributes: set[str] = field(default_factory=set)
    callable_types: set[str] = field(default_factory=set)
    dispatchers: set[tuple[str, int]] = field(default_factory=set)
    any_attribute: bool = False
    unused_types: set[str] = field(default_factory=set)
    """Types of which no method can be called, whatever names are mentioned."""
    copies: dict[str, str] = field(default_factory=dict)
    """The function of which each of these names is a copy."""

    def copy(self, function: str) -> str:
        self.declarations.add(function)
        name = f"{function}_{len(self.copies) + 1}"
        self.copies[name] = function
        return name


def dispatcher_name(method: str, count: int) -> str:
    return f"${method}${count}"


def direct_method(owner: str, name: str, count: int) -> Declaration | None:
    """The method of a builtin type, if it can take `count` arguments as they are."""
    found = runtime_index().declarations.get(f"{owner}${name}")
    if found is None or found.signature is None or not signatures.is_positional(found.signature):
        return None
    required = sum([not slot.optional for slot in found.signature])
    return found if required <= count + 1 <= len(found.signature) else None


class Linker:
    def __init__(self, needs: Needs) -> None:
        self.index = runtime_index()
        self.needs = needs
        self.live: set[str] = set()
        self.attributes = set(needs.attributes)
        self.values: dict[str, str] = {}
        self.setup: dict[str, str] = {}
        self.dispatchers: list[str] = []

    def reach(self, *names: str) -> None:
        pending = list(names)
        while pending:
            name = pending.pop()
            if name in self.live:
                continue
            if name.startswith("$builtin$"):
                function = self.index.declarations[name.replace("$builtin$", "$py$")]
                self.values[name] = f"const {name} = $builtin({_described(function)});"
                pending += references(self.values[name])[1:]
            elif declaration := self.index.declarations.get(name):
                pending += declaration.references
                self.attributes.update(declaration.attributes)
            else:
                continue
            self.live.add(name)

    def add_setup(self, key: str, code: str) -> None:
        if key not in self.setup:
            self.setup[key] = code
            self.reach(*references(code))

    def complete_types(self) -> None:
        all_callable = "$py$type" in self.live or "__class__" in self.needs.attributes
        for name in sorted(self.live):
            constructor = self.index.declarations.get("$py" + name)
            is_wanted = all_callable or name in self.needs.callable_types
            if constructor and is_wanted and self.index.declarations[name].is_type:
                self.add_setup(name, f"$constructs({name}, {_described(constructor)});")
        for attribute, types in self.index.members.items():
            if self.needs.any_attribute or attribute in self.attributes:
                for owner in self.live.intersection(types) - self.needs.unused_types:
                    for member in types[owner]:
                        self.add_setup(member.name, _definition(owner, member))

    def dispatcher(self, method: str, count: int) -> str:
        """A function that calls `method` on any value, and quickly on the builtin types."""
        args = ", ".join([f"a{place}" for place in range(count)])
        both = f"o, {args}" if args else "o"
        lines = [f"const {dispatcher_name(method, count)} = ({both}) =>"]
        for owner, test in EXACT_TESTS.items():
            if owner in self.live and (found := direct_method(owner, method, count)):
                lines.append(f"  {test} ? {found.name}({both}) :")
        lines.append(f'  $onObject(o, o?.{method}, "{method}").{method}({args});')
        return "\n".join(lines)

    def run(self) -> None:
        """Catch up with the needs, which may have grown since the last time."""
        self.reach(*self.needs.declarations)
        size = -1
        while size != len(self.live):
            size = len(self.live)
            self.complete_types()
            self.dispatchers = [self.dispatcher(*each) for each in sorted(self.needs.dispatchers)]
            self.reach(*references("\n".join(self.dispatchers)))

    def text(self) -> str:
        chosen = [d for name, d in self.index.declarations.items() if name in self.live]
        names = {d.name: [d.name] for d in chosen}
        for copy, original in self.needs.copies.items():
            names[original].append(copy)
        # V8 treats a `const` as a known target, which it does not for a `function` or a `class`.
        parts = [
            f"const {name} = {declaration.expression};"
            for declaration in chosen
            if declaration.keyword in ("function", "class")
            for name in names[declaration.name]
        ]
        parts += [*self.dispatchers, *self.variables(chosen)]
        parts += [self.values[name] for name in sorted(self.values)]
        parts += [self.setup[name] for name in sorted(self.setup)]
        return _PROMISE.sub("", "\n".join(parts))

    def variables(self, chosen: list[Declaration]) -> list[str]:
        """The variables in file order, except that each follows those that it names."""
        waiting = {d.name: d for d in chosen if d.keyword in ("const", "let")}
        ordered = []

        def place(name: str) -> None:
            if declaration := waiting.pop(name, None):
                for other in declaration.references:
                    place(other)
                ordered.append(declaration.code)

        for name in list(waiting):
            place(name)
        return ordered


def _described(function: Declaration) -> str:
    """The arguments with which the runtime makes a Python function of a declaration."""
    assert function.signature is not None, function.name
    code = f"$boxing({function.name})" if function.returns == "float" else function.name
    return f'{code}, "{function.name.rpartition("$")[2]}({signatures.spell(function.signature)})"'


def _definition(owner: str, member: Declaration) -> str:
    role = member.name.split("$")[2:-1]
    return f"$define{role[0].title() if role else ''}({owner}, {_described(member)});"
