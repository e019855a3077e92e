"""The encodings of RFC 4648, and Base85."""

from __future__ import annotations

from typing import Any

from transpile_hooks import js

from .binascii import Error, _binary, _encoded, _regroup, _spell, a2b_base64, b2a_base64, unhexlify

_BASE32 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
_BASE32_HEX = b"0123456789ABCDEFGHIJKLMNOPQRSTUV"
_BASE85 = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~"


def _swapped(text: bytes, old: bytes, new: bytes) -> bytes:
    """The text with each of the two bytes of `old` changed for its like in `new`."""
    assert len(old) == len(new) == 2, repr(old if len(new) == 2 else new)
    return js("$swappedBytes($asBytes($0), $asBytes($1), $asBytes($2))", text, old, new)


def b64encode(s: Any, altchars: Any = None) -> bytes:
    text = b2a_base64(s, newline=False)
    return _swapped(text, b"+/", altchars) if altchars else text


def b64decode(s: Any, altchars: Any = None, validate: bool = False) -> bytes:
    text = _swapped(_encoded(s), _encoded(altchars), b"+/") if altchars else s
    return a2b_base64(text, strict_mode=validate)


standard_b64encode = b64encode
standard_b64decode = b64decode
decodebytes = b64decode


def urlsafe_b64encode(s: Any) -> bytes:
    return b64encode(s, b"-_")


def urlsafe_b64decode(s: Any) -> bytes:
    return b64decode(s, b"-_")


def encodebytes(s: Any) -> bytes:
    return b"".join([b2a_base64(s[start : start + 57]) for start in range(0, len(s), 57)])


def b32encode(s: Any) -> bytes:
    return _spell(s, _BASE32, 5, 8)


def b32hexencode(s: Any) -> bytes:
    return _spell(s, _BASE32_HEX, 5, 8)


def _read32(text: bytes, alphabet: bytes, casefold: bool) -> bytes:
    groups = [alphabet.find(code) for code in (text.upper() if casefold else text).rstrip(b"=")]
    if len(text) % 8 == 0 and -1 in groups:
        raise Error("Non-base32 digit found")
    if len(text) % 8 or len(text) - len(groups) not in (0, 1, 3, 4, 6):
        raise Error("Incorrect padding")
    return bytes(_regroup(groups, 5, 8, False))


def b32decode(s: Any, casefold: bool = False, map01: Any = None) -> bytes:
    text = _swapped(_encoded(s), b"01", b"O" + _encoded(map01)) if map01 else _encoded(s)
    return _read32(text, _BASE32, casefold)


def b32hexdecode(s: Any, casefold: bool = False) -> bytes:
    return _read32(_encoded(s), _BASE32_HEX, casefold)


def b16encode(s: Any) -> bytes:
    return _binary(s).hex().upper().encode()


def b16decode(s: Any, casefold: bool = False) -> bytes:
    text = _encoded(s).upper() if casefold else _encoded(s)
    if text.strip(b"0123456789ABCDEF"):
        raise Error("Non-base16 digit found")
    return unhexlify(text)


def _words85(data: Any, pad: bool) -> list[list[int]]:
    """Five digits for every four bytes, and fewer for the last if they are fewer."""
    words = []
    for start in range(0, len(_binary(data)), 4):
        part = data[start : start + 4]
        number = int.from_bytes(part.ljust(4, b"\0"), "big")
        words.append(
            [number // 85**power % 85 for power in (4, 3, 2, 1, 0)][: 5 if pad else len(part) + 1]
        )
    return words


def _bytes85(digits: list[int]) -> bytes:
    parts = []
    for start in range(0, len(digits), 5):
        word, number = digits[start : start + 5], 0
        for digit in [*word, 84, 84, 84, 84][:5]:
            number = number * 85 + digit
        if number >> 32:
            raise ValueError(f"base85 overflow in hunk starting at byte {start}")
        parts.append(number.to_bytes(4, "big")[: len(word) - 1])
    return b"".join(parts)


def b85encode(b: Any, pad: bool = False) -> bytes:
    return bytes([_BASE85[digit] for word in _words85(b, pad) for digit in word])


def b85decode(b: Any) -> bytes:
    digits = [_BASE85.find(code) for code in _encoded(b)]
    if -1 in digits:
        raise ValueError(f"bad base85 character at position {digits.index(-1)}")
    return _bytes85(digits)


def a85encode(b: Any, *, pad: bool = False, adobe: bool = False) -> bytes:
    words = [bytes([digit + 33 for digit in word]) for word in _words85(b, pad)]
    text = b"".join([b"z" if word == b"!!!!!" else word for word in words])
    return b"<~" + text + b"~>" if adobe else text


def a85decode(b: Any, *, adobe: bool = False) -> bytes:
    text = _encoded(b).removeprefix(b"<~").removesuffix(b"~>") if adobe else _encoded(b)
    codes = b"".join(text.replace(b"z", b"!!!!!").split())
    for code in codes:
        if not 33 <= code < 118:
            raise ValueError(f"Non-Ascii85 digit found: {chr(code)}")
    return _bytes85([code - 33 for code in codes])
