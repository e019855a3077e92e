"""The code that chooses among the keys of one test. Without a default, some key must match."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr
from caml_llvm.lower import code
from caml_llvm.lower.code import prim
from caml_llvm.lower.string_cases import position_among

Cases = list[tuple[list[Any], Expr]]

_FEW_STRINGS = 6
_MANY_CONSTANTS = 32
"""LLVM takes quadratic time over a switch whose cases are all constants."""


class _Shared:
    """Code that several branches lead to."""

    def __init__(self) -> None:
        self.joins: list[tuple[ir.Label, Expr]] = []

    def add(self, target: Expr) -> Expr:
        if isinstance(target, ir.Jump | ir.Int | ir.Var):
            return target
        self.joins.append((ir.Label("shared"), target))
        return ir.Jump(self.joins[-1][0])

    def around(self, body: Expr) -> Expr:
        for label, target in self.joins:
            body = ir.Join(label, (), body, target)
        return body

    def one_key_each(self, cases: Cases) -> list[tuple[Any, Expr]]:
        targets = [(keys, self.add(then) if len(keys) > 1 else then) for keys, then in cases]
        return [(key, then) for keys, then in targets for key in keys]


def switch(value: Expr, cases: Cases, default: Expr | None) -> Expr:
    if not cases:
        return default or ir.Unreachable()
    if len(cases) == 1 and default is None:
        return cases[0][1]
    if len(cases) == 1 and len(cases[0][0]) == 1 and default is not None:
        return ir.If(prim("eq", value, ir.Int(cases[0][0][0])), cases[0][1], default)
    if len(cases) >= _MANY_CONSTANTS and (table := _as_table(value, cases, default)):
        return table
    return ir.Switch(value, tuple([(tuple(keys), then) for keys, then in cases]), default)


def _as_table(value: Expr, cases: Cases, default: Expr | None) -> Expr | None:
    """Look up the result, if every case is a constant and the keys have few gaps."""
    results = {key: then for keys, then in cases for key in keys}
    lowest, size = min(results), max(results) - min(results) + 1
    if size > 8 * len(results):
        return None
    entries = [results.get(key, default or ir.UNIT) for key in range(lowest, lowest + size)]
    table = code.allocate(0, entries)
    if not isinstance(table, ir.Data):
        return None
    index = ir.Var("index", ir.Type.INT)
    result: Expr = prim("value_array_get", table, index)
    if default is not None:
        result = ir.If(prim("int_below", index, ir.Int(size)), result, default)
    return ir.Let(index, prim("int_sub", value, ir.Int(lowest)), result)


def as_switch(expr: Expr) -> Expr:
    """Make a switch of a long `if x = 1 then ... else if x = 2 ...`, which LLVM is slow over."""
    cases: dict[int, Expr] = {}
    subject, rest = None, expr
    while isinstance(rest, ir.If) and isinstance(rest.test, ir.Prim) and rest.test.name == "eq":
        tested, key = rest.test.args
        subject = subject or tested
        is_int = isinstance(tested, ir.Var) and tested.type is ir.Type.INT
        if tested is not subject or not is_int or not isinstance(key, ir.Int):
            break
        if key.value in cases:
            break
        cases[key.value] = rest.then
        rest = rest.otherwise
    if subject is None or len(cases) < _MANY_CONSTANTS:
        return expr
    return switch(subject, [([key], then) for key, then in cases.items()], rest)


def chain(tests: Sequence[tuple[Expr, Expr]], default: Expr | None) -> Expr:
    for test, then in reversed(tests):
        default = then if default is None else ir.If(test, then, default)
    return default or ir.Unreachable()


def _by_representation(
    value: Expr,
    cases: Cases,
    default: Expr | None,
    tag: Expr,
    possible: Sequence[tuple[bool, int]] | None,
) -> Expr:
    """Choose between immediates and blocks, then by the value itself or by `tag`."""
    shared = _Shared()
    sides: tuple[Cases, Cases] = [], []
    for keys, then in cases:
        split = [[number for is_block, number in keys if is_block == side] for side in (0, 1)]
        then = shared.add(then) if all(split) else then
        for side, numbers in zip(sides, split, strict=True):
            side += [(numbers, then)] if numbers else []
    covered = {key for keys, _ in cases for key in keys}
    gaps = {False, True} if possible is None else {key[0] for key in possible if key not in covered}
    if default is not None and len(gaps) == 2:
        default = shared.add(default)
    immediates = switch(value, sides[0], default if False in gaps else None)
    blocks = switch(tag, sides[1], default if True in gaps else None)
    if isinstance(immediates, ir.Unreachable) or isinstance(blocks, ir.Unreachable):
        return shared.around(blocks if isinstance(immediates, ir.Unreachable) else immediates)
    return shared.around(ir.If(prim("is_int", value), immediates, blocks))


def on_variant(
    value: Expr, cases: Cases, default: Expr | None, possible: Sequence[tuple[bool, int]]
) -> Expr:
    return _by_representation(value, cases, default, prim("tag", value), possible)


def on_tag(value: Expr, cases: Cases, default: Expr | None) -> Expr:
    return _by_representation(value, cases, default, ir.Field(value, 0, ir.Type.INT), None)


def on_extension(value: Expr, cases: Cases, default: Expr | None) -> Expr:
    # A constructor without arguments has a field 0 too: its name, which equals no constructor.
    shared = _Shared()
    tests = [
        (prim("eq", ir.Field(value, 0) if has_args else value, identity), then)
        for (has_args, identity), then in shared.one_key_each(cases)
    ]
    return shared.around(chain(tests, default))


def on_number(kind: str, value: Expr, cases: Cases, default: Expr | None) -> Expr:
    shared = _Shared()
    equal = "float_eq" if kind == "float" else "word_eq"
    tests = [
        (prim(equal, code.unbox(kind, value), code.unbox(kind, code.constant(kind, key))), then)
        for key, then in shared.one_key_each(cases)
    ]
    return shared.around(chain(tests, default))


def on_string(value: Expr, cases: Cases, default: Expr | None) -> Expr:
    strings = [key for keys, _ in cases for key in keys]
    if len(strings) <= _FEW_STRINGS:
        shared = _Shared()
        tests = [
            (prim("bytes_equal", value, ir.String(key)), then)
            for key, then in shared.one_key_each(cases)
        ]
        return shared.around(chain(tests, default))
    numbers = {key: number for number, key in enumerate(strings)}
    number = position_among(strings, value)
    return switch(number, [([numbers[key] for key in keys], then) for keys, then in cases], default)


BY_FAMILY: dict[str, Callable[[Expr, Cases, Expr | None], Expr]] = {
    "int": switch,
    "lazy": switch,
    "tag": on_tag,
    "extension": on_extension,
    "string": on_string,
    "length": lambda value, cases, default: switch(prim("array_length", value), cases, default),
    **{kind: partial(on_number, kind) for kind in code.BOXED},
}
