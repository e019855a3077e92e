"""Decides which slots hold the parts of a value instead of the value.

A block is unpacked only if nothing downstream needs it whole, so it is never
built again and `==` can't tell. A number may be boxed again, which is cheap.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.layout import FLOAT_ARRAY_TAG
from caml_llvm.ir.nodes import Expr, Global, Type
from caml_llvm.optimise.flat import BOX, BOXED_BY, common_type, fields_of, type_of
from caml_llvm.optimise.flow import Flow, Slot, reach

MAX_RESULTS = 4
_MAX_PARAMS = 12
_MAX_FIELDS = 8
_SCALARS = frozenset({ir.Int, ir.Float, ir.Word, ir.Boxed, ir.FunctionRef})


class Number(NamedTuple):
    boxed: Type

    @property
    def types(self) -> tuple[Type, ...]:
        return (Type.FLOAT if self.boxed is Type.BOXED_FLOAT else Type.WORD,)


class Fields(NamedTuple):
    """The parts of a block or an immediate that are used, in this order."""

    flag: bool
    """Whether the value is an immediate."""
    number: bool
    """That immediate, or else the block's tag."""
    indices: tuple[int, ...]
    field_types: tuple[Type, ...]

    @property
    def types(self) -> tuple[Type, ...]:
        return (Type.INT,) * (self.flag + self.number) + self.field_types


class Constant(NamedTuple):
    value: Expr
    types: tuple[Type, ...] = ()


Layout = Number | Fields | Constant

UNUSED = Fields(False, False, (), ())


def choose_layouts(program: ir.Program, flow: Flow) -> dict[Slot, Layout]:
    used = [*flow.escaping, *flow.tested, *flow.numbered, *flow.tagged, *flow.unboxed, *flow.reads]
    live = reach(used, flow.origins)
    layouts: dict[Slot, Layout] = {}
    signatures: dict[Slot, tuple[Sequence[Slot], int]] = {}
    for function in program.functions:
        results = flow.results[function]
        signatures.update(dict.fromkeys(function.params, (function.params, _MAX_PARAMS)))
        signatures.update(dict.fromkeys(results, (results, MAX_RESULTS)))
    constants = _constants(flow)
    for params in [*[function.params for function in program.functions], *flow.labels.values()]:
        for param in params:
            # An unused integer keeps nothing alive, and isn't worth a rewrite.
            if param not in live and param not in flow.fixed and param.type is not Type.INT:
                layouts[param] = UNUSED
            elif param in live and (value := constants.get(param)):
                layouts[param] = Constant(value)
    layouts = {**_numbers(flow, live), **layouts}

    def fits(group: dict[Slot, None], layout: Fields) -> bool:
        for slots, limit in [signatures[slot] for slot in group if slot in signatures]:
            chosen = [layout if slot in group else layouts.get(slot) for slot in slots]
            width = sum([1 if other is None else len(other.types) for other in chosen])
            if width > max(limit, len(slots)):
                return False
        return True

    for group in _block_groups(flow, live):
        if (layout := _fields(flow, group)) and fits(group, layout):
            layouts.update(dict.fromkeys(group, layout))
    return layouts


def _constants(flow: Flow) -> dict[Slot, Expr | None]:
    """For each slot that anything fills, the only constant that does, or None."""
    values: dict[Slot, Expr | None] = {}
    pending: list[tuple[Slot, Expr | None]] = [(slot, None) for slot in flow.fixed]
    for slot, ops in flow.definitions.items():
        pending += [(slot, op if type(op) in _SCALARS else None) for op in ops]
    for slot, value in pending:
        if slot in values:
            if values[slot] is None or values[slot] == value:
                continue
            value = None
        values[slot] = value
        pending += [(target, value) for target in flow.targets.get(slot, ())]
    return values


def _boxes(op: Expr) -> bool:
    return type(op) is ir.Boxed or (type(op) is ir.Prim and op.name in BOXED_BY)


def _numbers(flow: Flow, live: dict[Slot, None]) -> dict[Slot, Number]:
    """Unboxes the slots on the way from a box to an unboxing, and those only ever unboxed."""
    wanted = reach(flow.unboxed, flow.origins)
    if not wanted:
        return {}
    kinds = _number_kinds(flow, wanted)
    boxes = [slot for slot in kinds if any([_boxes(op) for op in flow.definitions.get(slot, ())])]
    edges = {slot: [other for other in flow.targets[slot] if other in kinds] for slot in kinds}
    chosen = reach(boxes, edges)
    # Where only raw numbers are wanted, a loop should unbox once, on its way in.
    stored = reach([slot for slot in wanted if slot in flow.escaping], flow.origins)
    chosen.update({slot: None for slot in kinds if slot not in stored and _shared(flow, slot)})
    # A variable that boxes an atom folds away, and may serve as the one box for many uses.
    return {slot: Number(kinds[slot]) for slot in chosen if slot in live and _shared(flow, slot)}


def _shared(flow: Flow, slot: Slot) -> bool:
    return bool(flow.origins.get(slot)) or slot in flow.merges or len(flow.definitions[slot]) > 1


def _number_kinds(flow: Flow, wanted: dict[Slot, None]) -> dict[Slot, Type]:
    """The slots that surely hold a boxed number: by their type, or because all that fills them."""
    kinds: dict[Slot, Type] = {}
    for slot in wanted:
        for kind in [slot.type, *[type_of(op) for op in flow.definitions.get(slot, ())]]:
            if kind in BOX:
                kinds.setdefault(slot, kind)
    pending = list(kinds)
    for slot in pending:
        for other in flow.targets.get(slot, ()):
            if other in wanted and other not in kinds:
                kinds[other] = kinds[slot]
                pending.append(other)
    for slot in pending:
        if slot not in kinds or slot.type is kinds[slot]:
            continue
        found = [type_of(op) for op in flow.definitions.get(slot, ())]
        found += [kinds.get(other, Type.VALUE) for other in flow.origins.get(slot, ())]
        if slot in flow.fixed or common_type(found) is not kinds[slot]:
            del kinds[slot]
            pending += flow.targets.get(slot, ())
    return {slot: kind for slot, kind in kinds.items() if slot not in flow.fixed}


def is_fresh(op: Expr) -> bool:
    return type(op) is ir.Closure or (type(op) is ir.Alloc and not op.mutable)


def _block_groups(flow: Flow, live: dict[Slot, None]) -> list[dict[Slot, None]]:
    """The connected sets of slots that new blocks pass through without escaping."""
    globals_ = [slot for slot in flow.origins if type(slot) is Global]
    pinned = [slot for slot in flow.fixed if slot in live]
    whole = reach([*flow.escaping, *flow.unboxed, *pinned, *globals_], flow.origins)
    starts = [
        slot
        for slot, ops in flow.definitions.items()
        if slot in live and slot not in whole and type(slot) is not Global
        if any([is_fresh(op) for op in ops])
    ]
    slots = [slot for slot in reach(starts, flow.targets) if slot in live]
    members = set(slots)
    edges = {
        slot: [other for other in flow.targets[slot] + flow.origins[slot] if other in members]
        for slot in slots
    }
    groups = []
    for slot in slots:
        if slot in members:
            groups.append(reach([slot], edges))
            members.difference_update(groups[-1])
    return groups


def _fields(flow: Flow, group: dict[Slot, None]) -> Fields | None:
    sources = [op for slot in group for op in flow.definitions[slot]]
    outside = [other for slot in group for other in flow.origins[slot] if other not in group]
    old = [op for op in sources if not is_fresh(op) and type(op) not in (ir.Int, ir.Data)]
    new = [op for op in sources if is_fresh(op)]
    if old or outside:
        # Old blocks are read as they enter, which needs their size. And if a structure's own
        # parts enter, this is a walk over it, which reading ahead would only slow down.
        parts = old + [op for other in outside for op in flow.definitions.get(other, ())]
        walks = any([type(op) is ir.Field and op.block in group for op in parts])
        if walks or not flow.tagged.isdisjoint(group) or len(old) + len(outside) > 3 * len(new):
            return None
    reads = [read for slot in group for read in flow.reads.get(slot, ())]
    raw = {read.type.is_raw for read in reads}
    raw.update([type(op) is ir.Alloc and op.tag == FLOAT_ARRAY_TAG for op in new])
    indices = sorted({read.index for read in reads})
    if len(raw) > 1 or len(indices) > _MAX_FIELDS:
        return None
    blocks = [op for op in sources if is_fresh(op) or type(op) is ir.Data]
    types = [
        Type.FLOAT if True in raw else _field_type(blocks, reads if old or outside else None, i)
        for i in indices
    ]
    flag = not (reads and flow.tested.isdisjoint(group))
    number = not (flow.numbered.isdisjoint(group) and flow.tagged.isdisjoint(group))
    return Fields(flag, number, tuple(indices), tuple(types))


def _field_type(blocks: list[Expr], old_reads: list[ir.Field] | None, index: int) -> Type:
    """The type that the field has in every block, read or not, since it may get unboxed."""
    contents = [fields_of(block) for block in blocks]
    types = [type_of(fields[index]) for fields in contents if index < len(fields)]
    if old_reads is not None:
        # Old blocks may have other constructors if the first field is what tells them apart.
        labels = [fields[0] for fields in contents if len(fields) > 1]
        if all([type(label) in (ir.Int, ir.Extension) for label in labels]) and labels:
            return Type.VALUE
        types += [read.type for read in old_reads if read.index == index]
    kind = common_type(types)
    return Type.VALUE if kind.is_raw else kind
