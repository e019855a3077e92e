"""Signatures, laid out as `ocamlc -i` prints them."""

from __future__ import annotations

from collections.abc import Sequence

from caml_llvm.typer.declarations import (
    INJECTIVE,
    NEGATIVE,
    POSITIVE,
    AliasType,
    ClassArrow,
    ClassDecl,
    ClassType,
    Constructor,
    Field,
    FunctorType,
    ModuleType,
    NamedType,
    Primitive,
    Signature,
    TypeDecl,
    ValueDecl,
    class_signature,
)
from caml_llvm.typer.definitions import definition, module_type
from caml_llvm.typer.errors import error
from caml_llvm.typer.layout import SPACE, Box, Break, Doc, joined, render
from caml_llvm.typer.paths import Ident, Kind, Path, UnitIdent, roots
from caml_llvm.typer.type_printing import ATOM, TypePrinter, show_path
from caml_llvm.typer.types import GENERIC, Arrow, Con, Poly, Type, Var, reachable, resolve

MAX_PRINTED_NODES = 100_000

_OUTDENT = Break(1, -2)
_INDENT = Break(1, 2)
_WORD_OPERATORS = {"or", "mod", "land", "lor", "lxor", "lsl", "lsr", "asr"}


def show_signature(signature: ModuleType) -> str:
    """The items of a unit's signature, each ending in a newline."""
    assert isinstance(signature, Signature)
    lines = [render(box) for box in _Printer().items(signature.items)]
    return "\n".join(lines) + "\n" * (1 + _ends_in_extensions(signature))


def _ends_in_extensions(signature: Signature) -> bool:
    """OCaml leaves a separator after a last extension that has several constructors."""
    return any([item.kind == "extension" and item.group == "next" for item in signature.items[-1:]])


def _recursive_group(items: Sequence[Ident], start: int) -> Sequence[Ident]:
    """The items that are in scope in their own definitions, if such a group begins at `start`."""
    end = start
    if items[start].group == "first":
        end += 1
        while end < len(items) and items[end].group in ("next", "implied"):
            end += 1
    return items[start:end]


def _value_name(name: str) -> str:
    is_word = all([c.isalnum() or c in "_'" for c in name]) and name not in _WORD_OPERATORS
    return name if is_word else f"( {name} )"


class _Printer:
    def __init__(self) -> None:
        self.weak: dict[Type, str] = {}
        self.in_scope: dict[tuple[Kind, str], Sequence[Path]] = {}
        self.types = TypePrinter()

    def prepare(self, *types: Type) -> TypePrinter:
        self.types = TypePrinter(
            *types, weak=self.weak, in_scope=self.in_scope, budget=MAX_PRINTED_NODES
        )
        for type in types:
            self.types.mark(type)
        return self.types

    def items(self, items: Sequence[Ident]) -> list[Box]:
        outer, boxes = dict(self.in_scope), []
        for index, item in enumerate(items):
            for each in _recursive_group(items, index):
                self.bind(each)
            if item.kind == "extension" and item.group != "alone":
                if item.group == "first" or index == 0:
                    boxes.append(self.extensions(items[index:]))
            elif item.group != "implied":
                boxes.append(self.item(item))
            if self.types.budget < 0:
                message = f"the type of `{item.name}` has over {MAX_PRINTED_NODES:,} parts to print"
                raise error("type-too-large", message, item.span)
            self.bind(item)
        self.in_scope = outer
        return boxes

    def bind(self, item: Ident) -> None:
        meanings = self.in_scope.get((item.kind, item.name), ())
        if item.kind != "value" and item not in meanings:
            self.in_scope[item.kind, item.name] = (item, *meanings)

    def item(self, item: Ident) -> Box:
        info = definition(item)
        if isinstance(info, ValueDecl):
            types, name = self.prepare(info.type), _value_name(item.name)
            if info.primitive is not None:
                return self.external(name, info.type, info.primitive)
            return Box(2, f"val {name} :", SPACE, types.doc(info.type))
        if isinstance(info, TypeDecl):
            return self.type_decl(item, info)
        if isinstance(info, Constructor):
            self.prepare(*_constructor_types(info))
            return Box(2, "exception ", self.constructor(info))
        if isinstance(info, ClassDecl):
            return self.class_decl(item, info)
        if item.kind == "module type":
            body = [] if info.type is None else [" =", SPACE, self.module_type(info.type)]
            return Box(2, f"module type {item.name}", body)
        if isinstance(info, AliasType):
            return Box(2, f"module {item.name} =", SPACE, show_path(info.path, self.in_scope))
        word = {"first": "module rec", "next": "and"}.get(item.group, "module")
        return Box(2, f"{word} {item.name} :", SPACE, self.module_type(info))

    def external(self, name: str, type: Type, primitive: Primitive) -> Box:
        is_uniform = len(set(primitive.forms)) == 1
        flags = [primitive.forms[0] * is_uniform, "noalloc" * primitive.noalloc]
        shown = self.types.doc(type) if is_uniform else self.with_forms(type, primitive.forms)
        names = joined([f'"{each}"' for each in primitive.names], SPACE)
        tail: list[Doc] = [[SPACE, f"[@@{flag}]"] for flag in flags if flag]
        return Box(2, f"external {name} :", SPACE, shown, SPACE, "= ", names, tail)

    def with_forms(self, type: Type, forms: Sequence[str]) -> Doc:
        def marked(doc: Doc) -> Doc:
            return Box(1, "(", doc, f" [@{forms[0]}])") if forms[0] else doc

        type = resolve(type)
        if len(forms) == 1 or not isinstance(type, Arrow):
            return marked(self.types.doc(type))
        param = marked(self.types.parameter(type.label, type.param))
        return Box(0, param, " ->", SPACE, self.with_forms(type.result, forms[1:]))

    def module_type(self, type: ModuleType) -> Doc:
        if isinstance(type, NamedType):
            return show_path(type.path, self.in_scope)
        if isinstance(type, AliasType):
            return f"(module {show_path(type.path, self.in_scope)})"
        if isinstance(type, FunctorType):
            outer = dict(self.in_scope)
            doc = Box(2, self.functor(type))
            self.in_scope = outer
            return doc
        if not type.items:
            return "sig end"
        items = joined(self.items(type.items), SPACE)
        if _ends_in_extensions(type):
            items.append(SPACE)
        return Box(2, "sig", SPACE, items, _OUTDENT, "end", style="all-or-none")

    def functor(self, type: ModuleType) -> Doc:
        named: list[Doc] = []
        while isinstance(type, FunctorType) and (type.param is None or type.param.name != "_"):
            param = type.param
            inside = [f"{param.name} : ", self.module_type(module_type(param))] if param else []
            named.append(["(", inside, ")"])
            if param is not None:
                self.bind(param)
            type = type.result
        if named:
            return [Box(0, joined(named, SPACE)), SPACE, "->", SPACE, self.functor(type)]
        if isinstance(type, FunctorType) and type.param is not None:
            param_type = module_type(type.param)
            doc = self.module_type(param_type)
            doc = ["(", doc, ")"] if isinstance(param_type, FunctorType) else doc
            return [doc, " ->", SPACE, self.functor(type.result)]
        return self.module_type(type)

    def parameters(
        self, params: Sequence[Type], marks: Sequence[str], contents: Sequence[Type]
    ) -> tuple[list[Doc], list[tuple[str, Type]]]:
        """Each parameter's name, and the constraints on those that are not plain variables."""
        names: list[Doc] = []
        constraints = []
        used = set(reachable(*contents))
        seen: set[Type] = set()
        for param, mark in zip([resolve(each) for each in params], marks, strict=True):
            unused = isinstance(param, Var) and param.name == "_" and param not in used
            name = "_" if unused else self.types.name(Var(GENERIC) if param in seen else param)
            names.append(mark + name)
            if param in seen or not isinstance(param, Var):
                self.types.defined.add(param)
                constraints.append((name, param))
            seen.add(param)
        return names, constraints

    def type_decl(self, item: Ident, decl: TypeDecl) -> Box:
        plain = [each for each in decl.constructors or () if not each.generalized]
        contents = [type for each in plain for type in _constructor_types(each)]
        contents += [field.type for field in decl.fields or ()]
        contents += [decl.manifest] if decl.manifest else []
        types = self.prepare(*decl.params, *contents)
        own = [t for c in decl.constructors or () for t in (c.result, *_constructor_types(c))]
        types.taken |= TypePrinter(*own).taken
        if decl.private_row and decl.manifest is not None:
            types.nameless.add(resolve(decl.manifest))
        names, constrained = self.parameters(decl.params, _variance_marks(decl), contents)
        word = {"next": "and", "alone": "type nonrec"}.get(item.group, "type")
        parts: list[Doc] = [f"{word} ", _applied(names, item.name)]
        private = " private" if decl.private or decl.private_row else ""
        if decl.manifest is not None:
            manifest = types.doc(decl.manifest)
            parts += (
                [" =", SPACE, manifest] if decl.is_data else [" =" + private, _INDENT, manifest]
            )
        if decl.fields is not None:
            parts += [f" ={private} ", self.record(decl.fields)]
        elif decl.constructors is not None:
            cases = joined([self.constructor(each) for each in decl.constructors], SPACE, "| ")
            parts += [" =" + private, _INDENT, cases or "|"]
        elif decl.extensible:
            parts += [f" ={private} .."]
        constraints = [[SPACE, each] for each in self.constraints(constrained)]
        return Box(2, Box(2, parts, style="all-or-none"), list(constraints), _attribute(decl))

    def constraints(self, constrained: Sequence[tuple[str, Type]]) -> list[Doc]:
        types = self.types
        return [
            Box(
                2,
                f"constraint {name} =",
                SPACE,
                types.structure(type, 0) if types.names.get(type) == name else types.doc(type),
            )
            for name, type in constrained
        ]

    def record(self, fields: Sequence[Field]) -> Doc:
        parts: list[Doc] = ["{"]
        for field in fields:
            head = f"{'mutable ' * field.mutable}{field.name} :"
            parts += [SPACE, Box(2, head, SPACE, self.types.doc(field.type)), ";"]
        return [parts, _OUTDENT, "}"]

    def constructor(self, constructor: Constructor) -> Doc:
        outer = self.types
        if constructor.generalized:
            self.prepare(*_constructor_types(constructor), constructor.result)
            self.types.taken |= outer.taken
            self.types.counter = outer.counter
        result = self.types.doc(constructor.result, ATOM) if constructor.generalized else ""
        name = "(::)" if constructor.name == "::" else constructor.name
        if constructor.inline is not None:
            args = self.record(constructor.inline.fields or ())
        else:
            args = self.types.product(constructor.args)
        doc: Doc = Box(2, f"{name} of", SPACE, args) if args else name
        if constructor.generalized:
            doc = Box(2, f"{name} :", SPACE, [args, " -> "] if args else [], result)
        outer.counter, self.types = self.types.counter, outer
        return doc

    def extensions(self, items: Sequence[Ident]) -> Box:
        """The constructors that the first item and those after it declared together."""
        group: list[Constructor] = [definition(items[0])]
        for item in items[1:]:
            if item.kind != "extension" or item.group != "next":
                break
            group.append(definition(item))
        cases, heads = [], []
        for each in group:
            result = resolve(each.result)
            assert isinstance(result, Con)
            contents = _constructor_types(each)
            params = (
                [Var(GENERIC, name) for name in each.param_names]
                if each.generalized
                else result.args
            )
            self.prepare(*params, *contents)
            names, _ = self.parameters(params, [""] * len(params), contents)
            heads.append(_applied(names, _full_path(result.path)))
            cases.append(self.constructor(each))
        operator = " += private" if group[0].private else " +="
        listed = joined(cases, SPACE, "| ")
        return Box(2, "type ", heads[0], operator, _INDENT, listed, style="all-or-none")

    def class_decl(self, item: Ident, decl: ClassDecl) -> Box:
        contents = _class_types(decl.type)
        self_type = resolve(class_signature(decl.type).self_type)
        self.types = types = self.prepare()
        types.taken = TypePrinter(*decl.params, *contents).taken
        for type in [*decl.params, *contents]:
            types.mark(type, {self_type})
        names, constrained = self.parameters(decl.params, [""] * len(decl.params), decl.params)
        types.defined |= types.aliased & {self_type}
        word = "and" if item.group == "next" else item.kind
        params: list[Doc] = [Box(1, "[", joined(names, ", "), "]"), SPACE] if names else []
        sign = ":" if item.kind == "class" else "="
        head: list[Doc] = [
            word + " virtual" * decl.virtual,
            SPACE,
            params,
            item.name,
            SPACE,
            sign,
            SPACE,
        ]
        return Box(2, head, self.class_type(decl.type, constrained))

    def class_type(self, type: ClassType, constrained: Sequence[tuple[str, Type]]) -> Doc:
        types = self.types
        if isinstance(type, ClassArrow):
            param = types.parameter(type.label, type.param)
            return Box(0, param, " ->", SPACE, self.class_type(type.result, constrained))
        self_type = resolve(type.self_type)
        if type.name is not None and self_type not in types.aliased:
            path, args = type.name
            listed = joined([types.doc(arg) for arg in args], ",", SPACE)
            return Box(0, [Box(0, "[", listed, "]"), SPACE] if args else [], types.path(path))
        head: list[Doc] = ["object"]
        if self_type in types.aliased:
            head += [SPACE, Box(0, f"({types.name(self_type)})")]
        fields = self.constraints(constrained)
        for name, (content, mutable, virtual) in sorted(type.variables.items()):
            label = f"val {'mutable ' * mutable}{'virtual ' * virtual}{name} :"
            fields.append(Box(2, label, SPACE, types.doc(content)))
        for name, (content, private, virtual) in sorted(type.methods.items()):
            label = f"method {'private ' * private}{'virtual ' * virtual}{name} :"
            method = resolve(content)
            doc = (
                types.poly(method, quantified=private)
                if isinstance(method, Poly)
                else types.doc(method)
            )
            fields.append(Box(2, label, SPACE, doc))
        body = joined(fields, SPACE)
        return Box(2, Box(2, head), SPACE, body, _OUTDENT, "end", style="all-or-none")


def _full_path(path: Path) -> str:
    root = roots(path)[0]
    implied = isinstance(root, UnitIdent) and root.in_library and root.name != "Stdlib"
    return "Stdlib." * implied + str(path)


def _applied(params: Sequence[Doc], name: str) -> Doc:
    if len(params) > 1:
        return Box(0, "(", Box(0, joined(params, ",", SPACE), ")"), SPACE, name)
    return Box(0, params[0], SPACE, name) if params else name


def _constructor_types(constructor: Constructor) -> list[Type]:
    fields = constructor.inline.fields if constructor.inline else None
    return [field.type for field in fields] if fields else list(constructor.args)


def _class_types(type: ClassType) -> list[Type]:
    if isinstance(type, ClassArrow):
        return [type.param, *_class_types(type.result)]
    if type.name is not None:
        return list(type.name[1])
    return [member.type for _, member in type.members]


def _variance_marks(decl: TypeDecl) -> list[str]:
    """Marks are shown only where the definition does not imply them."""
    hidden = (
        decl.private or decl.private_row or decl.extensible or not (decl.is_data or decl.manifest)
    )
    hidden = hidden or any([each.generalized for each in decl.constructors or ()])
    marks = []
    for param, variance in zip(decl.params, decl.variance, strict=True):
        sign = "+" if not variance & NEGATIVE else "-" if not variance & POSITIVE else ""
        injective = (
            variance & INJECTIVE and not decl.is_data and (decl.private_row or not decl.manifest)
        )
        shown = hidden or not isinstance(resolve(param), Var)
        marks.append((sign + "!" * bool(injective)) * shown)
    return marks


def _attribute(decl: TypeDecl) -> str:
    if decl.immediate and not decl.is_data:
        return " [@@immediate]"
    unboxed = any([each.unboxed for each in decl.constructors or ()])
    unboxed = unboxed or any([each.layout == "unboxed" for each in decl.fields or ()])
    return " [@@unboxed]" * unboxed
