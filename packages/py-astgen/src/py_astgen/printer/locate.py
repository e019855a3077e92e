"""Turn a refusal into an error with a path, at no cost to trees that print.

The walk keeps no trail. Each of its functions calls the node at hand `node`, so the
traceback holds the trail already. A search from the root alone could end at the
wrong use of a node that a tree holds twice.
"""

from __future__ import annotations

from collections import deque
from traceback import walk_tb
from typing import Any

from compilerkit_core.source import NO_SPAN
from py_astgen.errors import Step, TreeError
from py_astgen.printer.state import Refusal
from py_astgen.schema import SHAPE_OF, members

_Route = list[tuple[tuple[Step, ...], Any]]


def locate(root: object, refusal: Refusal, hidden_steps: int = 0) -> TreeError:
    trail = [frame.f_locals.get("node") for frame, _ in walk_tb(refusal.__traceback__)]
    stops = [stop for stop in trail if type(stop) in SHAPE_OF]
    route: _Route = [((), root)]
    for stop in stops if refusal.node is None else [*stops, refusal.node]:
        route += _route(route[-1][1], stop)
    steps = [step for part, _ in route for step in part]
    spans = [span for _, stop in route if (span := getattr(stop, "span", NO_SPAN)) != NO_SPAN]
    path = [*steps, *refusal.steps][hidden_steps:]
    return TreeError(refusal.code, refusal.reason, path, spans[-1] if spans else None, refusal.help)


def _route(start: object, goal: object) -> _Route:
    """The shortest way down to `goal`; empty if there is none."""
    came_from: dict[int, tuple[object, tuple[Step, ...]]] = {}
    pending = deque([start])
    while pending and start is not goal and id(goal) not in came_from:
        parent = pending.popleft()
        for steps, _, child in members(parent):
            if id(child) not in came_from and child is not start:
                came_from[id(child)] = parent, steps
                pending.append(child)
    route: _Route = []
    while id(goal) in came_from:
        parent, steps = came_from[id(goal)]
        route.append((steps, goal))
        goal = parent
    return route[::-1]
