"""Finds which of many constant strings a value is, with only one full comparison."""

from __future__ import annotations

from collections.abc import Sequence

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr
from caml_llvm.lower.code import prim

_MAX_UNROLLED = 100
"""A trie is quicker as code than as data, but LLVM's time grows with the square of its size."""


def position_among(strings: Sequence[bytes], value: Expr) -> Expr:
    """An index into `strings`, which are distinct, or -1."""
    trie = _trie({key: number for number, key in enumerate(strings)})
    table = ir.Data(0, tuple([ir.String(key) for key in strings]))
    candidate, string = ir.Var("candidate", ir.Type.INT), ir.Var("string")
    found: Expr
    if len(strings) <= _MAX_UNROLLED:
        found = _unroll(trie, value, prim("bytes_length", value))
    else:
        walk = ir.Lambda("string_trie", (string,), _walk(trie, string), inline=False)
        found = ir.Apply(walk, (value,))
    is_right = prim("bytes_equal", value, prim("value_array_get", table, candidate))
    return ir.Let(candidate, found, ir.If(is_right, candidate, ir.Int(-1)))


def _trie(numbers: dict[bytes, int], same_length: bool = False) -> ir.Constant:
    """A string's number; or a position, the lowest byte there, and a trie for each byte from it.

    The root goes by length in place of a byte. The others take the byte that varies most.
    """
    if len(numbers) == 1:
        return ir.Int(*numbers.values())
    position, marks = 0, [len(key) for key in numbers]
    if same_length:
        columns = list(zip(*numbers, strict=True))
        position = max(range(len(columns)), key=lambda index: len(set(columns[index])))
        marks = list(columns[position])
    groups: dict[int, dict[bytes, int]] = {}
    for mark, (key, number) in zip(marks, numbers.items(), strict=True):
        groups.setdefault(mark, {})[key] = number
    span = range(min(marks), max(marks) + 1)
    below = [_trie(groups[mark], True) if mark in groups else ir.Int(0) for mark in span]
    return ir.Data(0, (ir.Int(position), ir.Int(span.start), *below))


def _walk(trie: ir.Constant, value: Expr) -> Expr:
    def descend(node: Expr, mark: Expr) -> Expr:
        offset = ir.Var("offset", ir.Type.INT)
        count = prim("int_sub", prim("array_length", node), ir.Int(2))
        child = prim("value_array_get", node, prim("int_add", offset, ir.Int(2)))
        within = ir.If(prim("int_below", offset, count), child, ir.Int(0))
        return ir.Let(offset, prim("int_sub", mark, ir.Field(node, 1, ir.Type.INT)), within)

    label, node = ir.Label("trie"), ir.Var("node")
    byte = prim("bytes_get", value, ir.Field(node, 0, ir.Type.INT))
    step = ir.If(prim("is_int", node), node, ir.Jump(label, (descend(node, byte),)))
    return ir.Loop(label, (node,), (descend(trie, prim("bytes_length", value)),), step)


def _unroll(node: ir.Constant, value: Expr, mark: Expr | None = None) -> Expr:
    if not isinstance(node, ir.Data):
        return node
    position, lowest, *below = node.fields
    assert isinstance(lowest, ir.Int)
    cases = [
        ((key,), _unroll(child, value))
        for key, child in enumerate(below, lowest.value)
        if not isinstance(child, ir.Int) or child.value
    ]
    return ir.Switch(mark or prim("bytes_get", value, position), tuple(cases), ir.Int(0))
