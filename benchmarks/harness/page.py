"""The HTML report: one file, with a plot of the ratios above each table."""

from __future__ import annotations

import math
from html import escape

from benchmarks.harness import table
from benchmarks.harness.results import CaseResult, Run

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; max-width: 1000px; margin: 2em auto; padding: 0 1em }
h2 { margin-top: 2em; border-bottom: 1px solid #ccc }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { padding: 2px 10px; text-align: right }
:is(th, td):nth-child(-n + 2) { text-align: left }
tr.ours { border-top: 1px solid #ddd; background: #f5f7fa }
svg { width: 100%; font-size: 12px }
.key { margin-right: 1.5em; white-space: nowrap }
"""
_COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#777777"]
_WIDTH, _LEFT, _RIGHT, _BAR = 1000, 340, 60, 15


def page(run: Run, earlier: Run | None = None) -> str:
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Benchmarks</title>',
        f"<style>{_STYLE}</style><h1>Benchmarks</h1>",
        *[f"<p>{escape(line)}</p>" for line in table.preamble(run)],
    ]
    for key, cases in run.groups().items():
        heading, *body = table.rows(run, cases, earlier)
        parts += [
            f"<h2>{escape(table.title(*key))}</h2>",
            f"<ul>{_each('li', table.summary(cases))}</ul>",
            *_plot(cases),
            f"<table><tr>{_each('th', heading)}</tr>",
            *[
                f'<tr class="{"ours" if row[0] else "peer"}">{_each("td", row)}</tr>'
                for row in body
            ],
            "</table>",
        ]
    return "\n".join([*parts, "</html>\n"])


def _each(tag: str, texts: list[str]) -> str:
    return "".join([f"<{tag}>{escape(text)}</{tag}>" for text in texts])


def _plot(cases: list[CaseResult]) -> list[str]:
    """Bars that start at 1x on a logarithmic axis: to the right, we are faster."""
    bars = [(case, peer, r) for case in cases for peer in case.peers if (r := case.ratio(peer))]
    if not bars:
        return []
    names = dict.fromkeys([peer.name for _, peer, _ in bars])
    colours = {name: _COLOURS[i % len(_COLOURS)] for i, name in enumerate(names)}
    powers = [math.log2(value) for case, _, ratio in bars for value in (ratio, case.goal or 1)]
    low, high = math.floor(min(-1, *powers)), math.ceil(max(1, *powers))

    def x(ratio: float) -> int:
        return round(_LEFT + (math.log2(ratio) - low) / (high - low) * (_WIDTH - _LEFT - _RIGHT))

    shapes = []
    y, previous = _BAR, None
    for case, peer, ratio in bars:
        if case is not previous:
            y, previous = y + _BAR // 2, case
            shapes.append(_text(_LEFT - 10, y, case.name, "end"))
        left, right = sorted([x(1), x(ratio)])
        shapes.append(_box(left, y, max(right - left, 2), _BAR - 2, colours[peer.name]))
        shapes.append(_text(right + 6, y, table.times(ratio), "start"))
        if case.goal and peer is case.peers[0]:
            shapes.append(_box(x(case.goal) - 1, y - 2, 2, _BAR + 2, "black"))
        y += _BAR
    grid = []
    for tick in [2.0**power for power in range(low, high + 1)]:
        grid.append(_box(x(tick), _BAR, 1, y - _BAR, "#888" if tick == 1 else "#e2e2e2"))
        grid.append(_text(x(tick), 0, f"{tick:g}x" if tick >= 1 else f"1/{1 / tick:g}", "middle"))
    keys = [
        f'<span class="key"><span style="color:{colour}">■</span> {escape(name)}</span>'
        for name, colour in colours.items()
    ]
    if any([case.goal for case in cases]):
        keys.append('<span class="key">┃ goal</span>')
    return ["<p>", *keys, f'</p><svg viewBox="0 0 {_WIDTH} {y + _BAR}">', *grid, *shapes, "</svg>"]


def _box(x: int, y: int, width: int, height: int, colour: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>'


def _text(x: int, y: int, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y + 11}" text-anchor="{anchor}">{escape(text)}</text>'
