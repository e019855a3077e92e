"""Records: tables with named fields, which are copied as they cross."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

from lua_embed.errors import Mismatch
from lua_embed.runtime import Raw, Runtime, text
from lua_embed.types.base import Lane, Type, reject
from lua_embed.types.choices import Enum
from lua_embed.types.containers import convert_each, key_step
from lua_embed.types.glue import Glue, Place, commas, lua_string

T = TypeVar("T")
Fields = Mapping[str, Type[Any]]

_WIDEST_LANE = 12


class Record(Type[T]):
    """Instances of `cls`, which takes the fields by keyword; or dicts, if `cls` is `dict`.

    `fields` may be a function, for a record that refers to itself. Other keys in a table
    are ignored. A dict gets no key for an absent field that is in `omitted`. The fields in
    `assigned` are not passed to `cls`, but set afterwards, unless `cls` has computed a value.
    """

    may_be_string = False

    def __init__(
        self,
        cls: type[T],
        fields: Fields | Callable[[], Fields],
        *,
        name: str | None = None,
        doc: str = "",
        omitted: frozenset[str] = frozenset(),
        positional: bool = False,
        assigned: frozenset[str] = frozenset(),
    ) -> None:
        self.cls, self.doc, self.omitted, self.positional = cls, doc, omitted, positional
        self.is_dict, self.assigned = issubclass(cls, dict), assigned
        self.label = name or (None if self.is_dict else cls.__name__)
        self._fields = fields

    @cached_property
    def fields(self) -> Fields:
        return self._fields() if callable(self._fields) else self._fields

    @property
    def name(self) -> str:
        if self.label:
            return self.label
        return "{" + commas([f"{key}: {field.name}" for key, field in self.fields.items()]) + "}"

    @cached_property
    def kept_keys(self) -> frozenset[str]:
        return frozenset(self.fields)

    def parts(self) -> Sequence[Type[Any]]:
        return list(self.fields.values())

    @cached_property
    def _keys(self) -> list[str]:
        """Tags come first, so that a union gives up on the wrong record at once."""
        return sorted(self.fields, key=lambda key: not isinstance(self.fields[key], Enum))

    @cached_property
    def _lua_keys(self) -> list[bytes]:
        return [key.encode() for key in self._keys]

    def project(self, raw: Raw, runtime: Runtime) -> T:
        problem, *slots = runtime.fields(raw, self._lua_keys)
        if problem:
            raise Mismatch(self.name, text(problem))
        converters = [self.fields[key].project for key in self._keys]
        values = convert_each(converters, slots, self._keys, runtime)
        found = dict(zip(self._keys, values, strict=True))
        given = {k: found[k] for k in self.fields if found[k] is not None or k not in self.omitted}
        made = self.cls(**{key: given[key] for key in given if key not in self.assigned})
        for key in self.assigned.intersection(given):
            default = self.fields[key].project(None, runtime)
            if getattr(made, key, None) == default != given[key]:
                object.__setattr__(made, key, given[key])  # Also in a frozen dataclass.
        return made

    def checked(self, value: Any, runtime: object = None) -> Any:
        if not isinstance(value, Mapping if self.is_dict else self.cls):
            reject(self.name, value)
        return value

    def _field(self, value: Any, key: str) -> Any:
        if self.is_dict:
            return value.get(key)
        return getattr(value, key, None) if key in self.assigned else getattr(value, key)

    def embed(self, value: Any, runtime: Runtime) -> Raw:
        self.checked(value)
        values = [self._field(value, key) for key in self._keys]
        converters = [self.fields[key].embed for key in self._keys]
        slots: list[Raw] = [None] * (2 * len(values))
        slots[::2] = self._lua_keys
        slots[1::2] = convert_each(converters, values, self._keys, runtime)
        return runtime.build(runtime.core.update, slots, 2)

    def lane(self, *, wide: bool = False) -> Lane:
        names = all([key.isidentifier() for key in self.fields]) or self.is_dict
        is_regular = names and not self.omitted and not self.assigned
        spreads = wide and is_regular and 2 <= len(self.fields) <= _WIDEST_LANE
        return _Spread(self) if spreads else Lane(self)


class _Spread(Lane):
    """One slot for each field. A value that is no table sends `...` and its description."""

    def __init__(self, record: Record[Any]) -> None:
        super().__init__(record)
        self.record = record
        self.lanes = {key: field.lane() for key, field in record.fields.items()}
        self.width = len(self.lanes)
        self.may_be_string = [lane.may_be_string[0] for lane in self.lanes.values()]

    def lua_send(self, glue: Glue, value: str) -> list[str]:
        slots = glue.names(self.width)
        reads = [
            lane.lua_send(glue, f"{value}[{lua_string(key)}]")[0]
            for key, lane in self.lanes.items()
        ]
        glue.lua += [
            f"local {commas(slots)}",
            f"if type({value}) == 'table' and not ids[{value}] then",
            f"{commas(slots)} = {commas(reads)}",
            f"else {commas(slots[:2])} = ODD, describe({value}) end",
        ]
        return slots

    def receive(self, glue: Glue, slots: Sequence[str], place: Place) -> str:
        def refuse(found: bytes, runtime: Runtime) -> None:
            raise Mismatch(self.record.name, text(found))

        values = {
            key: lane.receive(glue, [slot], place.within(key_step(key)))
            for slot, (key, lane) in zip(slots, self.lanes.items(), strict=True)
        }
        if self.record.is_dict:
            made = "{" + commas([f"{key!r}: {value}" for key, value in values.items()]) + "}"
        else:
            by_name = [f"{key}={value}" for key, value in values.items()]
            arguments = list(values.values()) if self.record.positional else by_name
            made = f"{glue.constant(self.record.cls)}({commas(arguments)})"
        refused = f"{glue.constant(place.around(refuse))}({slots[1]}, runtime)"
        return f"({made} if {slots[0]} is not ... else {refused})"

    def send(self, glue: Glue, value: str, place: Place) -> list[str]:
        with glue.block(f"if type({value}) is not {glue.constant(self.record.cls)}:"):
            glue.emit(f"{glue.constant(place.around(self.record.checked))}({value}, runtime)")
        slots = []
        for key, lane in self.lanes.items():
            field = glue.let(f"{value}.get({key!r})" if self.record.is_dict else f"{value}.{key}")
            slots += lane.send(glue, field, place.within(key_step(key)))
        return slots

    def lua_receive(self, glue: Glue, slots: Sequence[str]) -> str:
        fields = [
            f"[{lua_string(key)}] = {lane.lua_receive(glue, [slot])}"
            for slot, (key, lane) in zip(slots, self.lanes.items(), strict=True)
        ]
        return "{" + commas(fields) + "}"
