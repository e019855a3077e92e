"""The `JSON`, `YAML`, `TOML` and `CSV` modules."""

import csv
import io
import json
import re
import tomllib
from collections.abc import Callable
from functools import cache
from typing import Any

from lua_embed import Library
from lua_embed.site.api.common import Data, Host, Str
from lua_embed.site.options import plain

_MOST_YAML_VALUES = 5_000_000


@cache
def _yaml_loader() -> Any:
    """As soupault reads YAML: dates, times and keys stay text."""
    import yaml

    class Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
        pass

    def number(loader: Any, node: Any) -> Any:
        return next(
            iter([kind(node.value) for kind, form in _NUMBERS if re.fullmatch(form, node.value)]),
            node.value,
        )

    Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda loader, node: node.value)
    Loader.add_constructor("tag:yaml.org,2002:value", lambda loader, node: node.value)
    Loader.add_constructor("tag:yaml.org,2002:int", number)
    Loader.add_constructor("tag:yaml.org,2002:float", number)
    return Loader


_NUMBERS: list[tuple[Callable[[str], Any], str]] = [
    (int, r"[-+]?\d+"),
    (lambda text: int(text, 16), r"0x[\da-fA-F]+"),
    (float, r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"),
]


def _read_yaml(text: str) -> Any:
    import yaml

    loader, budget = _yaml_loader()(text), _MOST_YAML_VALUES

    def convert(node: Any) -> Any:
        nonlocal budget
        if (budget := budget - 1) < 0:
            raise ValueError(f"its aliases expand to over {_MOST_YAML_VALUES:,} values")
        if isinstance(node, yaml.MappingNode):
            loader.flatten_mapping(node)
            return {str(key.value): convert(value) for key, value in node.value}
        if isinstance(node, yaml.SequenceNode):
            return [convert(item) for item in node.value]
        return node and loader.construct_object(node)

    try:
        return convert(loader.get_node() if loader.check_node() else None)
    except yaml.YAMLError as error:
        raise ValueError(error) from None


def _read_csv(text: str, separator: str | None) -> list[list[str]]:
    try:
        rows = csv.reader(
            io.StringIO(text, newline=""), delimiter=separator or ",", skipinitialspace=True
        )
        return [row for row in rows if row]
    except (csv.Error, TypeError) as error:
        raise ValueError(error) from None


def _module(name: str, read: Callable[[str, str | None], Any], host: Host) -> Library:
    library = Library(name, doc=f"Reads {name}.")

    def from_string(text: Str, separator: Str | None = None) -> Data:
        try:
            return read(text.removeprefix("\ufeff"), separator)
        except RecursionError:
            raise ValueError(f"the {name} is nested too deeply") from None

    def unsafe_from_string(text: Str, separator: Str | None = None) -> Data:
        try:
            return from_string(text, separator)
        except ValueError as error:
            host.world.log("warning", f"cannot parse {name}: {error}")
            return None

    def without_separator(parse: Callable[[str], Any]) -> Callable[[str], Any]:
        def narrowed(text: Str) -> Data:
            return parse(text)

        return parse if name == "CSV" else narrowed

    library.add(
        "from_string", without_separator(from_string), doc="Parses text; a fault is an error."
    )
    library.add(
        "unsafe_from_string",
        without_separator(unsafe_from_string),
        doc="Parses text; a fault gives a warning and nil.",
    )
    return library


def formats(host: Host) -> Library:
    for_json = _module("JSON", lambda text, _: json.loads(text, strict=False), host)
    for_csv = _module("CSV", _read_csv, host)

    @for_json.function
    def to_string(value: Data) -> Str:
        """Compact JSON. A table with only integer keys is an array."""
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))

    @for_json.function
    def pretty_print(value: Data) -> Str:
        """Indented JSON."""
        return json.dumps(value, ensure_ascii=False, indent=2)

    @for_csv.function
    def to_list_of_tables(rows: list[list[Str]]) -> list[dict[Str, Str]]:
        """Makes each row but the first a table, whose keys are the first row's."""
        if len(rows) < 2 or any([len(row) != len(rows[0]) for row in rows]):
            raise ValueError("this needs a header and at least one row, all of the same length")
        return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]

    for_toml = _module("TOML", lambda text, _: plain(tomllib.loads(text)), host)
    return for_json + _module("YAML", lambda text, _: _read_yaml(text), host) + for_toml + for_csv
