"""Directed graphs, such as those of calls and imports."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

V = TypeVar("V", bound=Hashable)


def strong_components(roots: Iterable[V], successors: Callable[[V], Iterable[V]]) -> list[list[V]]:
    """The sets of vertices that reach one another, each after all the sets that it reaches.

    Gabow's path-based algorithm, without recursion.
    """
    components: list[list[V]] = []
    position: dict[V, int | None] = {}  # In `open_vertices`; None once in a component.
    open_vertices: list[V] = []
    boundaries: list[int] = []
    path = [(-1, iter(roots))]
    while path:
        at, remaining = path[-1]
        for vertex in remaining:
            if vertex not in position:
                position[vertex] = len(open_vertices)
                boundaries.append(len(open_vertices))
                path.append((len(open_vertices), iter(successors(vertex))))
                open_vertices.append(vertex)
                break
            if (earlier := position[vertex]) is not None:
                while boundaries[-1] > earlier:
                    boundaries.pop()
        else:
            path.pop()
            if boundaries and boundaries[-1] == at:
                boundaries.pop()
                components.append(open_vertices[at:])
                position.update(dict.fromkeys(open_vertices[at:]))
                del open_vertices[at:]
    return components
