"""A module as a program for Python to load: an entry point for each value in its signature.

An entry point takes one block, whose fields from 1 on are the arguments.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import cast

from caml_llvm.embed import schema
from caml_llvm.embed.describe import Describer, in_library
from caml_llvm.embed.results import rebuilt
from caml_llvm.ir import nodes as ir
from caml_llvm.ir.layout import FLOAT_ARRAY_TAG
from caml_llvm.lower.bindings import Alias, Deferred
from caml_llvm.lower.blocks import Block
from caml_llvm.lower.instances import Template
from caml_llvm.lower.scope import Context, Known, TypeName, Use, Value
from caml_llvm.typer import predefined, tree
from caml_llvm.typer.declarations import Signature, existentials
from caml_llvm.typer.definitions import (
    extension_decl,
    members,
    module_type,
    normalize,
    scrape,
    value_decl,
)
from caml_llvm.typer.expand import head_path
from caml_llvm.typer.paths import Path, UnitIdent
from caml_llvm.typer.type_printing import show_type

_HOST = "CamlinternalHost."


def assemble(
    context: Context, top: Block, unit_name: str | None
) -> tuple[ir.Program, schema.Schema]:
    """Exports the unit of that name; or with None, every unit as a submodule."""
    exporter = _Exporter(context)
    modules = [
        exporter.module(unit.ident, unit.name)
        for unit in context.checked.units
        if unit_name in (None, unit.name)
    ]
    root = schema.Module("", modules=modules) if unit_name is None else modules[0]
    exporter.add_exceptions()
    helpers = exporter.add_helpers()

    call, exception = context.call_library, ir.Var("exception")
    ready, finish = call(_HOST + "ready", ir.UNIT), call(_HOST + "return", ir.UNIT)
    uncaught = ir.Function("uncaught", (exception,), call(_HOST + "escape", exception))
    main = ir.Function("main", (), context.prelude.around(ir.Seq(ready, top.around(finish))))
    exports = exporter.exports
    program = ir.Program(
        main, uncaught, [main, uncaught, *exports, *context.functions], (*exports,)
    )
    declarations = exporter.describer.declarations
    return program, schema.Schema(root, declarations, exporter.exceptions, helpers, len(exports))


class _Exporter:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.describer = Describer(self._implementation)
        self.exports: list[ir.Function] = []
        self.exceptions: dict[int, schema.ExceptionCase] = {}

    def module(self, path: Path, name: str) -> schema.Module:
        module, inside = schema.Module(name), members(path)
        assert inside is not None
        for kind, item in inside.index:
            member = path.dot(kind, item)
            if kind == "value":
                module.values.append(self._value(member))
            elif kind == "type" and (index := self.describer.of_path(member)) is not None:
                module.types[item] = index
            elif kind == "extension" and (found := self._exception(member)) is not None:
                module.exceptions[item] = found
            elif kind == "module" and _is_users_structure(member):
                module.modules.append(self.module(member, item))
        return module

    def add_exceptions(self) -> None:
        """Those that a signature hides can still be raised."""
        for ident in predefined.EXCEPTIONS.values():
            self._exception(ident)
        self._exception(self._library_path("CamlinternalHost", "Python_error"))
        for path, identity in list(self.context.exceptions.items()):
            self._exception(path, identity)

    def add_helpers(self) -> dict[str, int]:
        context, call = self.context, self.context.call_library
        first, second = ir.Var("first"), ir.Var("second")
        interrupted = context.root.find(self._library_path("CamlinternalHost", "Interrupted"))
        overflow = ir.PREDEFINED_EXCEPTIONS["Stack_overflow"]
        helpers = {
            "apply": self._export("apply", (first, second), ir.Apply(first, (second,))),
            "interrupted": self._entry("interrupted", 0, lambda _: interrupted.code),
            "stack_overflow": self._entry("stack_overflow", 0, lambda _: overflow),
            "python_error": self._helper(_HOST + "python_error", 1),
            "at_exit": self._helper("Stdlib.do_at_exit"),
            "flush": self._helper(_HOST + "flush"),
        }
        for arity in sorted(self.describer.arities):
            helpers[f"wrap_{arity}"] = self._wrapper(arity)
        flush = call(_HOST + "flush", ir.UNIT)
        if self._uses("Format"):
            for name in "std_formatter", "err_formatter":
                formatter = cast(Deferred, context.library_value(f"Format.{name}")).code
                if formatter is not None:
                    flush = ir.Seq(call("Format.pp_print_flush", formatter, ir.UNIT), flush)
        helpers["flush_finally"] = self._entry("flush_finally", 0, lambda _: flush)
        if self._uses("Effect"):
            scope = ir.Var("scope")
            swap = call("Effect.swap_scope", scope)
            helpers["swap_scope"] = self._export("swap_scope", (scope,), swap)
        return helpers

    def _implementation(self, path: Path) -> Path:
        found: TypeName | None = None if in_library(path) else self.context.root.find(path)
        return path if found is None else found.ident

    def _uses(self, name: str) -> bool:
        units = [path for path in self.context.units if isinstance(path, UnitIdent)]
        return any([unit.in_library and unit.name == name for unit in units])

    def _library_path(self, unit: str, exception: str) -> Path:
        return self.context.checked.library(unit).ident.dot("extension", exception)

    def _export(self, name: str, params: tuple[ir.Var, ...], body: ir.Expr) -> int:
        self.exports.append(ir.Function(f"python.{name}", params, body))
        return len(self.exports) - 1

    def _entry(self, name: str, count: int, body: Callable[[Sequence[ir.Expr]], ir.Expr]) -> int:
        block, args = ir.Var("arguments"), [ir.Var("argument") for _ in range(count)]
        code = body(args)
        for index, arg in enumerate(args, 1):
            code = ir.Let(arg, ir.Field(block, index), code)
        return self._export(name, (block,), code)

    def _helper(self, name: str, count: int = 0) -> int:
        call = self.context.call_library
        return self._entry(name, count, lambda args: call(name, *(args or [ir.UNIT])))

    def _wrapper(self, arity: int) -> int:
        callable_, node, target = ir.Var("callable"), ir.Var("node"), ir.Var("target")
        params = tuple([ir.Var("argument") for _ in range(arity)])
        body = self.context.call_library(_HOST + "call_back", target, ir.Alloc(0, params))
        closure = ir.Lambda("python.callback", params, body)
        code = ir.Let(target, ir.Alloc(0, (callable_, node)), closure)
        return self._export(f"wrap_{arity}", (callable_, node), code)

    def _value(self, path: Path) -> schema.Value:
        decl = value_decl(path)
        value: Value = self.context.root.find(path)
        term, use = self.describer.term(decl.type), Use(decl.type, self.context.root)
        params: list[str] = []
        if isinstance(term, schema.Function):
            params = _parameter_names(value, len(term.labels))[: len(term.labels)]
        result = term.after(len(params)) if isinstance(term, schema.Function) else term

        def body(args: Sequence[ir.Expr]) -> ir.Expr:
            code = value.call(use, args) if args else value.get(use)
            return rebuilt(code, result, self.describer.declarations, is_global=not args)

        export = self._entry(repr(path), len(params), body)
        setters = self._setters(repr(path), term, lambda: value.get(use))
        return schema.Value(path.name, term, tuple(params), export, show_type(decl.type), setters)

    def _setters(
        self, name: str, term: schema.Term, record: Callable[[], ir.Expr]
    ) -> tuple[tuple[int, int], ...]:
        declared = (
            self.describer.declarations[term.index] if isinstance(term, schema.Named) else None
        )
        if declared is None or not declared.is_record or declared.is_private:
            return ()
        case = declared.cases[0]

        def assign(index: int, args: Sequence[ir.Expr]) -> ir.Expr:
            if case.tag == FLOAT_ARRAY_TAG:
                return ir.SetField(
                    record(), index, ir.Prim("unbox_float", (args[0],)), ir.Type.FLOAT
                )
            return ir.SetField(record(), index, args[0])

        mutable = [index for index, field in enumerate(case.fields) if field.mutable]
        return tuple([(index, self._entry(name, 1, partial(assign, index))) for index in mutable])

    def _exception(self, path: Path, identity: ir.Expr | None = None) -> int | None:
        """Its id, unless it is no exception, or is made only at run time."""
        constructor = extension_decl(path)
        found = self.context.root.find(path)
        identity = found.code if identity is None and isinstance(found, Known) else identity
        is_exception = head_path(constructor.result) is predefined.EXN
        if not is_exception or not isinstance(identity, ir.Extension) or existentials(constructor):
            return None
        if identity.id not in self.exceptions:
            fields = self.describer.fields(constructor)
            export = self._entry(
                identity.name,
                len(fields),
                lambda args: ir.Alloc(0, (identity, *args), True) if args else identity,
            )
            case = schema.ExceptionCase(identity.name, identity.id, fields, export)
            self.exceptions[identity.id] = case
        return identity.id


def _is_users_structure(path: Path) -> bool:
    """`module L = List` is a convenience, and compiling all of `List` would be a waste."""
    original = normalize(path)
    is_alias = original is not path and in_library(original)
    return not is_alias and isinstance(scrape(module_type(path)), Signature)


def _parameter_names(value: Value, most: int) -> list[str]:
    """One for each parameter in a function's definition; "" where it has a pattern."""
    while isinstance(value, Alias):
        value = value.scope.find(value.original.path)
    if isinstance(value, Known | Deferred):
        return []
    if not isinstance(value, Template):
        return [""] * most
    function = value.binding.expr
    assert isinstance(function, tree.Function)
    patterns = [param.pattern for param in function.params]
    names = [each.ident.name if isinstance(each, tree.PVar) else "" for each in patterns]
    # That is what the type checker calls the parameter of `function`.
    return ["" if name == "param" else name for name in names]
