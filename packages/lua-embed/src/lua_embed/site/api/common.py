"""The types that the plugin API is written in, and what its functions need from the build."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any

from lua_embed import Halt, Library, types
from lua_embed.site.values import decoded, encoded, number_text
from lua_embed.site.world import World

TEXT = types.String("surrogateescape", numbers=number_text)
Str = Annotated[str, TEXT]
"""Any bytes; a number stands for its text."""
Bytes = Annotated[bytes, types.Bytes(numbers=number_text)]


def _from_lua(value: Any) -> Any:
    """Data as JSON would hold it: a table with only integer keys is a list, even if empty."""
    if isinstance(value, dict):
        if all([type(key) is int for key in value]):
            return [_from_lua(value[key]) for key in sorted(value)]
        return dict(
            sorted(
                [(_key(key), _from_lua(item)) for key, item in value.items()],
                key=lambda pair: pair[0],
            )
        )
    if isinstance(value, list):
        return [_from_lua(item) for item in value]
    if isinstance(value, bytes):
        return decoded(value)
    if isinstance(value, float):
        return int(value) if value.is_integer() and abs(value) < 2**63 else value
    if value is None or isinstance(value, str | int):
        return value
    return getattr(value, "html", True)


def _key(key: Any) -> str:
    key = _from_lua(key)
    return number_text(key) if isinstance(key, float) else str(key)


def to_lua(value: Any, booleans: bool) -> Any:
    """Data for a plugin. Lua 2.5 has "t" and nil instead of booleans."""
    if isinstance(value, dict):
        return {
            to_lua(key, True): to_lua(item, booleans)
            for key, item in value.items()
            if key is not None
        }
    if isinstance(value, list):
        return [to_lua(item, booleans) for item in value]
    if isinstance(value, str):
        return encoded(value)
    if isinstance(value, bool):
        return value if booleans else b"t" if value else None
    return float(value) if isinstance(value, int) and abs(value) >= 2**63 else value


DATA = types.ANY.map(_from_lua, lambda value: to_lua(value, True))
Data = Annotated[Any, DATA]


class PluginExit(Halt):
    """`Plugin.exit`: the plugin is done with this page."""


@dataclass
class Host:
    world: World
    markdown: Callable[[str], str]
    render: Callable[[str, dict[str, Any]], str]
    libraries: Library = field(default_factory=Library)
    """The site's own Python, from `lua_libraries`."""
    global_data: dict[str, Any] = field(default_factory=dict)
    time_left: Callable[[], float] = lambda: 10.0
    untimed: Callable[[], Any] = lambda: None
    """A context in which the plugin's clock stands still."""
