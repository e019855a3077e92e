"""Configuration as Python functions: calls and `with` blocks that build nested dicts.

Importing this package loads no compiler: that waits for the first call of a spec.
"""

from spec_edsl.decorator import config_spec
from spec_edsl.errors import SpecError, SpecWarning
from spec_edsl.keys import Keys
from spec_edsl.runtime import include
from spec_edsl.sexp import compile_sexp, load_sexp
from spec_edsl.vocabulary import Block, operation

__all__ = [
    "Block",
    "Keys",
    "SpecError",
    "SpecWarning",
    "compile_sexp",
    "config_spec",
    "include",
    "load_sexp",
    "operation",
]
