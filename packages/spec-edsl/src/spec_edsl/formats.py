"""A spec's result as JSON or YAML."""

from __future__ import annotations

import json
from typing import Any

from compilerkit_core.depth import deep_recursion
from compilerkit_core.source import Source
from spec_edsl.errors import SpecError
from spec_edsl.keys import Operations

# Room for the deepest S-expression. A value that contains itself stops here.
_FRAMES = 5000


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
    return json.dumps(result, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def _yaml(result: Operations) -> str:
    import yaml

    class Dumper(yaml.SafeDumper):
        def ignore_aliases(self, data: Any) -> bool:
            return True

        def represent_undefined(self, data: Any) -> Any:
            raise TypeError(f"it holds an object of type {type(data).__name__}")

    Dumper.add_representer(None, Dumper.represent_undefined)
    return yaml.dump(result, Dumper=Dumper, sort_keys=False, allow_unicode=True)
