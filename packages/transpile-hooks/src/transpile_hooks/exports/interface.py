"""The entry module's exports, with their annotations read as types."""

from __future__ import annotations

import ast
from typing import NamedTuple

from transpile_hooks import ir
from transpile_hooks.frontend.modules import SourceModule
from transpile_hooks.frontend.scopes import (
    Binding,
    Definition,
    FunctionNode,
    Scope,
    declared_parameters,
    statements,
)
from transpile_hooks.frontend.statics import Resolver, full_name

_SYNONYMS = {
    **dict.fromkeys(
        ["List", "Sequence", "MutableSequence", "deque", "Deque", "Collection"], "list"
    ),
    **dict.fromkeys(
        ["Dict", "Mapping", "MutableMapping", "defaultdict", "DefaultDict", "OrderedDict"], "dict"
    ),
    **dict.fromkeys(["Set", "AbstractSet", "MutableSet"], "set"),
    **dict.fromkeys(["Generator", "Iterator"], "Iterator"),
    "FrozenSet": "frozenset",
    "Tuple": "tuple",
    "bytearray": "bytes",
}
_TRANSPARENT = ("Final", "ClassVar", "Annotated", "Required", "NotRequired", "InitVar")
_ENUMS = {"Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"}


class Hint(NamedTuple):
    """`kind` is a builtin's name, or "union", "literal", "class", "variable", "..." or "Any"."""

    kind: str
    args: tuple[Hint, ...] = ()
    value: object = None
    """A literal's value, a class's binding, or a type variable's name."""


ANY = Hint("Any")
NONE = Hint("None")


class Parameter(NamedTuple):
    name: str
    hint: Hint
    kind: ir.ParameterKind = "positional"
    is_optional: bool = False


class Function(NamedTuple):
    name: str
    parameters: list[Parameter]
    result: Hint
    decorators: set[str]
    doc: str | None


class Class(NamedTuple):
    name: str
    kind: str
    """One of "enum", "exception", "TypedDict", "NamedTuple", "dataclass", "Protocol" or "class"."""
    bases: list[Hint]
    variables: list[Hint]
    fields: list[Parameter]
    """What is annotated in its body. For a record, also what it inherits."""
    attributes: list[Parameter]
    """What `__init__` assigns."""
    constants: list[Parameter]
    methods: list[Function]
    doc: str | None


class Interface:
    def __init__(self, resolver: Resolver, entry: SourceModule) -> None:
        self.resolver = resolver
        self.classes: dict[Binding, Class] = {}
        """Every class of the user's that an export is or mentions."""
        self._mentioned: list[Binding] = []
        self._expanding: set[Binding] = set()
        self.bindings = self._exported(entry)
        self.exports = {name: self._describe(binding) for name, binding in self.bindings.items()}
        for binding in self._mentioned:
            self._class(binding)

    def _exported(self, entry: SourceModule) -> dict[str, Binding]:
        """What `__all__` lists, or else the public functions, classes and CONSTANTS."""
        found, is_listed = {}, entry.declared_exports() is not None
        for name in entry.public_names():
            binding = entry.scope.bindings.get(name)
            static = binding and self.resolver.follow(binding)
            if isinstance(static, Binding):
                is_defined = any([isinstance(site, Definition) for site in static.sites])
                if is_listed or (static is binding and (is_defined or name.isupper())):
                    found[name] = static
        return found

    def _describe(self, binding: Binding) -> Function | Class | Hint:
        site = binding.sites[-1]
        if isinstance(site, FunctionNode):
            return self._function(binding.scope, site, False)
        if isinstance(site, ast.ClassDef) and not binding.scope.module.is_library:
            return self._class(binding)
        return self._assigned(binding.scope, site, {})

    def _assigned(self, scope: Scope, site: ast.AST, known: dict[str, Hint]) -> Hint:
        match site:
            case ast.AnnAssign(annotation=annotation) if (
                hint := self._hint(scope, annotation)
            ) != ANY:
                return hint
            case ast.Assign(value=ast.Constant(value)) if value is not None:
                return Hint(type(value).__name__)
            case ast.Assign(value=ast.Call(callee)) if self._name(scope, callee) == "auto":
                return Hint("union", (Hint("int"), Hint("str")))
            case ast.Assign(value=ast.Name(name)):
                return known.get(name, ANY)
        return ANY

    def _name(self, scope: Scope, node: ast.expr) -> str:
        """The last part of what a decorator or a base refers to."""
        head = getattr(node, "func", node.value if isinstance(node, ast.Subscript) else node)
        return (self.resolver.name_of(scope, head) or ast.unparse(head)).rpartition(".")[2]

    def _function(self, scope: Scope, node: FunctionNode, is_method: bool) -> Function:
        decorators = {self._name(scope, each) for each in node.decorator_list}
        parameters = [
            Parameter(arg.arg, self._hint(scope, arg.annotation), kind, default is not None)
            for arg, kind, default in declared_parameters(node.args)
        ]
        result = self._hint(scope, node.returns)
        if isinstance(node, ast.AsyncFunctionDef):
            result = Hint("Awaitable", (result,))
        skipped = int(is_method and "staticmethod" not in decorators)
        return Function(
            node.name, parameters[skipped:], result, decorators, ast.get_docstring(node)
        )

    def _class(self, binding: Binding) -> Class:
        if binding in self.classes:
            return self.classes[binding]
        scope, node = binding.scope, binding.sites[-1]
        assert isinstance(node, ast.ClassDef)
        written = [self._hint(scope, base) for base in node.bases]
        bases = [base for base in written if base.kind == "class" and base.value is not binding]
        parents = [self._class(base.value) for base in bases if isinstance(base.value, Binding)]
        marks = {self._name(scope, each) for each in [*node.bases, *node.decorator_list]}
        marks |= {parent.kind for parent in parents} - {"Protocol"}
        kinds = [
            k for k in ("enum", "TypedDict", "NamedTuple", "dataclass", "Protocol") if k in marks
        ]
        kind: str = "enum" if marks & _ENUMS else kinds[0] if kinds else "class"
        if any([base.kind.endswith(("Error", "Exception")) for base in written]):
            kind = "exception"
        variables = [arg for base in written for arg in base.args if arg.kind == "variable"]
        variables += [Hint("variable", (), each.name) for each in getattr(node, "type_params", ())]
        methods = [self._function(scope, s, True) for s in node.body if isinstance(s, FunctionNode)]
        fields = {field.name: field for parent in parents for field in parent.fields}
        constants = []
        for statement in node.body:
            match statement:
                case ast.AnnAssign(ast.Name(name), note) if "ClassVar" not in ast.unparse(note):
                    fields[name] = self._field(scope, node, statement, name)
                case ast.AnnAssign(ast.Name(name)) | ast.Assign([ast.Name(name)]):
                    constants.append(Parameter(name, self._assigned(scope, statement, {})))
        self.classes[binding] = Class(
            node.name,
            kind,
            bases,
            list(dict.fromkeys(variables)),
            list(fields.values()),
            self._attributes(scope, node),
            constants,
            methods,
            ast.get_docstring(node),
        )
        return self.classes[binding]

    def _field(
        self, scope: Scope, owner: ast.ClassDef, node: ast.AnnAssign, name: str
    ) -> Parameter:
        header = " ".join([ast.unparse(each) for each in [*owner.keywords, *owner.decorator_list]])
        value = ast.unparse(node.value) if node.value else ""
        is_optional = "default" in value if "field(" in value else bool(value)
        is_optional |= "total=False" in header or "NotRequired" in ast.unparse(node.annotation)
        kind: ir.ParameterKind = (
            "keyword-only" if "kw_only=True" in header + value else "positional"
        )
        return Parameter(name, self._hint(scope, node.annotation), kind, is_optional)

    def _attributes(self, scope: Scope, node: ast.ClassDef) -> list[Parameter]:
        found: dict[str, Parameter] = {}
        for method in node.body:
            if isinstance(method, FunctionNode) and method.name in ("__init__", "__post_init__"):
                known = {p.name: p.hint for p in self._function(scope, method, True).parameters}
                for statement in statements(method.body):
                    for target in getattr(
                        statement, "targets", [getattr(statement, "target", None)]
                    ):
                        for each in getattr(target, "elts", [target]):
                            if (
                                isinstance(each, ast.Attribute)
                                and ast.unparse(each.value) == "self"
                            ):
                                hint = (
                                    self._assigned(scope, statement, known)
                                    if each is target
                                    else ANY
                                )
                                found.setdefault(each.attr, Parameter(each.attr, hint))
        return list(found.values())

    def _hint(self, scope: Scope, node: ast.expr | None) -> Hint:
        match node:
            case ast.Constant(None):
                return NONE
            case ast.Constant(str(text)):
                try:
                    return self._hint(scope, ast.parse(text, mode="eval").body)
                except SyntaxError:
                    return ANY
            case ast.Constant():
                return Hint("...")
            case ast.List(items):
                return Hint("tuple", tuple([self._hint(scope, item) for item in items]))
            case ast.BinOp(left, ast.BitOr(), right):
                return Hint("union", (self._hint(scope, left), self._hint(scope, right)))
            case ast.Subscript(head, key):
                return self._applied(scope, self._hint(scope, head), getattr(key, "elts", [key]))
            case ast.Name() | ast.Attribute():
                return self._named(scope, node)
        return ANY

    def _applied(self, scope: Scope, head: Hint, keys: list[ast.expr]) -> Hint:
        if head.kind == "Literal":
            return Hint(
                "union",
                tuple(
                    [
                        Hint("literal", (), k.value) if isinstance(k, ast.Constant) else ANY
                        for k in keys
                    ]
                ),
            )
        args = tuple([self._hint(scope, key) for key in keys])
        if head.kind in ("Optional", "Union"):
            return Hint("union", args + (NONE,) * (head.kind == "Optional"))
        if head.kind in _TRANSPARENT:
            return args[0]
        return head if head.args else head._replace(args=args)

    def _named(self, scope: Scope, node: ast.expr) -> Hint:
        static = self.resolver.resolve(scope, node)
        if not isinstance(static, Binding) or static.scope.module.is_library:
            name = full_name(static).rpartition(".")[2] if static else "Any"
            return Hint(_SYNONYMS.get(name, name))
        site = static.sites[-1]
        if isinstance(site, ast.ClassDef):
            self._mentioned.append(static)
            return Hint("class", (), static)
        value = getattr(site, "value", None)
        if isinstance(value, ast.Call):
            maker = self._name(static.scope, value)
            if maker == "TypeVar":
                return Hint("variable", (), static.variable.name)
            value = value.args[-1] if maker == "NewType" else None
        if static in self._expanding:
            return ANY
        self._expanding.add(static)
        hint = self._hint(static.scope, value)
        self._expanding.remove(static)
        return hint


def constructor(cls: Class) -> list[Parameter] | None:
    """The parameters that the class itself gives its constructor."""
    own = [method.parameters for method in cls.methods if method.name in ("__init__", "__new__")]
    return own[0] if own else cls.fields if cls.kind in ("dataclass", "NamedTuple") else None
