"""A spec's result as JSON or YAML."""

from __future__ import annotations

import json
import re
from collections import Counter
from typing import Any

from compilerkit_core.depth import deep_recursion
from compilerkit_core.source import Source
from spec_edsl.errors import SpecError
from spec_edsl.keys import Operations

# Room for the deepest S-expression. A value that contains itself stops here.
_FRAMES = 5000
_NOT_ALWAYS_STRINGS = r"[yYnN]$|[-+]?(0o[0-7]+|(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?)$"
"""What PyYAML would leave unquoted, but other readers take for booleans or numbers."""


def serialise(result: Operations, format: str, source: Source) -> str:
    try:
        with deep_recursion(_FRAMES):
            text = _yaml(result) if format == "yaml" else _json(result)
    except (TypeError, ValueError, RecursionError) as error:
        message = f"the result cannot be written as {format.upper()}: {error}"
        raise SpecError.at(source.span(0, 0), "not-serialisable", message) from None
    # UTF-8 has no form for a lone surrogate; its escape means the same in both formats.
    return text.encode(errors="backslashreplace").decode()


def _json(result: Operations) -> str:
    text = json.dumps(result, indent=2, ensure_ascii=False, allow_nan=False)
    json.loads(text, object_pairs_hook=_check_keys)
    return text + "\n"


def _check_keys(pairs: list[tuple[str, object]]) -> None:
    """`1` and `"1"` become the same key, and a reader would keep only one."""
    if len(dict(pairs)) < len(pairs):
        [(key, _)] = Counter([key for key, _ in pairs]).most_common(1)
        raise ValueError(f"two keys of a dict are both written as {key!r}")


def _yaml(result: Operations) -> str:
    import yaml

    class Dumper(yaml.SafeDumper):
        def ignore_aliases(self, data: Any) -> bool:
            return True

        def represent_undefined(self, data: Any) -> Any:
            raise TypeError(f"it holds an object of type {type(data).__name__}")

    Dumper.add_implicit_resolver(
        "!other", re.compile(_NOT_ALWAYS_STRINGS), list("yYnN+-.0123456789")
    )
    Dumper.add_representer(None, Dumper.represent_undefined)
    return yaml.dump(result, Dumper=Dumper, sort_keys=False, allow_unicode=True)
