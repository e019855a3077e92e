"""LALR parsers from lark, with their tables cached. Needs the `lark` extra."""

from __future__ import annotations

import io
import pickle
from typing import Any

import lark

from compilerkit_core.cache import Cache, content_key

_TABLES = Cache("grammars", limit=32 * 2**20)


def load_parser(grammar: str, *, transformer: object = None, **options: Any) -> lark.Lark:
    """Build a parser once for each grammar, and load its tables after that.

    lark's own `cache=True` would unpickle from the shared temporary folder.
    """
    key = content_key(grammar, lark.__version__, repr(sorted(options.items())))
    tables = _TABLES.get(key)
    if tables is None:
        stream = io.BytesIO()
        lark.Lark(grammar, parser="lalr", **options).save(stream)
        tables = stream.getvalue()
        _TABLES.put(key, tables)
    saved = pickle.loads(tables)
    # `Lark.load` has no way to take an inline transformer; this is what standalone parsers call.
    parser: lark.Lark = lark.Lark._load_from_dict(  # type: ignore[no-untyped-call]
        saved["data"], saved["memo"], transformer=transformer
    )
    return parser
