"""Sets of characters, and `$name` templates."""

from __future__ import annotations

import re
from typing import Any

ascii_lowercase = "abcdefghijklmnopqrstuvwxyz"
ascii_uppercase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
ascii_letters = ascii_lowercase + ascii_uppercase
digits = "0123456789"
hexdigits = "0123456789abcdefABCDEF"
octdigits = "01234567"
punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
whitespace = " \t\n\r\x0b\x0c"
printable = digits + ascii_letters + punctuation + whitespace


def capwords(s: str, sep: str | None = None) -> str:
    return (" " if sep is None else sep).join([word.capitalize() for word in s.split(sep)])


_patterns: dict[type, Any] = {}


def _placeholders(cls: Any) -> Any:
    if hasattr(cls, "pattern"):
        return re.compile(getattr(cls.pattern, "pattern", cls.pattern), cls.flags | 64)
    mark, braced = re.escape(cls.delimiter), cls.braceidpattern or cls.idpattern
    choices = f"(?P<escaped>{mark})|(?P<named>{cls.idpattern})|{{(?P<braced>{braced})}}|"
    return re.compile(f"{mark}(?:{choices})", cls.flags | 64)


class Template:
    delimiter = "$"
    idpattern = "(?a:[_a-z][_a-z0-9]*)"
    braceidpattern = None
    flags = 2
    pattern: Any

    def __init__(self, template: str) -> None:
        self.template = template

    def _pattern(self) -> Any:
        """The class's, made when first wanted."""
        cls = type(self)
        if cls not in _patterns:
            _patterns[cls] = _placeholders(cls)
        return _patterns[cls]

    def _fill(self, mapping: Any, extra: dict[str, Any], is_strict: bool) -> str:
        def value(match: Any) -> str:
            name = match["named"] or match["braced"]
            if name:
                try:
                    return str(extra[name] if name in extra or mapping is None else mapping[name])
                except KeyError:
                    if is_strict:
                        raise
            elif match["escaped"]:
                return self.delimiter
            elif is_strict:
                lines = self.template[: match.end()].splitlines()
                place = f"line {len(lines)}, col {len(lines[-1])}"
                raise ValueError(f"Invalid placeholder in string: {place}")
            return match[0]

        return self._pattern().sub(value, self.template)

    def substitute(self, mapping: Any = None, /, **kws: Any) -> str:
        return self._fill(mapping, kws, True)

    def safe_substitute(self, mapping: Any = None, /, **kws: Any) -> str:
        return self._fill(mapping, kws, False)

    def is_valid(self) -> bool:
        return all(
            m["named"] or m["braced"] or m["escaped"]
            for m in self._pattern().finditer(self.template)
        )

    def get_identifiers(self) -> list[str]:
        names = [m["named"] or m["braced"] for m in self._pattern().finditer(self.template)]
        return [name for name in dict.fromkeys(names) if name]


class Formatter:
    def format(self, format_string: str, /, *args: Any, **kwargs: Any) -> str:
        return self.vformat(format_string, args, kwargs)

    def vformat(self, format_string: str, args: Any, kwargs: Any) -> str:
        numbers = iter(range(len(format_string)))
        used = set()

        def expand(text: str) -> str:
            result = ""
            for literal, field, spec, conversion in self.parse(text):
                result += literal
                if field is not None:
                    named = str(next(numbers)) + field if field[:1] in ".[" else field
                    value, key = self.get_field(named, args, kwargs)
                    used.add(key)
                    result += self.format_field(self.convert_field(value, conversion), expand(spec))
            return result

        result = expand(format_string)
        self.check_unused_args(used, args, kwargs)
        return result

    def parse(self, format_string: str) -> Any:
        field = r"\{((?:\[[^]]*\]|[^{}!:])*)(?:!(.))?(?::((?:[^{}]|\{[^{}]*\})*))?\}"
        for match in re.finditer(
            r"(?!\Z)([^{}]*)(?:(\{\{|\}\})|" + field + "|([{}]))?", format_string
        ):
            literal, doubled, name, conversion, spec, stray = match.groups()
            if stray:
                raise ValueError(f"Single '{stray}' encountered in format string")
            yield (
                literal + (doubled or "")[:1],
                name,
                None if name is None else spec or "",
                conversion,
            )

    def get_field(self, field_name: str, args: Any, kwargs: Any) -> tuple[Any, Any]:
        first = re.split(r"[.\[]", field_name)[0]
        key = int(first) if first.isdigit() else first
        value = self.get_value(key, args, kwargs)
        for attribute, index in re.findall(r"\.([^.\[]+)|\[([^]]+)\]", field_name):
            value = (
                getattr(value, attribute)
                if attribute
                else value[int(index) if index.isdigit() else index]
            )
        return value, key

    def get_value(self, key: Any, args: Any, kwargs: Any) -> Any:
        return (kwargs if isinstance(key, str) else args)[key]

    def check_unused_args(self, used_args: Any, args: Any, kwargs: Any) -> None:
        """For subclasses to override."""

    def format_field(self, value: Any, format_spec: str) -> str:
        return format(value, format_spec)

    def convert_field(self, value: Any, conversion: str | None) -> Any:
        if conversion not in (None, "s", "r", "a"):
            raise ValueError(f"Unknown conversion specifier {conversion}")
        return {"s": str, "r": repr, "a": ascii}[conversion](value) if conversion else value
