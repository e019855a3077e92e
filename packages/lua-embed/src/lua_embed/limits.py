"""The bounds on what a script may use."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    """A script that passes one of these is stopped, and cannot catch that."""

    time: float | None = 10.0
    """Seconds for each call from the host, host functions included. None lifts the limit."""
    memory: int | None = 256 * 2**20
    """Bytes for the whole interpreter, and for each value that it hands to Python."""
    depth: int = 100_000
    """Nested calls. Lua's own stack ends at a million slots, and at 200 calls through C."""
    nesting: int = 200
    """Tables within tables, in a value that crosses the boundary."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None and not value > 0:
                raise ValueError(f"the {name} limit must be above zero, not {value}")

    @classmethod
    def from_options(cls, seconds: float, mebibytes: float, depth: int) -> Limits:
        """From a command line, where 0 lifts a limit."""
        return cls(seconds or None, int(mebibytes * 2**20) or None, depth or 10**6)

    def describe(self, limit: str) -> str:
        """What passing the limit of this name means, in words."""
        if limit == "time":
            return f"the script ran past the time limit of {self.time or 0:g} s"
        if limit == "collisions":
            return "so many keys collide that one table could outlast the time limit"
        if limit == "memory" and self.memory:
            return f"the script passed the memory limit of {self.memory / 2**20:g} MiB"
        if limit == "memory":
            return "the script ran out of memory"
        if limit == "nesting":
            return f"a value is cyclic, or passes the limit of {self.nesting} on nesting depth"
        return (
            f"stack overflow: the script passed the limit on call depth ({self.depth:,}, "
            "or about 200 through coroutines, `pcall` and host functions)"
        )
