"""ESTree for constants, variables, collections, blocks and templates."""

from __future__ import annotations

import re

from transpile_hooks import ir
from transpile_hooks.analysis import kinds
from transpile_hooks.backend import estree as js
from transpile_hooks.backend import templates
from transpile_hooks.backend.emitter import Emitter, emits
from transpile_hooks.backend.estree import Js
from transpile_hooks.backend.names import identifier
from transpile_hooks.linker.index import attributes_in

_FIELD_ATTRIBUTE = re.compile(r"\{[^{}]*?\.(\w+)")


@emits(ir.Const)
def _constant(em: Emitter, node: ir.Const) -> Js:
    value = node.value
    if isinstance(value, str):
        # `getattr` and `str.format` may take any of the program's strings for a name.
        if value.isidentifier():
            em.needs.attributes.add(value)
        elif "{" in value:
            em.needs.attributes.update(_FIELD_ATTRIBUTE.findall(value))
    if value is None or isinstance(value, int | float | str):
        return js.literal(value)
    if isinstance(value, bytes):
        return em.call("$bytesOf", js.literal(value.decode("latin-1")))
    if isinstance(value, complex):
        return js.new(em.runtime("$Complex"), js.literal(value.real), js.literal(value.imag))
    return em.runtime("$py$Ellipsis")


@emits(ir.Name)
def _name(em: Emitter, node: ir.Name) -> Js:
    name = em.variable(node.variable)
    if node.check is None:
        return name
    module = [js.literal(node.variable.module)] * (node.check == "$member")
    return em.call(node.check, name, js.literal(node.variable.name), *module)


@emits(ir.Runtime)
def _runtime(em: Emitter, node: ir.Runtime) -> Js:
    em.needs.callable_types.add(node.name)
    return em.runtime(node.name)


@emits(ir.Wrapped)
def _wrapped(em: Emitter, node: ir.Wrapped) -> Js:
    return em.natural(node.value)


@emits(ir.Star)
def _star(em: Emitter, node: ir.Star) -> Js:
    items = em.value(node.value)
    return js.spread(items if em.kind(node.value) == kinds.LIST else em.call("$starred", items))


@emits(ir.Collection)
def _collection(em: Emitter, node: ir.Collection) -> Js:
    if node.kind == "tuple":
        made = _tuple(em, node)
        is_costly = any([isinstance(item, ir.Collection) for item in node.items[:1]])
        return em.once(made) if (is_costly or len(node.items) > 3) and is_literal(node) else made
    items = js.array(em.values(node.items))
    if node.kind == "list":
        return items
    # CPython makes a frozenset of three or more constants first, which can change the order.
    is_folded = len(node.items) > 2 and all([is_literal(item) for item in node.items])
    return em.call("$setOfConstants" if is_folded else "$setOf", items)


def _tuple(em: Emitter, node: ir.Collection) -> Js:
    items = em.values(node.items)
    if len(items) in (2, 3) and not any([isinstance(item, ir.Star) for item in node.items]):
        return em.call(f"$tuple{len(items)}", *items)
    return js.new(em.runtime("$Tuple"), js.array(items))


def is_literal(expr: ir.Expr) -> bool:
    if isinstance(expr, ir.Collection) and expr.kind == "tuple":
        return all([is_literal(item) for item in expr.items])
    return isinstance(expr, ir.Const)


@emits(ir.Dict)
def _dict(em: Emitter, node: ir.Dict) -> Js:
    if not node.entries:
        return js.new(em.runtime("$Dict"), js.array([]), js.array([]))
    names = {k.value for k, _ in node.entries if isinstance(k, ir.Const) and type(k.value) is str}
    if len(names) == len(node.entries):
        keys = em.values([key for key, _ in node.entries if key])
        values = em.values([value for _, value in node.entries])
        return js.new(em.runtime("$Dict"), js.array(keys), js.array(values))
    flat = iter(em.values([part for entry in node.entries for part in entry if part]))
    parts = [next(flat) if part else js.UNDEFINED for entry in node.entries for part in entry]
    return em.call("$dictOf", js.array(parts))


@emits(ir.Slice)
def _slice(em: Emitter, node: ir.Slice) -> Js:
    return js.new(em.runtime("$Slice"), *em.values([node.start, node.stop, node.step]))


@emits(ir.Text)
def _text(em: Emitter, node: ir.Text) -> Js:
    return concatenate(
        em.operands([(part, lambda e: text_of(em, e, "$toText")) for part in node.parts])
    )


def text_of(em: Emitter, expr: ir.Expr, converter: str) -> Js:
    """A str, or an int, which JavaScript's `+` turns into the same text as Python would."""
    kind = em.kind(expr)
    if kind in (kinds.STR, kinds.SMALL):
        return em.natural(expr)
    if kind == kinds.FLOAT:
        return em.call("$floatText", em.natural(expr))
    return em.call(converter, em.natural(expr))


def concatenate(parts: list[Js]) -> Js:
    def is_text(part: Js) -> bool:
        return part["type"] == "Literal" and isinstance(part["value"], str)

    merged = [js.literal("")]
    for part in parts:
        if is_text(part) and is_text(merged[-1]):
            merged[-1] = js.literal(merged[-1]["value"] + part["value"])
        else:
            merged.append(part)
    if merged[0]["value"] == "" and len(merged) > 2 and is_text(merged[2]):
        del merged[0]
    result = merged[0]
    for part in merged[1:]:
        result = js.binary("+", result, part)
    return result


@emits(ir.Block)
def _block(em: Emitter, node: ir.Block) -> Js:
    if not node.variables:

        def translate(value: ir.Expr) -> Js:
            em.statements(node.body)
            return em.natural(value)

        needed, result = em.guarded(node.value, translate)
        em.out += needed
        return result
    with em.names.scope(node.variables) as names, em.apart() as inner:
        inner.append(js.declare("let", [(js.name(name), None) for name in names]))
        em.statements(node.body)
        result = em.natural(node.value)
        if not isinstance(node.value, ir.Name) or node.value.variable in node.variables:
            result = em.save(result | {"stable": False})
    em.out.append(js.block(inner))
    return result


@emits(ir.Yield)
def _yield(em: Emitter, node: ir.Yield) -> Js:
    return js.yield_(em.value(node.value))


@emits(ir.Delegate)
def _delegate(em: Emitter, node: ir.Delegate) -> Js:
    source = em.call("$await" if node.is_await else "$delegate", em.value(node.value))
    return js.yield_(source, delegate=True)


@emits(ir.JsObject)
def _object(em: Emitter, node: ir.JsObject) -> Js:
    values = em.values([value for _, value in node.fields])
    return js.record([(key, value) for (key, _), value in zip(node.fields, values, strict=True)])


@emits(ir.JsImport)
def _import(em: Emitter, node: ir.JsImport) -> Js:
    em.runs_foreign_code = True
    hint = identifier(node.module if node.name in ("*", "default") else node.name)
    return js.name(em.imports.setdefault((node.module, node.name), f"{hint}$js{len(em.imports)}"))


_NEVER_UNDEFINED = [f"{kind}Expression" for kind in ("Binary", "Array", "Object", "New")]


@emits(ir.Emit)
def _emit(em: Emitter, node: ir.Emit) -> Js:
    result = filled_template(em, node)
    if node.returns == kinds.ANY:
        last = result["expressions"][-1] if result["type"] == "SequenceExpression" else result
        is_defined = last["type"] in _NEVER_UNDEFINED or last.get("operator") in ("!", "-", "+")
        return result if is_defined else js.binary("??", result, js.NULL)
    return (
        result if node.boxed or node.returns != kinds.FLOAT else js.call(js.name("Number"), result)
    )


def filled_template(em: Emitter, node: ir.Emit) -> Js:
    template = templates.parse_template(node.template)
    em.needs.declarations.update([name for name in template.names if name[0] == "$"])
    em.needs.attributes.update(attributes_in(node.template))
    em.runs_foreign_code |= not node.boxed

    def translate(arg: ir.Expr) -> Js:
        is_converted = isinstance(arg, ir.RuntimeCall) and arg.name == "$toFloat"
        return em.value(arg) if node.boxed and not is_converted else em.natural(arg)

    args = em.operands([(arg, translate) for arg in node.args])
    if template.is_straight and len(template.holes) == len(args):
        result: Js = templates.fill(template.tree, args)
        return result
    if template.defers:
        # Parameters give each evaluation its own copies for the template's closures to keep.
        names = [js.name(f"${place}") for place in range(len(args))]
        arrow = js.function(None, names, []) | {"type": "ArrowFunctionExpression"}
        return js.call(
            arrow | {"body": templates.fill(template.tree, names), "expression": True}, *args
        )
    steps = []
    for place, arg in enumerate(args):
        if arg["type"] != "Literal":
            args[place] = em.temporary()
            steps.append(js.assign(args[place], arg))
    return js.sequence([*steps, templates.fill(template.tree, args)])
