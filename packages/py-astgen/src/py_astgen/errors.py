"""The one error that a bad tree raises."""

from __future__ import annotations

from collections.abc import Sequence

from compilerkit_core.diagnostics import Diagnostic, DiagnosticError
from compilerkit_core.source import Span

Step = str | int

_SHOWN_STEPS = 40


class TreeError(DiagnosticError):
    """A tree that no Python source means.

    `steps` are the fields and indexes from the root to the bad node, and `path`
    is the same as text, such as `body[0].value`.
    """

    def __init__(
        self,
        code: str,
        reason: str,
        steps: Sequence[Step] = (),
        span: Span | None = None,
        help: str | None = None,
        root: str = "",
    ) -> None:
        self.code, self.reason, self.steps = code, reason, tuple(steps)
        self.span, self.help, self.root = span, help, root
        parts = [f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps]
        self.path = (root + "".join(parts)).lstrip(".")
        if len(parts) > _SHOWN_STEPS:
            parts[_SHOWN_STEPS // 2 : -_SHOWN_STEPS // 2] = [".…"]
        place = (root + "".join(parts)).lstrip(".") or "the root"
        super().__init__(Diagnostic.error(code, f"at {place}: {reason}", span, help=help))

    def __reduce__(self) -> tuple[object, ...]:
        return TreeError, (self.code, self.reason, self.steps, self.span, self.help, self.root)


def brief(value: object) -> str:
    """A plain value, short enough for a message."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a large integer"
    if value is None or isinstance(value, str | bytes | int | float | complex):
        text = repr(value)
        return text if len(text) <= 60 else text[:57] + "..."
    return f"a {type(value).__name__}"
