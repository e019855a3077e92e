"""Whether a program may meet a character beyond U+FFFF, or a surrogate, that nothing announces.

Until one turns up, a str's indices are JavaScript's. The runtime notices those that come from
`chr`, codecs, JSON, standard input and JavaScript's calls.
"""

from __future__ import annotations

import re

from transpile_hooks import ir
from transpile_hooks.analysis.survey import Survey

_WIDE = re.compile("[\ud800-\udfff\U00010000-\U0010ffff]")
_FROM_OUTSIDE = re.compile(r"\b(?:argv|env|fromCharCode|fromCodePoint|normalize)\b")
# The library's modules that make text only from the program's own.
_SELF_CONTAINED = """
    _calendar _shared abc base64 binascii bisect collections contextlib copy dataclasses datetime
    decimal enum fractions functools heapq io itertools json keyword math numbers operator random
    re statistics string sys textwrap time types typing
"""


def may_start_wide(program: ir.Program, survey: Survey) -> bool:
    used = {module.name.partition(".")[0] for module in program.modules if module.is_library}
    templates = " ".join(survey.templates)
    names = [variable.name for variable in survey.usage]
    names += [function.qualname for function in survey.functions]
    names += [p.variable.name for function in survey.functions for p in function.parameters]
    spelled = [templates, *survey.defined_names, *survey.attributes, *names]
    return (
        not used.issubset(_SELF_CONTAINED.split())
        or bool(_FROM_OUTSIDE.search(templates))
        or any([_WIDE.search(text) for text in spelled if not text.isascii()])
    )
