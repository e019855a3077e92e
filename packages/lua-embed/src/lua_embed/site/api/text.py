"""The `String`, `Regex`, `Digest` and `Date` modules."""

import base64
import binascii
import hashlib
import re
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from urllib.parse import quote, unquote

from lua_embed import Library
from lua_embed.site.api.common import Bytes, Data, Host, Str
from lua_embed.site.dates import format_date, parse_date
from lua_embed.site.dom import WHITESPACE
from lua_embed.site.regexes import Regex, ascii_slug, without_empty_ends
from lua_embed.site.values import decoded


def _characters(data: bytes) -> str | bytes:
    """Characters if the string is UTF-8, and otherwise bytes."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data


def _transform(method: Callable[[bytes], bytes]) -> Callable[[bytes], bytes]:
    def transform(text: Bytes) -> Bytes:
        return method(text)

    return transform


def strings(host: Host) -> Library:
    library = Library("String", doc="Strings. Those that are UTF-8 are measured in characters.")
    function = library.function
    changes: list[tuple[str, Callable[[bytes], bytes], str]] = [
        ("trim", lambda s: s.strip(WHITESPACE.encode()), "Removes white space from both ends."),
        ("uppercase_ascii", bytes.upper, "Makes ASCII letters capitals."),
        ("lowercase_ascii", bytes.lower, "Makes ASCII letters small."),
        ("capitalize_ascii", lambda s: s[:1].upper() + s[1:], "Makes the first letter a capital."),
        ("uncapitalize_ascii", lambda s: s[:1].lower() + s[1:], "Makes the first letter small."),
        ("slugify_soft", lambda s: re.sub(rb"\s+", b"-", s), "Makes white space a hyphen."),
        ("base64_encode", base64.b64encode, "Encodes as Base64."),
    ]
    for name, method, doc in changes:
        library.add(name, _transform(method), doc=doc)

    @function
    def slugify_ascii(text: Str) -> Str:
        """Keeps ASCII letters, as small ones, and digits. Every other byte becomes a hyphen."""
        return ascii_slug(text)

    @function
    def length(text: Bytes) -> int:
        """The number of characters."""
        return len(_characters(text))

    @function
    def length_ascii(text: Bytes) -> int:
        """The number of bytes."""
        return len(text)

    @function
    def truncate(text: Bytes, count: int) -> Bytes:
        """The first `count` characters."""
        kept = _characters(text)[: count if count >= 0 else None]
        return kept.encode() if isinstance(kept, str) else kept

    @function
    def truncate_ascii(text: Bytes, count: int) -> Bytes:
        """The first `count` bytes."""
        return text[:count] if count >= 0 else text

    @function
    def join(separator: Str, items: list[Str]) -> Str:
        """The items, with the separator between them."""
        return separator.join(items)

    @function
    def starts_with(text: Str, prefix: Str) -> bool:
        """Whether the text starts so."""
        return text.startswith(prefix)

    @function
    def ends_with(text: Str, suffix: Str) -> bool:
        """Whether the text ends so."""
        return text.endswith(suffix)

    @function
    def is_valid_utf8(text: Bytes) -> bool:
        """Whether the bytes are UTF-8."""
        return isinstance(_characters(text), str)

    @function
    def is_valid_ascii(text: Str) -> bool:
        """Whether the bytes are ASCII."""
        return text.isascii()

    @function
    def to_integer(text: Str) -> int | None:
        """The integer that the text spells, or nil."""
        with suppress(ValueError):
            number = int(text, 0 if re.match(r"[-+]?0[xobXOB]", text) else 10)
            return (
                number if abs(number) < 2**62 and text.isascii() and text == text.strip() else None
            )
        return None

    @function("to_float", "to_number")
    def to_float(text: Str) -> float | None:
        """The number that the text spells, or nil."""
        with suppress(ValueError):
            return float(text) if text.isascii() and text == text.rstrip() else None
        return to_integer(text)

    @function
    def base64_decode(text: Str) -> Bytes | None:
        """Decodes Base64, or gives nil."""
        try:
            return base64.b64decode(text, validate=True)
        except (binascii.Error, ValueError) as error:
            host.world.log("warning", f"cannot decode Base64: {error}")
            return None

    @function
    def url_encode(text: Str, keep: list[Str] | None = None) -> Str:
        """Percent-encodes all but letters, digits, `-_.~` and the characters in `keep`."""
        return quote(text, safe="".join(keep or ()), errors="surrogateescape")

    @function
    def url_decode(text: Str) -> Str:
        """Undoes percent-encoding."""
        return unquote(text, errors="surrogateescape")

    @function
    def render_template(template: Str, variables: Data) -> Str:
        """Renders a template with the fields of a table."""
        if not isinstance(variables, dict) and variables != []:
            raise ValueError("the variables must be a table with string keys")
        return host.render(template, variables or {})

    @function
    def render_markdown(text: Str) -> Str:
        """Markdown as HTML, with the site's settings."""
        return host.markdown(text)

    return library


class _Compiled(dict[bytes, Regex]):
    def __init__(self, seconds: Callable[[], float]) -> None:
        self._seconds = seconds

    def __missing__(self, pattern: bytes) -> Regex:
        if len(self) > 512:
            self.clear()
        return self.setdefault(pattern, Regex(decoded(pattern), self._seconds))


def regexes(host: Host) -> Library:
    library = Library(
        "Regex", doc="Perl's regular expressions, over bytes. Replacements are plain text."
    )
    function = library.function
    compiled = _Compiled(host.time_left)

    @function
    def match(text: Bytes, pattern: Bytes) -> bool:
        """Whether the pattern matches anywhere."""
        return compiled[pattern].search(text) is not None

    @function
    def find_all(text: Bytes, pattern: Bytes) -> list[Bytes]:
        """The text of every match."""
        return compiled[pattern].find_all(text)

    @function
    def replace(text: Bytes, pattern: Bytes, replacement: Bytes) -> Bytes:
        """Replaces the first match."""
        found = compiled[pattern].search(text)
        return text[: found.start()] + replacement + text[found.end() :] if found else text

    @function
    def replace_all(text: Bytes, pattern: Bytes, replacement: Bytes) -> Bytes:
        """Replaces every match."""
        return replacement.join(compiled[pattern].between(text))

    @function
    def split(text: Bytes, pattern: Bytes) -> list[Bytes]:
        """The parts between matches. A match at either end makes no empty part."""
        return without_empty_ends(compiled[pattern].between(text))

    return library


def digests() -> Library:
    def hasher(name: str) -> Callable[[bytes], str]:
        def digest(data: Bytes) -> str:
            return hashlib.new(name, data, usedforsecurity=False).hexdigest()

        return digest

    names = ("md5", "sha1", "sha256", "sha512", "blake2s", "blake2b")
    return Library("Digest", {name: hasher(name) for name in names}, doc="Hashes, in hexadecimal.")


def dates(host: Host) -> Library:
    library = Library("Date", doc="Dates in UTC, with `strftime` formats such as `%F`.")
    function = library.function

    @function
    def reformat(text: Str, formats: list[Str], format: Str) -> Str | None:
        """Reads a date in the first of `formats` that fits, and writes it in `format`."""
        date = parse_date(text, tuple(formats))
        return format_date(date, format) if date else None

    @function
    def to_timestamp(text: Str, formats: list[Str]) -> int | None:
        """Reads a date as seconds since 1970."""
        date = parse_date(text, tuple(formats))
        return int(date.timestamp()) if date else None

    @function
    def format_timestamp(seconds: float, format: Str) -> Str:
        """Writes seconds since 1970 as a date."""
        return format_date(datetime.fromtimestamp(seconds, UTC), format)

    @function
    def now_timestamp() -> int:
        """The time, in seconds since 1970."""
        host.world.unrepeatable()
        return int(time.time())

    @function
    def now_format(format: Str) -> Str:
        """The time, as a date."""
        return str(host.world.ask("now", format))

    return library
