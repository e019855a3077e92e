"""Whole site builds: pages of 20 KB, with a link plugin and a table of contents.

Outputs are compared by each page's text outside the table of contents, which the bare
script keeps too. Ours must also have rewritten every link and listed every heading.
"""

from __future__ import annotations

import os
import random
import re
import shutil
import sys
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness.model import Case, Contender, Context, Missing, Process

_CONFIG = """
[settings]
default_content_selector = "main"

[widgets.links]
widget = "absolute"
base = "https://example.org"

[widgets.contents]
widget = "toc"
after = "links"
selector = "#toc"
min_level = 2
use_heading_slug = true
"""
_INDEX = """
[index]
sort_by = "date"

[index.fields]
title = { selector = "h1" }
date = { selector = "time" }

[index.views.recent]
index_selector = "#recent"
path_regex = "page"
max_items = 5
index_item_template = '<li><a href="{{url}}">{{title}}</a></li>'
"""
_TEMPLATE = """<!DOCTYPE html><html><head><meta charset="utf-8"><title>Site</title></head>
<body><nav id="toc"></nav><ul id="recent"></ul><main></main></body></html>"""
_PLUGIN = """
anchors = HTML.select(page, "a")
position, anchor = next(anchors)
while position do
  target = HTML.get_attribute(anchor, "href")
  if target and not Regex.match(target, "^[a-z]+:") then
    HTML.set_attribute(anchor, "href", config["base"] .. "/" .. Regex.replace(target, "^/+", ""))
  end
  position, anchor = next(anchors, position)
end
"""
_WORDS = "tree parse token scope value frame stack local table string error limit page index"
_SECTIONS = 20


def _page(rng: random.Random, number: int) -> str:
    def words(count: int) -> str:
        return " ".join(rng.choices(_WORDS.split(), k=count))

    def paragraph() -> str:
        target = rng.choice([f"/part{rng.randrange(20)}/", "https://example.com/", "notes.html"])
        return (
            f'<p>{words(20)} <a href="{target}">{words(2)}</a> <em>{words(2)}</em> {words(20)}</p>'
        )

    parts = [f"<h1>Page {number}</h1><time>20{number % 90 + 10}-01-{number % 19 + 10}</time>"]
    for section in range(_SECTIONS):
        tag = "h3" if section % 3 else "h2"
        parts += f"<{tag}>{words(3)} {section}</{tag}>", paragraph(), paragraph(), paragraph()
    return "\n".join(parts)


def write_site(root: Path, pages: int, *, indexed: bool = False) -> None:
    rng = random.Random(pages)
    files = {
        "soupault.toml": _CONFIG + _INDEX * indexed,
        "templates/main.html": _TEMPLATE,
        "plugins/absolute.lua": _PLUGIN,
    }
    files |= {f"site/part{n % 20}/page{n}.html": _page(rng, n) for n in range(pages)}
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def _clean(root: Path) -> None:
    for name in "build", ".soupault-cache":
        shutil.rmtree(root / name, ignore_errors=True)


def _summary(root: Path, processed: bool, output: bytes) -> tuple[int, int]:
    checksum, pages = 0, sorted((root / "build").rglob("*.html"))
    for page in pages:
        frame, _, content = page.read_text(encoding="utf-8").partition("<h1")
        if processed and (frame.count('href="#') != _SECTIONS or re.search('href="[^h]', content)):
            raise AssertionError(f"{page} lacks its contents or its absolute links")
        text = re.sub(r"<[^>]*>|\s", "", "<h1" + content)
        checksum = zlib.crc32(text.encode(), checksum)
    return len(pages), checksum


def _touch_one(root: Path) -> None:
    page = root / "site/part1/page1.html"
    page.write_text(page.read_text(encoding="utf-8") + "\n", encoding="utf-8")


def cases(context: Context) -> Iterator[Case]:
    usual = 100 if context.quick else 1000
    plans = [("cold build", usual, False), ("rebuild after an edit", usual, False)]
    plans += (
        [] if context.quick else [("cold build", 10, False), ("cold build, index", 10_000, True)]
    )
    for title, pages, indexed in plans:
        name = f"{title}, {pages:,} pages"
        if not context.wanted(name):
            continue
        cold, contenders = title.startswith("cold"), list[Contender]()
        commands = {
            "lua-embed": [sys.executable, "-m", "lua_embed", "build"],
            "bare lxml": [sys.executable, os.path.join(os.path.dirname(__file__), "bare_lxml.py")],
            "soupault": [shutil.which("soupault") or ""],
        }
        if indexed:
            del commands["soupault"]  # It converts the whole index again for each page.
        for who, argv in commands.items():
            if not argv[0]:
                contenders.append(Missing(who, "it is not on PATH"))
                continue
            root = context.scratch / f"{name} {who}"
            write_site(root, pages, indexed=indexed)
            before = partial(_clean if cold else _touch_one, root)
            check = partial(_summary, root, who != "bare lxml")
            contenders.append(Process(who, argv, cwd=root, before=before, output=check))
        ours, *peers = contenders
        assert isinstance(ours, Process)
        goal = 0.5 if (title, pages) == ("cold build", 1000) else None
        yield Case(name, ours, peers, group="site builds", goal=goal)
