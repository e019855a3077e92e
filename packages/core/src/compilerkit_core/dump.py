"""A tree drawn as an outline, for people who debug a pass."""

from __future__ import annotations

from typing import Any

from compilerkit_core.nodes import Node, field_names, is_sequence

# Deeper levels restart at the margin, so that output stays linear in the size of the tree.
_MAX_INDENT = 120


def dump(root: object) -> str:
    """One line for each node, with its plain fields beside it and its children below."""
    lines = []
    pending: list[tuple[str, str, Any]] = [("", "", root)]
    while pending:
        head, indent, value = pending.pop()
        if isinstance(value, Node):
            named = [(name, getattr(value, name)) for name in field_names(type(value))]
            plain = [f"{name}={item!r}" for name, item in named if not _holds_nodes(item)]
            title = " ".join([type(value).__name__, *plain])
            below = [(f"{name}: ", item) for name, item in named if _holds_nodes(item)]
        elif _holds_nodes(value):
            title, below = f"[{len(value)}]", [("", item) for item in value]
        else:
            title, below = repr(value), []
        lines.append(head + title)
        if len(indent) > _MAX_INDENT:
            indent = "… "
        for from_end, (label, item) in enumerate(reversed(below)):
            branch, trunk = ("├─ ", "│  ") if from_end else ("└─ ", "   ")
            pending.append((indent + branch + label, indent + trunk, item))
    return "\n".join(lines)


def _holds_nodes(value: Any) -> bool:
    return isinstance(value, Node) or (is_sequence(value) and any(map(_holds_nodes, value)))
