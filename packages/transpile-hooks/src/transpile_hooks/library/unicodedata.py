"""What the JavaScript engine's own Unicode tables can tell."""

from __future__ import annotations

from transpile_hooks import js

_CATEGORIES = (
    "Ll Lu Nd Zs Po Cc Lo Mn Lt Lm Mc Me Nl No Pc Pd Ps Pe Pi Pf Sm Sc Sk So Zl Zp Cf Cs Co Cn"
)
_TESTS = [(name, js(r'new RegExp("\\p{" + $0 + "}", "u")', name)) for name in _CATEGORIES.split()]


def category(chr: str, /) -> str:
    ord(chr)
    return next(name for name, test in _TESTS if js("$0.test($1)", test, chr))


def normalize(form: str, unistr: str, /) -> str:
    if form not in ("NFC", "NFKC", "NFD", "NFKD"):
        raise ValueError("invalid normalization form")
    return js("$asStr($0).normalize($1)", unistr, form)


def is_normalized(form: str, unistr: str, /) -> bool:
    return normalize(form, unistr) == unistr


def decimal(chr: str, default: object = ..., /) -> object:
    if category(chr) != "Nd" and default is ...:
        raise ValueError("not a decimal")
    return int(chr) if category(chr) == "Nd" else default
