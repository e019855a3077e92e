"""Where the standard library's sources are."""

from __future__ import annotations

import os
from functools import cache

PACKAGE = os.path.dirname(os.path.dirname(__file__))
FOLDER = os.path.join(PACKAGE, "stdlib")

# What comes with OCaml and not with us, so that it can be refused by name.
LACKING = frozenset(
    [
        "Callback",
        "Condition",
        "Dynlink",
        "Event",
        "Runtime_events",
        "Semaphore",
        "Str",
        "Thread",
        "Unix",
        "UnixLabels",
        "CamlinternalFormat",
        "CamlinternalMod",
        "CamlinternalOO",
        "Domain.before_first_spawn",
        "Domain.get_id",
        "Domain.join",
        "Domain.spawn",
        "Domain.t",
        "Obj.Ephemeron",
        "Obj.add_offset",
        "Obj.raw_field",
        "Obj.set_raw_field",
    ]
)

# The private units that programs may name: OCaml has them too, and formats are built of the first.
SHARED = ("CamlinternalFormatBasics", "CamlinternalLazy")


@cache
def library_names() -> dict[str, str]:
    """For each library unit, the path of its implementation."""
    files = sorted([name for name in os.listdir(FOLDER) if name.endswith(".ml")])
    return {name[0].upper() + name[1:-3]: os.path.join(FOLDER, name) for name in files}
