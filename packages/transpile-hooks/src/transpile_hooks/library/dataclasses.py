"""Classes whose methods follow from their annotated fields."""

from __future__ import annotations

from copy import deepcopy
from typing import Any

from _shared import MISSING
from transpile_hooks import js


class FrozenInstanceError(AttributeError):
    pass


class KW_ONLY:
    pass


class InitVar:
    def __class_getitem__(cls, item: Any) -> Any:
        return cls


class Field:
    def __init__(
        self,
        *,
        default: Any = MISSING,
        default_factory: Any = MISSING,
        init: bool = True,
        repr: bool = True,
        hash: bool | None = None,
        compare: bool = True,
        metadata: Any = None,
        kw_only: Any = MISSING,
    ) -> None:
        if default is not MISSING and default_factory is not MISSING:
            raise ValueError("cannot specify both default and default_factory")
        self.name, self.type = "", None
        self.default, self.default_factory = default, default_factory
        self.init, self.repr, self.hash, self.compare = init, repr, hash, compare
        self.metadata, self.kw_only = metadata or {}, kw_only
        self._is_stored = True

    def _is_optional(self) -> bool:
        return self.default is not MISSING or self.default_factory is not MISSING


field = Field


def _collect(cls: Any, kw_only: bool) -> dict[str, Field]:
    found: dict[str, Field] = {}
    for base in cls.__mro__[:0:-1]:
        found.update(getattr(base, "__dataclass_fields__", {}))
    for name, hint in cls.__annotations__.items():
        # A hint may be its source text.
        head = str(hint).split("[")[0].split(".")[-1].strip("'\">")
        if head == "KW_ONLY":
            kw_only = True
        elif head != "ClassVar":
            given = getattr(cls, name, MISSING)
            made = found[name] = given if isinstance(given, Field) else Field(default=given)
            made.name, made.type, made._is_stored = name, hint, head != "InitVar"
            if made.kw_only is MISSING:
                made.kw_only = kw_only
            if js("$special($0, '__hash__') === null", made.default):
                kind = js("$typeOf($0)", made.default)
                raise ValueError(f"mutable default {kind} for field {name} is not allowed: use default_factory")
            if made is given and made.default is MISSING:
                delattr(cls, name)
            elif made is given:
                setattr(cls, name, made.default)
    return found


def _initializer(cls: Any, every: list[Field], frozen: bool) -> Any:
    positional = [each for each in every if each.init and not each.kw_only]
    named = [each for each in every if each.init and each.kw_only]
    for place in range(1, len(positional)):
        if positional[place - 1]._is_optional() and not positional[place]._is_optional():
            raise TypeError(f"non-default argument {positional[place].name!r} follows default argument")
    taken = positional + named
    words = [each.name + ("=" if each._is_optional() else "") for each in taken]
    if named:
        words.insert(len(positional), "*")
    places = [taken.index(each) + 1 if each.init else 0 for each in every]
    has_hook = hasattr(cls, "__post_init__")

    def initialize(values: list[Any]) -> None:
        self, passed = values[0], []
        for at, each in enumerate(every):
            value = values[places[at]] if places[at] else MISSING
            if value is MISSING:
                value = each.default if each.default_factory is MISSING else each.default_factory()
            if not each._is_stored:
                passed.append(value)
            elif value is not MISSING:
                js("$0 ? $storeAttr($1, $2, $3) : $py$setattr($1, $2, $3)", frozen, self, each.name, value)
        if has_hook:
            self.__post_init__(*passed)

    text = f"{cls.__qualname__}.__init__({','.join(['self', *words])})"
    return js("$withSignature($0, $1, $2)", text, initialize, MISSING)


def _values(obj: Any, chosen: list[Field]) -> tuple[Any, ...]:
    return tuple([getattr(obj, each.name) for each in chosen])


def _comparison(chosen: list[Field], test: Any) -> Any:
    def compare(self: Any, other: Any) -> Any:
        if js("$typeOf($0) !== $typeOf($1)", self, other):
            return NotImplemented
        return test(_values(self, chosen), _values(other, chosen))

    return compare


def _representation(chosen: list[Field]) -> Any:
    def __repr__(self: Any) -> str:
        def show() -> str:
            shown = ", ".join([f"{each.name}={getattr(self, each.name)!r}" for each in chosen])
            return f"{js('$0.$cls.$qualname', self)}({shown})"

        return js('$showOnce($0, "...", $1)', self, show)

    return __repr__


def _freeze(cls: Any, names: dict[str, Field]) -> None:
    def change(self: Any, name: str, value: Any = MISSING) -> None:
        if name in names or js("$0.$cls === $1", self, cls):
            raise FrozenInstanceError(f"cannot {'delete' if value is MISSING else 'assign to'} field {name!r}")
        js("void $storeAttr($0, $1, $2 === $3 ? undefined : $2)", self, name, value, MISSING)

    cls.__setattr__ = cls.__delattr__ = change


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
    def complete(cls: Any) -> Any:
        def supply(name: str, member: Any) -> None:
            if js("$0.$dict.get($1)", cls, name) is None:
                setattr(cls, name, member)

        if getattr(cls, "__dataclass_frozen__", frozen) != frozen:
            kinds = ("frozen", "non-frozen") if frozen else ("non-frozen", "frozen")
            raise TypeError(f"cannot inherit {kinds[0]} dataclass from a {kinds[1]} one")
        if order and not eq:
            raise ValueError("eq must be true if order is true")
        cls.__dataclass_frozen__ = frozen
        found = cls.__dataclass_fields__ = _collect(cls, kw_only)
        every = list(found.values())
        stored = [each for each in every if each._is_stored]
        compared = [each for each in stored if each.compare]
        hashed = [each for each in stored if (each.compare if each.hash is None else each.hash)]
        if init:
            supply("__init__", _initializer(cls, every, bool(frozen)))
        if repr:
            supply("__repr__", _representation([each for each in stored if each.repr]))
        if eq:
            supply("__eq__", _comparison(compared, lambda a, b: a == b))
        if eq or unsafe_hash:
            supply("__hash__", (lambda self: hash(_values(self, hashed))) if frozen or unsafe_hash else None)
        if order:
            supply("__lt__", _comparison(compared, lambda a, b: a < b))
            supply("__le__", _comparison(compared, lambda a, b: a <= b))
            supply("__gt__", _comparison(compared, lambda a, b: a > b))
            supply("__ge__", _comparison(compared, lambda a, b: a >= b))
        if match_args:
            supply("__match_args__", tuple([each.name for each in every if each.init and not each.kw_only]))
        if frozen:
            _freeze(cls, found)
        if slots:
            js("$closeDataclass($0, $1)", cls, [each.name for each in stored])
        return cls

    return complete if cls is None else complete(cls)


def is_dataclass(obj: Any) -> bool:
    return hasattr(obj, "__dataclass_fields__")


def fields(class_or_instance: Any) -> tuple[Field, ...]:
    if not is_dataclass(class_or_instance):
        raise TypeError("must be called with a dataclass type or instance")
    return tuple([each for each in class_or_instance.__dataclass_fields__.values() if each._is_stored])


def _instance(obj: Any, caller: str) -> Any:
    if isinstance(obj, type) or not is_dataclass(obj):
        raise TypeError(f"{caller}() should be called on dataclass instances")
    return obj


def _unfolded(value: Any, build: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        return build([(each.name, _unfolded(getattr(value, each.name), build)) for each in fields(value)])
    if isinstance(value, (list, tuple)):
        return getattr(value, "_make", type(value))([_unfolded(item, build) for item in value])
    if isinstance(value, dict):
        entries = {_unfolded(key, build): _unfolded(item, build) for key, item in value.items()}
        return type(value)(*([value.default_factory] if hasattr(value, "default_factory") else []), entries)
    return deepcopy(value)


def asdict(obj: Any, *, dict_factory: Any = dict) -> Any:
    return _unfolded(_instance(obj, "asdict"), dict_factory)


def astuple(obj: Any, *, tuple_factory: Any = tuple) -> Any:
    return _unfolded(_instance(obj, "astuple"), lambda pairs: tuple_factory([pair[1] for pair in pairs]))


def replace(obj: Any, /, **changes: Any) -> Any:
    for each in fields(_instance(obj, "replace")):
        if each.name in changes and not each.init:
            raise ValueError(f"field {each.name} is declared with init=False, it cannot be specified with replace()")
        if each.init and each.name not in changes:
            changes[each.name] = getattr(obj, each.name)
    return js("$0.$cls", obj)(**changes)


def make_dataclass(cls_name: str, fields: Any, *, bases: Any = (), namespace: Any = None, **options: Any) -> Any:
    specs = [(spec, "typing.Any") if isinstance(spec, str) else spec for spec in fields]
    members = {spec[0]: spec[2] for spec in specs if len(spec) > 2}
    members["__annotations__"] = {spec[0]: spec[1] for spec in specs}
    return dataclass(type(cls_name, bases, {**(namespace or {}), **members}), **options)
