"""Bytes as hexadecimal and Base64 text, and CRC-32."""

from __future__ import annotations

from typing import Any

from transpile_hooks import js

_BASE64 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"


class Error(ValueError):
    pass


def _binary(data: Any) -> Any:
    if not isinstance(data, (bytes, bytearray)):
        raise TypeError(f"a bytes-like object is required, not '{type(data).__name__}'")
    return data


def _encoded(data: Any) -> Any:
    if not isinstance(data, str):
        return _binary(data)
    if not data.isascii():
        raise ValueError("string argument should contain only ASCII characters")
    return data.encode()


def _regroup(values: Any, size: int, new_size: int, keep_rest: bool) -> list[int]:
    """Read `values` as a stream of bits, and cut it into groups of another size."""
    groups, held, count = [], 0, 0
    for value in values:
        held = held << size | value
        count += size
        while count >= new_size:
            count -= new_size
            groups.append(held >> count)
            held &= (1 << count) - 1
    if count and keep_rest:
        groups.append(held << (new_size - count))
    return groups


def _spell(data: Any, alphabet: bytes, bits: int, block: int) -> bytes:
    text = bytes([alphabet[group] for group in _regroup(_binary(data), 8, bits, True)])
    return text + b"=" * (-len(text) % block)


def b2a_base64(data: Any, *, newline: bool = True) -> bytes:
    return js("$bytesOf(btoa($asBytes($0)) + $1)", _binary(data), "\n" if newline else "")


def a2b_base64(string: Any, /, *, strict_mode: bool = False) -> bytes:
    text = js("$asBytes($0)", _encoded(string))
    if js(r"$0.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test($0)", text):
        return js("$bytesOf(atob($0))", text)
    return _read_untidy(_encoded(string), strict_mode)


def _read_untidy(text: bytes, strict_mode: bool) -> bytes:
    """Base64 with other characters in it, or with padding that is missing or out of place."""
    values = {code: value for value, code in enumerate(_BASE64)}
    groups: list[int] = []
    padding = 0
    for code in text:
        if code == 61:
            if strict_mode and not groups:
                raise Error("Leading padding not allowed")
            padding += 1
        elif code not in values:
            if strict_mode:
                raise Error("Only base64 data is allowed")
        elif len(groups) % 4 > 1 and len(groups) % 4 + padding >= 4:
            if strict_mode:
                raise Error("Excess data after padding")
            break
        elif padding and strict_mode:
            raise Error("Discontinuous padding not allowed")
        else:
            groups.append(values[code])
            padding = 0
    if len(groups) % 4 == 1:
        count = f"number of data characters ({len(groups)})"
        raise Error(f"Invalid base64-encoded string: {count} cannot be 1 more than a multiple of 4")
    if padding < -len(groups) % 4:
        raise Error("Incorrect padding")
    return bytes(_regroup(groups, 6, 8, False))


def hexlify(data: Any, *separator: Any) -> bytes:
    return _binary(data).hex(*separator).encode()


def unhexlify(hexstr: Any, /) -> bytes:
    digits = js("$asBytes($0)", _encoded(hexstr))
    if len(digits) % 2:
        raise Error("Odd-length string")
    if js(r"/[^\da-f]/i.test($0)", digits):
        raise Error("Non-hexadecimal digit found")
    return bytes.fromhex(digits)


b2a_hex = hexlify
a2b_hex = unhexlify


def crc32(data: Any, value: int = 0, /) -> int:
    return js("$checksum($asBytes($0), $1)", _binary(data), value & 0xFFFFFFFF)
