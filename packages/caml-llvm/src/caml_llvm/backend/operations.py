"""Straight-line code on values: primitives, C calls, allocation and fields."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from caml_llvm.backend.intrinsics import INTRINSICS, follow
from caml_llvm.backend.primitives import INDEXED, NEVER_COLLECT, RECIPES
from caml_llvm.backend.statics import BOXED_KINDS
from caml_llvm.backend.text import ALIAS, DISTINCT_FIELDS, UNLIKELY, Body, Double, typed
from caml_llvm.ir import layout
from caml_llvm.ir import nodes as ir
from caml_llvm.ir.primitives import PRIMITIVES

if TYPE_CHECKING:
    from caml_llvm.backend.module import ModuleWriter

UNIT = "1"
_PLAIN_OPERANDS = {
    name: sorted({int(n) for n in re.findall(r"{u(\d)}", recipe)})
    for name, (_, recipe) in RECIPES.items()
}
# What array code repeats. Sharing all pure operations would keep too many values in registers.
_SHAREABLE = frozenset(["array_length", "bytes_length", "tag", "int_add", "int_sub", "int_mul"])
_SHAREABLE |= {"int_div", "int_mod", "float_div", "float_sqrt"}
_C_TYPES = {"int": "i32", "int32": "i32", "double": "double", "void": "void"}
_SMALL_BLOCK = 4
_LARGEST_BATCH = 256
_PREFETCH_AHEAD = 1024


@dataclass(slots=True)
class _Batch:
    """Blocks that are allocated one after another share one test of the nursery's limit."""

    block: str
    start: str
    size: int
    lines: list[tuple[int, str]]
    """The lines that name the total size, by index, with `{}` in its place."""


@dataclass(slots=True)
class _Region:
    """A loop, or the function outside all loops."""

    before: int
    first_name: int
    collects: bool = False
    accesses: list[tuple[int, str]] = field(default_factory=list)


class Operations:
    def __init__(self, module: ModuleWriter, body: Body) -> None:
        self.module = module
        self.body = body
        # What is known about operands, recorded where they are defined.
        self.plain_forms: dict[str, str] = {}
        self.bit_forms: dict[str, str] = {}
        self.batch: _Batch | None = None
        self.regions = [_Region(0, 0)]
        self.has_tight_loop = False
        self.available: dict[tuple[str, ...], str] = {}
        """The pure operations and the checks that every path to here has been through."""

    def is_new(self, *check: str) -> bool:
        was_done = check in self.available
        self.available.setdefault(check, UNIT)
        return not was_done

    def forget_after(self, count: int) -> None:
        while len(self.available) > count:
            self.available.popitem()

    # Integers

    def plain(self, operand: str) -> str:
        if operand.lstrip("-").isdigit():
            return str(int(operand) >> 1)
        return self.plain_forms.get(operand) or self.body.let(f"ashr i64 {operand}, 1")

    def tagged(self, plain: str, *, fits: bool = True) -> str:
        doubled = self.body.let(f"shl {'nsw ' * fits}i64 {plain}, 1")
        operand = self.body.let(f"or disjoint i64 {doubled}, 1")
        if fits:
            self.plain_forms[operand] = plain
        return operand

    def bit(self, operand: str) -> str:
        return self.bit_forms.get(operand) or self.body.let(f"icmp ne i64 {operand}, 1")

    def out_of_bounds(self, index: str, length: str) -> str:
        if index in self.plain_forms:
            index, length = self.plain(index), self.plain(length)
        return self.body.let(f"icmp uge i64 {index}, {length}")

    # Keeping blocks in place

    def may_collect(self) -> None:
        self.batch = None
        self.regions[-1].collects = True

    def enter_loop(self) -> None:
        self.regions.append(_Region(self._placeholder(), self.body.counter))

    def leave_loop(self) -> None:
        """Holds on to each indexed block until its last access.

        LLVM may keep only an address that it derived from a block and that lies
        outside it, which the collector would not see. In a loop that cannot
        collect, it is enough to hold the block up to the loop's start, and that
        leaves the loop free to be vectorised.
        """
        region = self.regions.pop()
        if region.collects or not self.regions:
            for line, block in region.accesses:
                self.body.lines[line] += f"  call void (...) @llvm.fake.use(i64 {block})\n"
            if self.regions:
                self.may_collect()
        else:
            self.has_tight_loop |= bool(region.accesses)
            blocks = dict.fromkeys([block for _, block in region.accesses])
            outer = [b for b in blocks if b[1] == "p" or int(b[2:]) <= region.first_name]
            self.regions[-1].accesses += [(region.before, block) for block in outer]

    def _placeholder(self) -> int:
        self.body.lines.append("")
        return len(self.body.lines) - 1

    # Primitives

    def primitive(self, name: str, args: list[str]) -> str:
        if name in _SHAREABLE:
            key = (name, *args)
            result = self.available[key] = self.available.get(key) or self._follow(name, args)
        elif name in RECIPES:
            result = self._follow(name, args)
        elif (kind := BOXED_KINDS.get(PRIMITIVES[name].result)) is not None:
            result = self.allocate(layout.CUSTOM_TAG, args, kind)
        else:
            result = self.module.primitives[name].call(self.body, args)
            if name not in NEVER_COLLECT:
                self.may_collect()
        if name in INDEXED and self.body.reachable and args[0][0] == "%":
            self.regions[-1].accesses.append((self._placeholder(), args[0]))
        return result

    def _follow(self, name: str, args: list[str]) -> str:
        body = self.body
        kind, recipe = RECIPES[name]
        names = {f"u{n}": self.plain(args[n]) for n in _PLAIN_OPERANDS[name]}
        if "{e}" in recipe:
            names["e"] = self._element(args[0], args[1])
        if kind == "plain" or kind == "wrapping":
            return self.tagged(follow(body, "i64", recipe, args, **names), fits=kind == "plain")
        result = follow(body, kind, recipe, args, **names)
        if kind != "i1":
            return result
        operand = body.let(f"select i1 {result}, i64 3, i64 1")
        self.bit_forms[operand] = result
        return operand

    def _element(self, array: str, index: str) -> str:
        body = self.body
        if index in self.plain_forms:
            plain = self.plain(index)
            return body.let(f"getelementptr inbounds i64, ptr {body.pointer(array)}, i64 {plain}")
        return body.let(f"getelementptr i32, ptr {body.pointer(array, -4)}, i64 {index}")

    def c_call(self, function: ir.CFunction, args: list[str]) -> str:
        body = self.body
        supply = iter(args)
        operands = []
        for c_type in function.params:
            operand = next(supply)
            if c_type == "slice":
                operand = body.let(f"add i64 {operand}, {self.plain(next(supply))}")
            elif c_type in ("int", "long"):
                operand = self.plain(operand)
            if c_type in ("int", "int32"):
                operand = body.let(f"trunc i64 {operand} to i32")
            operands.append(f"{_C_TYPES.get(c_type, 'i64')} {operand}")

        result_type = _C_TYPES.get(function.result, "i64")
        params = [_C_TYPES.get(c_type, "i64") for c_type in function.params]
        if function.fixed is not None:
            params[function.fixed :] = ["..."]
        name = "@" + function.name
        self.module.code.declarations.setdefault(
            name, f"declare {result_type} {name}({', '.join(params)})"
        )
        attributes = " nounwind willreturn memory(none)" if function.pure else " nounwind"
        call = f"call {result_type} ({', '.join(params)}) {name}({', '.join(operands)}){attributes}"
        if not function.pure:
            self.may_collect()
        if result_type == "void":
            body.emit(call)
            return UNIT
        result = body.let(call)
        if result_type == "i32":
            result = body.let(f"sext i32 {result} to i64")
        if function.result in ("int", "long"):
            return self.tagged(result, fits=function.result == "int")
        return Double(result) if result_type == "double" else result

    # Blocks

    def allocate(self, tag: int, fields: Sequence[str], arity: int = 0) -> str:
        body = self.body
        size = 8 * len(fields)
        if not body.reachable:
            return UNIT
        if size > layout.MAX_YOUNG_BYTES:
            return self._allocate_old(tag | arity << layout.ARITY_SHIFT, fields)
        start = self._reserve(size + 8)
        head = layout.header(tag, size, arity)
        pointer = body.pointer(start)
        body.emit(f"store i64 {head}, ptr {pointer}, align 8{ALIAS['header']}")
        for index, operand in enumerate(fields):
            slot = body.let(f"getelementptr i8, ptr {pointer}, i64 {8 * index + 8}")
            # A block of tag 0 may be read as an array as well as by field.
            body.emit(f"store {typed([operand])}, ptr {slot}, align 8{ALIAS['heap']}")
        return body.let(f"add nuw i64 {start}, 8")

    def allocate_by_call(self, tag: int, fields: Sequence[str]) -> str:
        """Takes LLVM a fraction of the time that `allocate` does."""
        if len(fields) > _SMALL_BLOCK or tag == layout.FLOAT_ARRAY_TAG or not self.body.reachable:
            return self.allocate(tag, fields)
        self.may_collect()
        operands = [str(layout.header(tag, 8 * len(fields))), *fields]
        operands += ["poison"] * (_SMALL_BLOCK - len(fields))
        return self.module.runtime["heap.make_small"].call(self.body, operands)

    def _reserve(self, size: int) -> str:
        body, batch = self.body, self.batch
        if batch and batch.block == body.block and batch.size + size <= _LARGEST_BATCH:
            start = body.let(f"add nuw i64 {batch.start}, {batch.size}")
            # Or LLVM might keep this block as an offset from the first, which would not pin it.
            start = body.let(
                f'call i64 asm "", "=r,0"(i64 {start}) nounwind willreturn memory(none)'
            )
        else:
            batch = self._open_batch()
            start = batch.start
        batch.size += size
        for index, line in batch.lines:
            body.lines[index] = line.replace("{}", str(batch.size))
        return start

    def _open_batch(self) -> _Batch:
        """The same steps as `heap.bump`, with a size that is filled in later."""
        body, module = self.body, self.module
        self.may_collect()
        next_free = f"ptr {module.runtime['state.young_next'].name}{ALIAS['state']}"
        first = len(body.lines)
        start = body.let(f"load i64, {next_free}")
        stop = body.let(f"add i64 {start}, {{}}")
        limit = body.let(
            f"load i64, ptr {module.runtime['state.young_limit'].name}{ALIAS['state']}"
        )
        full, ready = body.fresh("b"), body.merge()
        ready.incoming.append((body.block, [start]))
        body.branch(body.let(f"icmp sgt i64 {stop}, {limit}"), full, ready.label, UNLIKELY)
        body.start(full)
        body.jump(ready, [module.runtime["heap.refill"].call(body, ["{}"])])
        (start,) = body.arrive(ready)
        body.emit(f"store i64 {body.let(f'add i64 {start}, {{}}')}, {next_free}")
        # A large nursery does not fit in the cache.
        follow(body, *INTRINSICS["prefetch"], [body.let(f"add i64 {start}, {_PREFETCH_AHEAD}")])
        lines = [(first + n, line) for n, line in enumerate(body.lines[first:]) if "{}" in line]
        self.batch = _Batch(body.block, start, 0, lines)
        return self.batch

    def _allocate_old(self, tag: int, fields: Sequence[str]) -> str:
        body, size = self.body, 8 * len(fields)
        self.may_collect()
        block = self.module.runtime["heap.allocate_literal"].call(body, [str(tag), str(size)])
        for index, operand in enumerate(fields):
            body.emit(f"store {typed([operand])}, ptr {body.pointer(block, 8 * index)}, align 8")
        if tag & 255 < layout.ABSTRACT_TAG:
            stop = body.let(f"add i64 {block}, {size}")
            self.module.runtime["heap.remember_range"].call(body, [block, stop])
        return block

    def field(self, block: str, index: int, type_: ir.Type) -> str:
        slot = f"ptr {self.body.pointer(block, 8 * index)}, align 8{_alias(index, type_)}"
        if type_ is ir.Type.FLOAT:
            return Double(self.body.let(f"load double, {slot}"))
        return self.body.let(f"load i64, {slot}")

    def set_field(self, block: str, index: int, value: str, type_: ir.Type) -> None:
        body = self.body
        is_fixed = value[0] != "%" or value in self.plain_forms or value in self.bit_forms
        if type_ is not ir.Type.INT and type_ is not ir.Type.FLOAT and not is_fixed:
            slot = body.let(f"add i64 {block}, {8 * index}")
            self.module.runtime["heap.barrier"].call(body, [block, slot, value])
            self.may_collect()
        pointer = body.pointer(block, 8 * index)
        body.emit(f"store {typed([value])}, ptr {pointer}, align 8{_alias(index, type_)}")


def _alias(index: int, type_: ir.Type) -> str:
    return ALIAS["raw" if type_ is ir.Type.FLOAT else f"field{index % DISTINCT_FIELDS}"]
