"""What can go wrong in a script, or with a value at the boundary."""

from __future__ import annotations

from typing import NamedTuple

from compilerkit_core.diagnostics import DiagnosticError


class Frame(NamedTuple):
    """One call in a Lua traceback."""

    file: str
    line: int
    function: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: in {self.function}"


class LuaError(DiagnosticError):
    """A script failed. If a host function's exception was why, that is the `__cause__`."""

    code = "lua-error"
    message = ""
    """The text alone, without the position that Lua puts before it."""
    file: str | None = None
    line: int | None = None
    traceback: tuple[Frame, ...] = ()
    """The innermost calls, innermost first."""
    value: object = None
    """What the script passed to `error`."""


class LuaSyntaxError(LuaError):
    """A chunk does not compile."""

    code = "lua-syntax"


class LuaTypeError(LuaError):
    """A value at the boundary is not of the declared type."""

    code = "type-mismatch"


class LimitExceeded(LuaError):
    """A script passed a limit and was stopped."""

    code = "limit-exceeded"
    limit = ""
    """The name of the field of `Limits`."""


class Halt(Exception):
    """Raised by a host function, this ends the script, past any `pcall`, and reaches the host."""


class NameClash(ValueError):
    """Two libraries, or two members of one, want the same name."""


class Mismatch(Exception):
    """Raised by a type for a value that does not fit it. Enclosing types add to the path."""

    def __init__(self, expected: str, found: str) -> None:
        super().__init__(expected, found)
        self.expected = expected
        self.found = found
        self.path = ""
        self.subject = ""
        self.owner = ""
        """The name of the function whose argument or result this is."""
        self.stack: tuple[object, ...] = ()
        """The frame of the Lua function that gave this result, as `Sources.error` takes it."""

    def within(self, step: str) -> Mismatch:
        self.path = step + self.path
        return self

    def __str__(self) -> str:
        place = f" at {self.path.removeprefix('.')}" if self.path else ""
        owner = f"'{self.owner}'" if self.owner else "a Lua function"
        subject = f"{self.subject} {owner}" if self.subject else "bad value"
        return f"{subject}{place}: expected {self.expected}, found {self.found}"
