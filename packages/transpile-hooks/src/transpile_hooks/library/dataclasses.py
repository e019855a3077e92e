"""Data classes.

For most classes the compiler writes `__init__`, and `__dataclass_key__`, which gives the fields
that are compared. The general forms here serve the rest.
"""

from typing import Any

from transpile_hooks import emit, js

from ._shared import class_of, hint_text, is_mentioned, show_once


class _MISSING_TYPE:
    pass


MISSING = _MISSING_TYPE()


class KW_ONLY:
    pass


class FrozenInstanceError(AttributeError):
    pass


class InitVar:
    def __init__(self, type: Any) -> None:
        self.type = type

    def __class_getitem__(cls, type: Any) -> Any:
        return InitVar(type)

    def __repr__(self) -> str:
        shown = self.type.__name__ if isinstance(self.type, type) else self.type
        return f"dataclasses.InitVar[{shown}]"


class Field:
    name: Any
    type: Any
    default: Any
    default_factory: Any
    init: bool
    repr: bool
    hash: bool | None
    compare: bool
    metadata: Any
    kw_only: Any
    is_stored: bool

    if is_mentioned("fields"):

        def __repr__(self) -> str:
            names = "name type default default_factory init repr hash compare metadata kw_only"
            shown = [f"{name}={getattr(self, name, None)!r}" for name in names.split()]
            return (
                f"Field({','.join(shown)},_field_type=_FIELD{'' if self.is_stored else '_INITVAR'})"
            )

    if is_mentioned("__set_name__"):

        def __set_name__(self, owner: Any, name: str) -> None:
            if hasattr(self.default.__class__, "__set_name__"):
                self.default.__set_name__(owner, name)


def field(
    *,
    default: Any = MISSING,
    default_factory: Any = MISSING,
    init: bool = True,
    repr: bool = True,
    hash: bool | None = None,
    compare: bool = True,
    metadata: Any = None,
    kw_only: Any = MISSING,
) -> Any:
    if default is not MISSING and default_factory is not MISSING:
        raise ValueError("cannot specify both default and default_factory")
    made = Field()
    made.default, made.default_factory, made.kw_only = default, default_factory, kw_only
    made.init, made.repr, made.hash, made.compare = init, repr, hash, compare
    made.metadata = metadata or {}
    if is_mentioned("fields"):
        from types import MappingProxyType

        made.metadata = MappingProxyType(made.metadata)
    return made


def _role(annotation: Any) -> str:
    """The last name before any bracket: "ClassVar" for `typing.ClassVar[int]`, as text or not."""
    text = annotation if isinstance(annotation, str) else repr(annotation)
    return js("/(\\w*)\\W*$/.exec($0.split('[')[0])[1]", text)


def _own(cls: Any, name: str) -> Any:
    return js("$0.$dict.has($1) ? $0.$dict.get($1) : $2", cls, name, MISSING)


def _collect(cls: Any, kw_only: bool) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for base in js("$0.$mro.slice(1).reverse()", cls):
        for name, each in getattr(base, "__dataclass_fields__", {}).items():
            found[name] = each
    annotations = js("$0.$dict.get('__annotations__') ?? $1", cls, {})
    for name, member in js("[...$0.$dict]", cls):
        if isinstance(member, Field) and name not in annotations:
            raise TypeError(f"{name!r} is a field but has no type annotation")
    for name, annotation in annotations.items():
        role = _role(annotation)
        kw_only = kw_only or role == "KW_ONLY"
        if role == "KW_ONLY" or role == "ClassVar":
            continue
        made = getattr(cls, name, MISSING)
        if not isinstance(made, Field):
            made = field(default=made)
        elif made.default is MISSING:
            delattr(cls, name)
        else:
            setattr(cls, name, made.default)
        made.name, made.type, made.is_stored = name, annotation, role != "InitVar"
        if made.kw_only is MISSING:
            made.kw_only = kw_only
        if made.is_stored and js("!$special($0, '__hash__')", made.default):
            problem = f"mutable default {made.default.__class__} for field {name} is not allowed"
            raise ValueError(problem + ": use default_factory")
        found[name] = made
    return found


def _has_default(each: Any) -> bool:
    return each.default is not MISSING or each.default_factory is not MISSING


def _initializer(cls: Any, declared: list[Any], slots: bool) -> Any:
    positional = [each for each in declared if each.init and not each.kw_only]
    named = [each for each in declared if each.init and each.kw_only]
    for place, each in enumerate(positional):
        if place and _has_default(positional[place - 1]) and not _has_default(each):
            raise TypeError(f"non-default argument {each.name!r} follows default argument")
    places = {each.name: place for place, each in enumerate(positional + named)}
    # The default of a field that is no parameter stays on the class.
    set_up = [f for f in declared if f.init or slots or f.default_factory is not MISSING]
    steps = [(each, places.get(each.name, -1)) for each in set_up]
    finishes = hasattr(cls, "__post_init__")
    is_frozen = cls.__dataclass_frozen__

    def initialize(self: Any, given: list[Any]) -> None:
        passed = []
        for each, place in steps:
            value = js("$0[$1] === undefined ? $2 : $0[$1]", given, place, each.default)
            if value is MISSING and each.default_factory is not MISSING:
                value = each.default_factory()
            if not each.is_stored:
                passed.append(value)
            elif value is not MISSING and is_frozen:
                js("$storeAttr($0, $1, $2)", self, each.name, value)
            elif value is not MISSING:
                setattr(self, each.name, value)
        if finishes:
            self.__post_init__(*passed)

    words = [each.name + ("=" if _has_default(each) else "") for each in positional + named]
    if named:
        words.insert(len(positional), "*")
    signature = f"{cls.__module__}:{cls.__qualname__}.__init__({','.join(['self', *words])})"
    return js("$defFlat((self, ...given) => $0(self, given), $1)", initialize, signature)


def _repr(self: Any, shown: list[str]) -> str:
    def text() -> str:
        parts = [f"{name}={getattr(self, name)!r}" for name in shown]
        return f"{self.__class__.__qualname__}({', '.join(parts)})"

    return show_once(self, "...", text)


def _key_of(names: list[str]) -> Any:
    return lambda self: tuple([getattr(self, name) for name in names])


def _comparison(key: Any, test: Any) -> Any:
    def compare(self: Any, other: Any) -> Any:
        is_alike = js("$0.$cls === $1?.$cls", self, other)
        return test(key(self), key(other)) if is_alike else NotImplemented

    return compare


def _freeze(cls: Any, names: dict[str, Any]) -> None:
    def refuse(self: Any, name: str, action: str) -> None:
        if js("$0.$cls", self) is cls or name in names:
            raise FrozenInstanceError(f"cannot {action} field {name!r}")

    def assign(self: Any, name: str, value: Any) -> None:
        refuse(self, name, "assign to")
        js("$storeAttr($0, $1, $2)", self, name, value)

    def delete(self: Any, name: str) -> None:
        refuse(self, name, "delete")
        js("$storeAttr($0, $1, undefined)", self, name)

    cls.__setattr__, cls.__delattr__ = assign, delete


def dataclass(
    cls: Any = None,
    /,
    *,
    init: bool = True,
    repr: bool = True,
    eq: bool = True,
    order: bool = False,
    unsafe_hash: bool = False,
    frozen: bool = False,
    match_args: bool = True,
    kw_only: bool = False,
    slots: bool = False,
    weakref_slot: bool = False,
) -> Any:
    def decorate(cls: Any) -> Any:
        def supply(name: str, member: Any) -> None:
            if _own(cls, name) is MISSING:
                setattr(cls, name, member)

        if getattr(cls, "__dataclass_frozen__", frozen) != frozen:
            own, other = ("frozen", "non-frozen") if frozen else ("non-frozen", "frozen")
            raise TypeError(f"cannot inherit {own} dataclass from a {other} one")
        if order and not eq:
            raise ValueError("eq must be true if order is true")
        cls.__dataclass_frozen__ = frozen
        declared = cls.__dataclass_fields__ = _collect(cls, kw_only)
        everything, stored = list(declared.values()), fields(cls)
        if init:
            supply("__init__", _initializer(cls, everything, slots))
        if repr:
            shown = [each.name for each in stored if each.repr]
            supply("__repr__", lambda self: _repr(self, shown))
        key = _own(cls, "__dataclass_key__")
        if key is MISSING:
            key = _key_of([each.name for each in stored if each.compare])
        if eq:
            supply("__eq__", _comparison(key, lambda a, b: a == b))
        if order:
            for name in "__lt__", "__le__", "__gt__", "__ge__":
                if _own(cls, name) is not MISSING:
                    problem = f"Cannot overwrite attribute {name} in class {cls.__name__}"
                    raise TypeError(f"{problem}. Consider using functools.total_ordering")
            cls.__lt__ = _comparison(key, lambda a, b: a < b)
            cls.__le__ = _comparison(key, lambda a, b: a <= b)
            cls.__gt__ = _comparison(key, lambda a, b: a > b)
            cls.__ge__ = _comparison(key, lambda a, b: a >= b)
        if (eq or unsafe_hash) and not callable(_own(cls, "__hash__")):
            hashed = key
            if any(each.hash is not None for each in stored):
                hashed = _key_of(
                    [f.name for f in stored if (f.compare if f.hash is None else f.hash)]
                )
            cls.__hash__ = (lambda self: hash(hashed(self))) if frozen or unsafe_hash else None
        if frozen:
            _freeze(cls, declared)
        if match_args:
            supply(
                "__match_args__", tuple([f.name for f in everything if f.init and not f.kw_only])
            )
        if slots:
            for each in stored:
                js("$setMember($0, $1, undefined)", cls, each.name)
            js("$setMember($0, `__slots__`, $1)", cls, tuple([each.name for each in stored]))
            js("$object.$applySlots?.($0)", cls)
        if is_mentioned("__doc__"):
            cls.__doc__ = cls.__doc__ or _call_text(cls, everything)
        if is_mentioned("__dataclass_params__"):
            from types import SimpleNamespace

            cls.__dataclass_params__ = SimpleNamespace(
                init=init, repr=repr, eq=eq, order=order, unsafe_hash=unsafe_hash, frozen=frozen
            )
        js("$0.$cls.$dict.has('__instancecheck__') && $1($0)", cls, _settle)
        return cls

    return decorate if cls is None else decorate(cls)


def _call_text(cls: Any, declared: list[Any]) -> str:
    """The docstring of a class that has none: its name and its parameters."""

    def spell(each: Any) -> str:
        hint = hint_text(each.type)
        default = repr(each.default) if each.default_factory is MISSING else "<factory>"
        return f"{each.name}: {hint}" + (f" = {default}" if _has_default(each) else "")

    named = [spell(each) for each in declared if each.init and each.kw_only]
    positional = [spell(each) for each in declared if each.init and not each.kw_only]
    return f"{cls.__name__}({', '.join(positional + ['*'] * bool(named) + named)})"


def _settle(cls: Any) -> None:
    """A method that the decorator supplied is no longer abstract."""
    names = _own(cls, "__abstractmethods__")
    if names is not MISSING:
        members = [(name, getattr(cls, name, None)) for name in names]
        still = [name for name, member in members if getattr(member, "__isabstractmethod__", False)]
        cls.__abstractmethods__ = tuple(still)


def fields(class_or_instance: Any) -> tuple[Any, ...]:
    if not is_dataclass(class_or_instance):
        raise TypeError("must be called with a dataclass type or instance")
    return tuple([f for f in _declared(class_or_instance).values() if f.is_stored])


@emit("$0.__dataclass_fields__ ?? $0.prototype.__dataclass_fields__")
def _declared(class_or_instance: Any) -> Any: ...


def is_dataclass(obj: Any) -> bool:
    return _is_instance(obj) or (isinstance(obj, type) and hasattr(obj, "__dataclass_fields__"))


@emit("$0?.$cls?.prototype.__dataclass_fields__ !== undefined")
def _is_instance(obj: Any) -> bool: ...


def _instance(obj: Any, caller: str) -> Any:
    if not _is_instance(obj):
        raise TypeError(f"{caller}() should be called on dataclass instances")
    return obj


def _convert(value: Any, assemble: Any) -> Any:
    from copy import deepcopy

    if js("Object($0) !== $0", value):
        return value
    if _is_instance(value):
        return assemble(
            [(f.name, _convert(getattr(value, f.name), assemble)) for f in fields(value)]
        )
    if isinstance(value, (list, tuple)):
        items = [_convert(item, assemble) for item in value]
        return type(value)(*items) if hasattr(value, "_fields") else type(value)(items)
    if isinstance(value, dict):
        return type(value)((_convert(k, assemble), _convert(v, assemble)) for k, v in value.items())
    return deepcopy(value)


def asdict(obj: Any, *, dict_factory: Any = dict) -> Any:
    return _convert(_instance(obj, "asdict"), dict_factory)


def astuple(obj: Any, *, tuple_factory: Any = tuple) -> Any:
    return _convert(_instance(obj, "astuple"), lambda pairs: tuple_factory([v for _, v in pairs]))


def replace(obj: Any, /, **changes: Any) -> Any:
    # Keywords in the order of the fields are the quickest to pass.
    names, values = [], []
    for each in _declared(_instance(obj, "replace")).values():
        value = changes.pop(each.name, changes)
        if value is not changes and not each.init:
            problem = f"field {each.name} is declared with init=False"
            raise ValueError(problem + ", it cannot be specified with replace()")
        if value is changes and not each.is_stored and each.default is MISSING:
            raise ValueError(f"InitVar {each.name!r} must be specified with replace()")
        if each.init:
            names.append(each.name)
            values.append(getattr(obj, each.name) if value is changes else value)
    for name, value in changes.items():
        names.append(name)
        values.append(value)
    return js("$callNamed($0, $1, $2)", class_of(obj), values, names)


def make_dataclass(
    cls_name: str, fields: Any, *, bases: Any = (), namespace: Any = None, **options: Any
) -> Any:
    from types import new_class

    members: Any = dict(namespace or {}, __annotations__={}, __module__="types")
    for each in fields:
        name, annotation, *default = (each, "typing.Any") if isinstance(each, str) else each
        members["__annotations__"][name] = annotation
        if default:
            members[name] = default[0]
    made = new_class(cls_name, bases, None, lambda namespace: namespace.update(members))
    return dataclass(made, **options)
