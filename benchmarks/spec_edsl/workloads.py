"""One random configuration, written in each of the ways that are compared."""

from __future__ import annotations

import json
import random
from typing import NamedTuple

_NAMES = ["load", "crop", "scale", "rotate", "blur", "mask", "blend", "tag", "save", "retry"]
_KEYS = ["name", "by", "width", "mode", "path", "level", "limit", "enabled"]

BUILDER = """
class Builder:
    __slots__ = ("current", "outer")

    def __init__(self):
        self.current, self.outer = [], []

    def __call__(self, name, /, **args):
        self.current.append({"operation_name": name, "operation_args": args, "nested_spec": []})
        return self

    def __enter__(self):
        self.outer.append(self.current)
        self.current = self.current[-1]["nested_spec"]

    def __exit__(self, *exception):
        self.current = self.outer.pop()
"""


class Item(NamedTuple):
    name: str
    arguments: dict[str, str]
    """Each value is Python text, which may use the parameter `n`."""
    children: list[Item]


def configuration(count: int, computed: float) -> list[Item]:
    """`count` operations with 0 to 4 arguments each, of which the share `computed` use `n`."""
    rng = random.Random(count)

    def value() -> str:
        if rng.random() < computed:
            return rng.choice(["n", f"n * {rng.randint(2, 9)}"])
        return json.dumps(
            rng.choice([rng.randint(0, 999), rng.randint(1, 99) / 8, rng.choice(_NAMES)])
        )

    def items(total: int, depth: int) -> list[Item]:
        made = []
        while total:
            below = min(total - 1, rng.randint(1, 12)) if depth < 3 and rng.random() < 0.25 else 0
            arguments = {
                key: value() for key in rng.sample(_KEYS, rng.choice([0, 1, 1, 2, 2, 3, 4]))
            }
            made.append(Item(rng.choice(_NAMES), arguments, items(below, depth + 1)))
            total -= below + 1
        return made

    return items(count, 0)


def as_spec(items: list[Item]) -> str:
    body = _statements(items, "    ", "{}(")
    return f"from spec_edsl import config_spec\n@config_spec\ndef build(n):\n{body}"


def as_builder(items: list[Item]) -> str:
    body = _statements(items, "    ", 'add("{}", ')
    return f"{BUILDER}\ndef build(n):\n    add = Builder()\n{body}    return add.current\n"


def _statements(items: list[Item], indent: str, opening: str) -> str:
    text = ""
    for name, arguments, children in items:
        call = opening.format(name) + ", ".join([f"{k}={v}" for k, v in arguments.items()]) + ")"
        text += f"{indent}with {call}:\n" if children else f"{indent}{call}\n"
        text += _statements(children, indent + "    ", opening)
    return text


def as_literal(items: list[Item]) -> str:
    return f"def build(n):\n    return {_list(items)}\n"


def _list(items: list[Item]) -> str:
    dicts = []
    for name, arguments, children in items:
        args = "{" + ", ".join([f'"{k}": {v}' for k, v in arguments.items()]) + "}"
        nested = _list(children)
        dicts.append(
            f'{{"operation_name": "{name}", "operation_args": {args}, "nested_spec": {nested}}}'
        )
    return "[" + ",\n".join(dicts) + "]"


def as_sexp(items: list[Item]) -> str:
    """For a configuration with no computed values."""
    forms = []
    for name, arguments, children in items:
        args = "".join([f" :{key} {value}" for key, value in arguments.items()])
        forms.append(f"({name}{args} {as_sexp(children)})")
    return "\n".join(forms)


_IMPORT = "from spec_edsl import config_spec\n"

LOOPS = (
    _IMPORT
    + """
@config_spec
def build(n):
    for i in range(n):
        with stage(index=i, mode="fast"):
            scale(by=i * 2)
            if i % 2:
                blur(level=3, edges="wrap")
            save(format="png", quality=90)
""",
    """
def build(n):
    result = []
    for i in range(n):
        steps = [{"operation_name": "scale", "operation_args": {"by": i * 2}, "nested_spec": []}]
        if i % 2:
            steps.append({"operation_name": "blur",
                          "operation_args": {"level": 3, "edges": "wrap"}, "nested_spec": []})
        steps.append({"operation_name": "save",
                      "operation_args": {"format": "png", "quality": 90}, "nested_spec": []})
        result.append({"operation_name": "stage",
                       "operation_args": {"index": i, "mode": "fast"}, "nested_spec": steps})
    return result
""",
    BUILDER
    + """
def build(n):
    add = Builder()
    for i in range(n):
        with add("stage", index=i, mode="fast"):
            add("scale", by=i * 2)
            if i % 2:
                add("blur", level=3, edges="wrap")
            add("save", format="png", quality=90)
    return add.current
""",
)
"""The spec, the hand-written dicts and the builder."""

SPLICES = (
    _IMPORT
    + """
@config_spec
def thumbnail(width):
    scale(width=width, filter="lanczos")
    sharpen(level=2)
    save(format="png", quality=90)

@config_spec
def build(n):
    for i in range(n):
        with stage(index=i):
            thumbnail(i * 8)
""",
    """
def thumbnail(width):
    return [
        {"operation_name": "scale",
         "operation_args": {"width": width, "filter": "lanczos"}, "nested_spec": []},
        {"operation_name": "sharpen", "operation_args": {"level": 2}, "nested_spec": []},
        {"operation_name": "save",
         "operation_args": {"format": "png", "quality": 90}, "nested_spec": []},
    ]

def build(n):
    return [
        {"operation_name": "stage", "operation_args": {"index": i}, "nested_spec": thumbnail(i * 8)}
        for i in range(n)
    ]
""",
    BUILDER
    + """
def thumbnail(add, width):
    add("scale", width=width, filter="lanczos")
    add("sharpen", level=2)
    add("save", format="png", quality=90)

def build(n):
    add = Builder()
    for i in range(n):
        with add("stage", index=i):
            thumbnail(add, i * 8)
    return add.current
""",
)
