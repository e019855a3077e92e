"""The peer of `render`: the script that a user would write instead, which checks nothing."""

import ast
import base64
import json
import sys
from collections.abc import Callable
from typing import Any

LITERALS: dict[str, Callable[..., object]] = {
    "NoneLit": lambda: None,
    "EllipsisLit": lambda: ...,
    "BoolLit": bool,
    "IntLit": int,
    "BigIntLit": lambda digits: int(digits, 0),
    "FloatLit": float,
    "ComplexLit": complex,
    "StrLit": lambda text: text if isinstance(text, str) else "".join(map(chr, text)),
    "BytesLit": base64.b64decode,
}
RECORDS = ("arguments", "arg", "keyword", "alias", "withitem", "comprehension", "match_case")
CLASSES = vars(ast) | {name.title().replace("_", ""): getattr(ast, name) for name in RECORDS}


def node(data: dict[str, Any]) -> object:
    tag, fields = data["Case"], data.get("Fields", ())
    if tag in LITERALS:
        return LITERALS[tag](*fields)
    cls = CLASSES[tag]
    return cls(*fields[: len(cls._fields)], lineno=1)


if __name__ == "__main__":
    for line in sys.stdin:
        print(ast.unparse(json.loads(line, object_hook=node)), flush=True)
