"""What is known of the functions that a value holds.

A shape is a `Function` (calling the value runs that code), a tuple with the
shapes of a block's immutable fields, or None (nothing is known). An immediate
fits every shape, since it is never called and has no fields.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

from caml_llvm.ir.nodes import Function

Shape: TypeAlias = "Function | tuple[Shape, ...] | None"

IMMEDIATE: Shape = ()
MAX_FIELDS = 48
MAX_DEPTH = 3


def block_shape(fields: Iterable[Shape], depth: int = MAX_DEPTH) -> Shape:
    if not depth:
        return None
    shapes = [block_shape(f, depth - 1) if isinstance(f, tuple) else f for f in fields]
    return tuple(shapes) if any(shapes) else None


def either(shapes: Iterable[Shape]) -> Shape:
    """The shape of a value that has one of `shapes`."""
    merged = IMMEDIATE
    for shape in shapes:
        if shape is None:
            return None
        if merged == IMMEDIATE:
            merged = shape
        elif isinstance(merged, tuple) and isinstance(shape, tuple) and shape:
            merged = block_shape([either(pair) for pair in zip(merged, shape, strict=False)])
        elif shape and shape is not merged:
            return None
    return merged
