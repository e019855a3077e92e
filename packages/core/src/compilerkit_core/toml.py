"""TOML, with its errors located."""

from __future__ import annotations

import re
import tomllib
from typing import Any

from compilerkit_core.diagnostics import Diagnostic, DiagnosticError
from compilerkit_core.source import Source


def parse_toml(source: Source, code: str = "bad-toml") -> dict[str, Any]:
    try:
        return tomllib.loads(source.text)
    except tomllib.TOMLDecodeError as error:
        # Before Python 3.14, only the message holds the place.
        message, _, where = str(error).rpartition(" (at ")
        position = [int(number) for number in re.findall(r"\d+", where)]
        at = source.offset(*position) if position else len(source.text)
    except ValueError:
        message, at = "an integer has too many digits", 0
    except RecursionError:
        message, at = "arrays or tables are nested too deeply", 0
    span = source.span(at, min(at + 1, len(source.text)))
    raise DiagnosticError(Diagnostic.error(code, message, span))
