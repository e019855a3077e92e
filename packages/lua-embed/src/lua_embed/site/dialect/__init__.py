"""Lua 2.5 as Lua-ML has it, which is what soupault's plugins are written in."""

from __future__ import annotations

import os

from compilerkit_core.cache import Cache, content_key, fingerprint
from compilerkit_core.source import Source

_TRANSLATIONS = Cache("lua-2.5", limit=32 * 2**20)


def translate(source: Source) -> str:
    """Lua 5.4 with the same lines. Translations are cached, to spare loading the parser."""
    key = content_key(source.text, fingerprint(os.path.dirname(__file__)))
    if (cached := _TRANSLATIONS.get(key)) is not None:
        return cached.decode()
    from lua_embed.site.dialect.emit import emit
    from lua_embed.site.dialect.syntax import parse

    code = emit(parse(source), with_fallbacks="setfallback" in source.text)
    _TRANSLATIONS.put(key, code.encode())
    return code
