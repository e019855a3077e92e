"""The whole output file: the user's modules, the library's, the runtime, and then the start."""

from __future__ import annotations

from typing import NamedTuple

from compilerkit_core.source import Span
from transpile_hooks import ir
from transpile_hooks.analysis.inference import Facts
from transpile_hooks.analysis.texts import may_start_wide

# These register their rules when imported.
from transpile_hooks.backend import arithmetic, loops, statements  # noqa: F401
from transpile_hooks.backend import estree as js
from transpile_hooks.backend.emitter import Activation, Emitter
from transpile_hooks.backend.estree import Js
from transpile_hooks.backend.functions import activation
from transpile_hooks.backend.names import Names
from transpile_hooks.backend.templates import parse_template
from transpile_hooks.linker.link import Linker


class Bundle(NamedTuple):
    tree: Js
    """A Program in which the runtime is one node of our own type, "Verbatim"."""
    functions: list[tuple[Span, str]]


def bundle(program: ir.Program, facts: Facts, is_commonjs: bool) -> Bundle:
    entry = program.modules[0]
    reserved = [name for text in facts.survey.templates for name in parse_template(text).names]
    em = Emitter(facts, Names(entry.name, reserved, facts.globals_of(entry.name)))
    modules = []
    for module in program.modules:
        em.in_library, em.top = module.is_library, Activation()
        suspends = module is entry and program.suspends
        with activation(em, em.top, ()) as body:
            if suspends:
                exported = ir.Function("", (), (ir.Return(ir.JsObject(program.exports)),))
                body.append(js.statement(js.yield_(em.value(exported))))
            em.statements(module.body)
            if module is entry and program.exports and not suspends:
                body.append(js.leave("Return", em.value(ir.JsObject(program.exports))))
        function = js.function(em.names.module(module.name), [], body, generator=suspends)
        modules.append(function | {"type": "FunctionDeclaration"})

    order = [module for module in program.modules if module.is_library] + [entry]
    bodies = [js.name(em.names.module(module.name)) for module in order]
    if program.suspends:
        bodies[-1] = em.call("$suspending", bodies[-1])
    started = js.array(bodies)
    url = js.name("$url")
    if not facts.survey.loose_views and not em.needs.any_attribute:
        # With its operators would come all of set's.
        em.needs.unused_types.add("$setLikeView")
    linker = Linker(em.needs)
    linker.run()
    can_fail = "$raise" in linker.live
    # Output may wait in a buffer only if no JavaScript of the user's can write in between.
    buffered = js.literal(not em.runs_foreign_code)
    start = (
        em.call("$start", url, started, buffered)
        if can_fail
        else em.call("$run", started, buffered)
    )
    if can_fail and program.recurses_deeply and not em.runs_foreign_code:
        start = js.binary("??", em.call("$moveToLargeStack", url), start)
    indexes_text = can_fail or "$texts" in linker.live
    if indexes_text and (em.runs_foreign_code or may_start_wide(program, facts.survey)):
        flag = js.member(em.runtime("$texts"), "mayBeWide")
        start = js.sequence([js.assign(flag, js.literal(True)), start])
    if facts.float_fields:
        fields = js.array([js.literal(name) for name in sorted(facts.float_fields)])
        start = js.sequence([em.call("$enableFloatFields", fields), start])
    if program.uses_slots:
        stored = js.array([js.literal(name) for name in sorted(em.stored_attributes)])
        start = js.sequence([em.call("$enableSlots", stored), start])
    ending = _exports(em, start, program, is_commonjs)

    head = [js.statement(js.literal("use strict")) | {"directive": "use strict"}] * is_commonjs
    head += [_import(*source, name, is_commonjs) for source, name in em.imports.items()]
    head.append(_own_url(url, is_commonjs))
    if em.names.shared:
        head.append(js.declare("var", [(js.name(name), None) for name in em.names.shared]))
    linker.run()
    runtime = {"type": "Verbatim", "text": "// The Python runtime.\n" + linker.text()}
    tree = js.program([*head, *modules, runtime, *ending], "script" if is_commonjs else "module")
    return Bundle(tree, em.function_spans)


def _own_url(url: Js, is_commonjs: bool) -> Js:
    """In a `try`, where a bundler takes it in silence that other formats have no `import.meta`."""
    meta = {"type": "MetaProperty", "meta": js.name("import"), "property": js.name("meta")}
    if is_commonjs:
        return js.declare("const", [(url, js.name("__filename"))])
    block = {"type": "BlockStatement", "body": [js.declare("var", [(url, js.member(meta, "url"))])]}
    return {
        "type": "TryStatement",
        "block": block,
        "handler": None,
        "finalizer": block | {"body": []},
    }


def _import(module: str, export: str, name: str, is_commonjs: bool) -> Js:
    local, source = js.name(name), js.literal(module)
    if is_commonjs:
        value = js.call(js.name("require"), source)
        if export == "default":
            value = js.binary("??", js.member(value, export), value)
        elif export != "*":
            value = js.member(value, export)
        return js.declare("const", [(local, value)])
    specifier: Js = {"type": "ImportNamespaceSpecifier", "local": local}
    if export != "*":
        imported = js.name(export) if export.isidentifier() else js.literal(export)
        specifier |= {"type": "ImportSpecifier", "imported": imported}
    return {"type": "ImportDeclaration", "specifiers": [specifier], "source": source}


def _exports(em: Emitter, start: Js, program: ir.Program, is_commonjs: bool) -> list[Js]:
    names = [name for name, _ in program.exports]
    if not names:
        return [js.statement(start)]
    table, publish = js.name("$table"), js.name("$publish")
    held = {
        name: js.member(js.name("exports"), name) if is_commonjs else js.name(f"{name}$export")
        for name in names
    }
    steps = [js.assign(table, em.call("$exports", table))]
    steps += [js.assign(held[name], js.member(table, name)) for name in names]
    function = js.function(None, [table], [js.statement(step) for step in steps])
    result = [js.declare("const", [(publish, function)]), js.statement(js.call(publish, start))]
    if program.suspends:
        result.append(js.statement(js.assign(js.member(em.runtime("$late"), "publish"), publish)))
    if is_commonjs:
        return result
    specifiers = [
        {"type": "ExportSpecifier", "local": held[n], "exported": js.name(n)} for n in names
    ]
    export = {"type": "ExportNamedDeclaration", "declaration": None, "source": None}
    variables = js.declare("let", [(held[name], None) for name in names])
    return [variables, *result, export | {"specifiers": specifiers}]
