"""The signatures of the `Table` and `Value` modules, whose code is in base.lua."""

# mypy: disable-error-code="empty-body"

from collections.abc import Callable

from lua_embed import Library, LuaCode, LuaTable, LuaValue

Visit = Callable[[LuaValue, LuaValue], None]
Test = Callable[[LuaValue], bool]


def tables(code: LuaCode) -> Library:
    library = Library(
        "Table", doc="Tables. Keys are always visited in order: numbers, then strings."
    )
    written = library.written_in(code)

    @written
    def has_key(table: LuaTable, key: LuaValue) -> bool:
        """Whether the key has a value."""

    @written
    def has_value(table: LuaTable, value: LuaValue) -> bool:
        """Whether some key has this value."""

    @written
    def get_key_default(table: LuaTable, key: LuaValue, default: LuaValue) -> LuaValue:
        """The key's value, or else the default."""

    @written
    def get_nested_value(table: LuaTable, path: list[LuaValue]) -> LuaValue:
        """The value that a list of keys leads to, or nil."""

    @written
    def get_nested_value_default(
        table: LuaTable, path: list[LuaValue], default: LuaValue
    ) -> LuaValue:
        """The value that a list of keys leads to, or else the default."""

    @written
    @library.written_in(code, "iter_ordered")
    def iter(action: Visit, table: LuaTable) -> None:
        """Calls `action(key, value)` for each entry."""

    @written
    @library.written_in(code, "iter_values_ordered")
    def iter_values(action: Callable[[LuaValue], None], table: LuaTable) -> None:
        """Calls `action(value)` for each entry."""

    @written
    def apply(change: Callable[[LuaValue, LuaValue], LuaValue], table: LuaTable) -> None:
        """Replaces each value by `change(key, value)`."""

    @written
    def apply_to_values(change: Callable[[LuaValue], LuaValue], table: LuaTable) -> None:
        """Replaces each value by `change(value)`."""

    @written
    def fold(
        combine: Callable[[LuaValue, LuaValue, LuaValue], LuaValue],
        table: LuaTable,
        start: LuaValue,
    ) -> LuaValue:
        """Passes a result through `combine(key, value, result)`."""

    @written
    def fold_values(
        combine: Callable[[LuaValue, LuaValue], LuaValue], table: LuaTable, start: LuaValue
    ) -> LuaValue:
        """Passes a result through `combine(value, result)`."""

    @written
    def find_values(test: Test, table: LuaTable) -> list[LuaValue]:
        """The values that pass the test."""

    @written
    def for_all(test: Test, table: LuaTable) -> bool:
        """Whether every value passes."""

    @written
    def for_any(test: Test, table: LuaTable) -> bool:
        """Whether some value passes."""

    @written
    def take(table: LuaTable, count: int) -> LuaTable:
        """Moves the first entries, with their keys, to a new table."""

    @written
    def chunks(table: LuaTable, size: int) -> list[LuaTable]:
        """Moves all the entries, with their keys, to tables of this size."""

    @written
    def keys(table: LuaTable) -> list[LuaValue]:
        """The keys."""

    @written
    def length(table: LuaTable) -> int:
        """The number of keys."""

    @written
    def is_empty(table: LuaTable) -> bool:
        """Whether there is no key."""

    @written
    def copy(table: LuaTable) -> LuaTable:
        """A shallow copy."""

    @written
    def sort(compare: Callable[[LuaValue, LuaValue], int], items: list[LuaValue]) -> list[LuaValue]:
        """A sorted copy. `compare(a, b)` is above zero if `a` comes later."""

    return library + _values(code)


def _values(code: LuaCode) -> Library:
    library = Library("Value", doc="What kind of value something is. A number counts as a string.")

    @library.written_in(code)
    def repr(value: LuaValue) -> str:
        """Any value as text."""

    def test(value: LuaValue) -> bool: ...

    for kind in "nil", "int", "float", "string", "table", "list", "html":
        library.written_in(code, f"is_{kind}")(test)
    return library
