"""The front end for S-expressions. The compiler is imported on first use."""

from __future__ import annotations

import os
from collections.abc import Callable

from compilerkit_core.source import Source
from spec_edsl.keys import DEFAULT_KEYS, Operations, checked_keys
from spec_edsl.vocabulary import VocabularyLike, as_vocabulary


def compile_sexp(
    text: str,
    *,
    filename: str = "<sexp>",
    keys: tuple[str, str, str] = DEFAULT_KEYS,
    vocabulary: VocabularyLike | None = None,
) -> Callable[..., Operations]:
    """A spec that takes each `$parameter` as a keyword argument."""
    from spec_edsl.sexp.compiler import as_function, read

    source = Source(filename, text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
    return as_function(read(source, as_vocabulary(vocabulary)), checked_keys(keys))


def load_sexp(
    path: str | os.PathLike[str],
    *,
    keys: tuple[str, str, str] = DEFAULT_KEYS,
    vocabulary: VocabularyLike | None = None,
) -> Callable[..., Operations]:
    """`compile_sexp` for the text of a file."""
    from compilerkit_core.diagnostics import DiagnosticError
    from compilerkit_core.files import read_source
    from spec_edsl.errors import SpecError

    try:
        source = read_source(path)
    except DiagnosticError as error:
        raise SpecError(*error.diagnostics) from None
    return compile_sexp(source.text, filename=source.name, keys=keys, vocabulary=vocabulary)
