"""The parts of URLs, and percent-encoding in UTF-8. For strs only."""

from __future__ import annotations

import re
from collections import namedtuple
from typing import Any

_UNRESERVED = re.compile(r"[-\w.~]", re.ASCII)
# After appendix B of RFC 3986.
_PARTS: Any = re.compile(
    r"(?:([A-Za-z][-+.A-Za-z0-9]*):)?(?://([^/?#]*))?([^?#]*)\??([^#]*)#?(.*)", re.S
)
_WITH_HOST = ("file", "ftp", "git", "http", "https", "rsync", "sftp", "svn", "telnet", "ws", "wss")


def quote(string: Any, safe: str = "/") -> str:
    chars = [chr(code) for code in (string.encode() if isinstance(string, str) else string)]
    return "".join(
        [
            c if _UNRESERVED.match(c) or (c in safe and c.isascii()) else f"%{ord(c):02X}"
            for c in chars
        ]
    )


def quote_plus(string: Any, safe: str = "") -> str:
    return quote(string, safe + " ").replace(" ", "+")


def unquote(string: str, encoding: str = "utf-8", errors: str = "replace") -> str:
    return re.sub(
        r"(?:%[0-9A-Fa-f]{2})+",
        lambda run: bytes.fromhex(run[0].replace("%", "")).decode(encoding, errors),
        string,
    )


def unquote_plus(string: str) -> str:
    return unquote(string.replace("+", " "))


def urlencode(
    query: Any, doseq: bool = False, safe: str = "", *, quote_via: Any = quote_plus
) -> str:
    def spell(value: Any) -> str:
        return quote_via(value if isinstance(value, bytes) else str(value), safe)

    def each(value: Any) -> Any:
        is_many = doseq and hasattr(value, "__len__") and not isinstance(value, (str, bytes))
        return value if is_many else [value]

    pairs = query.items() if hasattr(query, "items") else query
    return "&".join([f"{spell(key)}={spell(item)}" for key, value in pairs for item in each(value)])


def parse_qsl(qs: str, keep_blank_values: bool = False, *, separator: str = "&") -> list[Any]:
    fields = [field.partition("=") for field in qs.split(separator) if field]
    return [(unquote_plus(k), unquote_plus(v)) for k, _, v in fields if v or keep_blank_values]


def parse_qs(qs: str, keep_blank_values: bool = False, *, separator: str = "&") -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in parse_qsl(qs, keep_blank_values, separator=separator):
        found.setdefault(key, []).append(value)
    return found


class _Authority:
    netloc: str

    @property
    def username(self) -> Any:
        return self.netloc.rpartition("@")[0].partition(":")[0] if "@" in self.netloc else None

    @property
    def password(self) -> Any:
        user = self.netloc.rpartition("@")[0]
        return user.partition(":")[2] if ":" in user else None

    def _address(self) -> Any:
        return re.match(r"(?:\[([^]]*)]|([^:]*)):?(.*)", self.netloc.rpartition("@")[2])

    @property
    def hostname(self) -> Any:
        host, percent, zone = (self._address()[1] or self._address()[2] or "").partition("%")
        return host.lower() + percent + zone or None

    @property
    def port(self) -> Any:
        digits = self._address()[3]
        if digits and not (digits.isascii() and digits.isdigit()):
            raise ValueError(f"Port could not be cast to integer value as {digits!r}")
        if digits and int(digits) > 65535:
            raise ValueError("Port out of range 0-65535")
        return int(digits) if digits else None


class SplitResult(namedtuple("SplitResult", "scheme netloc path query fragment"), _Authority):
    def geturl(self) -> str:
        return urlunsplit(self)


class ParseResult(
    namedtuple("ParseResult", "scheme netloc path params query fragment"), _Authority
):
    def geturl(self) -> str:
        return urlunparse(self)


def urlsplit(url: str, scheme: str = "") -> SplitResult:
    written, host, *rest = _PARTS.match(re.sub(r"^[\0- ]+|[\t\r\n]", "", url)).groups("")
    if ("[" in host) != ("]" in host):
        raise ValueError("Invalid IPv6 URL")
    return SplitResult(written.lower() or scheme, host, *rest)


def urlparse(url: str, scheme: str = "") -> ParseResult:
    scheme, host, path, query, fragment = urlsplit(url, scheme)
    params = ""
    if scheme in ("", "ftp", "http", "https", "rtsp", "sftp", "sip", "sips", "tel"):
        folder, slash, name = path.rpartition("/")
        name, _, params = name.partition(";")
        path = folder + slash + name
    return ParseResult(scheme, host, path, params, query, fragment)


def urlunsplit(components: Any) -> str:
    scheme, host, path, query, fragment = [part or "" for part in components]
    if host or (scheme in _WITH_HOST and not path.startswith("//")):
        path = f"//{host}{path and '/' + path.removeprefix('/')}"
    return f"{scheme and scheme + ':'}{path}{query and '?' + query}{fragment and '#' + fragment}"


def urlunparse(components: Any) -> str:
    scheme, host, path, params, query, fragment = components
    return urlunsplit((scheme, host, f"{path};{params}" if params else path, query, fragment))
