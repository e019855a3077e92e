"""lua-embed beside raw lupa, and its site generator beside soupault and bare lxml."""

from __future__ import annotations

from collections.abc import Iterator

from benchmarks.harness.model import Case, Context
from benchmarks.lua_embed import boundary, sites


def cases(context: Context) -> Iterator[Case]:
    yield from boundary.cases(context)
    yield from sites.cases(context)
