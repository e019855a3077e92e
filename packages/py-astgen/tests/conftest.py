"""A seeded generator of trees, and a comparison with what CPython reads back."""

import ast
import random
import subprocess
import sys
import warnings

import pytest

from py_astgen import nodes as n
from py_astgen.schema import SHAPES

NAMES = ["a", "b", "c", "match", "type", "é", "a_rather_long_name_for_wrapping", "_"]
TEXT = ["'", '"', '"""', "'''", "\\", "\n", "{", "}", "#", "a", " ", "é", "\0", "\x01", "\x1d", ":"]
TEXT += ["\r", "\t", "\ud800", "\u2028", "\\N", "!", "=", "lambda"]
PAIRS = {
    "Compare": ("ops", "comparators"),
    "Dict": ("keys", "values"),
    "MatchMapping": ("keys", "patterns"),
    "MatchClass": ("kwd_attrs", "kwd_patterns"),
    "arguments": ("kwonlyargs", "kw_defaults"),
}
LEFT_OUT = {"Comment", "BlankLine", "FormattedValue", "Interpolation", "Slice", "Starred"}
NEVER_EMPTY = {"body", "generators", "names", "targets", "items", "cases", "ops"}


class Generator:
    """Makes trees from the schema. Most are valid; the rest break some rule of the compiler."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.cases = {}
        for shape in SHAPES.values():
            if shape.name not in LEFT_OUT and hasattr(ast, shape.name):
                self.cases.setdefault(shape.kind, []).append(shape)

    def chance(self, probability):
        return self.random.random() < probability

    def text(self):
        return "".join(self.random.choices(TEXT, k=self.random.randint(1, 4)))

    def name(self):
        return self.random.choice(NAMES)

    def constant(self):
        plain = [None, True, ..., 0, 7, 10**30, 1.5, 1e100, 1e-7, 2j, b"'\"\\\xff", b"a"]
        return self.text() if self.chance(0.4) else self.random.choice(plain)

    def string(self, depth, hole=n.FormattedValue, room=1):
        parts = []
        for _ in range(self.random.randint(0, 2)):
            if self.chance(0.5):
                parts.append(n.Constant(self.text() if room == 1 else self.random.choice("a>{'")))
            if room >= 0:
                spec = self.string(depth - 1, room=room - 1) if room and self.chance(0.3) else None
                conversion = self.random.choice([-1, -1, 114])
                value = self.node("expr", depth - 1)
                parts.append(hole(value, conversion=conversion, format_spec=spec))
        return (n.JoinedStr if hole is n.FormattedValue else n.TemplateStr)(parts)

    def target(self, depth):
        kind = self.random.choice(["Name"] * 6 + ["Attribute", "Subscript", "Tuple", "List"])
        if kind in ("Tuple", "List"):
            items = [self.target(depth - 1) for _ in range(self.random.randint(0, 2))]
            return getattr(n, kind)([n.Starred(x) if self.chance(0.2) else x for x in items])
        return self.build(SHAPES[kind], depth)

    def node(self, kind, depth):
        if kind == "expr" and (depth <= 0 or self.chance(0.2)):
            return n.Name(self.name()) if self.chance(0.6) else n.Constant(self.constant())
        if kind == "pattern" and depth <= 0:
            return n.MatchValue(n.Constant(1)) if self.chance(0.6) else n.MatchAs(None, self.name())
        shapes = self.cases[kind]
        if kind == "stmt" and depth <= 0:
            shapes = [s for s in shapes if not {f.name for f in s.fields} & {"body", "cases"}]
        return self.build(self.random.choice(shapes), depth)

    def build(self, shape, depth):
        if shape.name in ("JoinedStr", "TemplateStr"):
            return self.string(depth, *[n.Interpolation] * (shape.name == "TemplateStr"))
        if shape.name == "MatchSingleton":
            return n.MatchSingleton(self.random.choice([None, True, False]))
        values = {}
        for field in shape.fields:
            if not field.many:
                values[field.name] = self.item(shape, field, depth)
                continue
            count = self.random.randint(field.name in NEVER_EMPTY or shape.name == "Set", 2)
            count += shape.name in ("BoolOp", "MatchOr") and 2 - min(count, 1)
            if field.name == PAIRS.get(shape.name, [None] * 2)[1]:
                count = len(values[PAIRS[shape.name][0]])
            elif field.name == "type_params":
                count *= sys.version_info >= (3, 12) and self.chance(0.3)
            elif shape.name == "arguments":
                count *= self.chance(0.4)
            values[field.name] = [self.item(shape, field, depth) for _ in range(count)]
        if shape.name == "AnnAssign":
            values["simple"] = int(isinstance(values["target"], n.Name) and self.chance(0.8))
        return shape.build(**values)

    def item(self, shape, field, depth):
        if field.kind == "int":
            return int(self.chance(0.15))
        if field.name == "default_value" and sys.version_info < (3, 13):
            return None
        if field.kind == "str" or (field.optional and self.chance(0.5)):
            return None
        if field.kind in ("Identifier", "Value"):
            return self.name() if field.kind == "Identifier" else self.constant()
        if field.name in ("target", "targets", "optional_vars", "name") and self.chance(0.97):
            is_plain = shape.name in ("NamedExpr", "TypeAlias")
            return n.Name(self.name()) if is_plain else self.target(depth - 1)
        if shape.name.startswith("Match") and shape.name != "Match" and field.kind == "expr":
            return self.random.choice([n.Attribute(n.Name(self.name()), "b"), self.node("expr", 0)])
        if field.kind == "expr" and field.name in ("elts", "args", "bases") and self.chance(0.15):
            return n.Starred(self.node("expr", depth - 1))
        if field.name == "slice" and self.chance(0.4):
            piece = self.build(SHAPES["Slice"], depth - 1)
            return piece if self.chance(0.7) else n.Tuple([piece])
        if field.kind == "expr" and shape.kind == "stmt":
            return self.node("expr", self.random.randint(0, 2))
        return self.node(field.kind, depth - (field.kind not in SHAPES))

    def module(self):
        if self.chance(0.4):
            body = [n.Expr(self.node("expr", 4))]
        else:
            body = [self.node("stmt", 1) for _ in range(self.random.randint(1, 2))]
        for _ in range(self.random.randint(0, 2)):
            scope = self.random.choice(
                [n.FunctionDef, n.AsyncFunctionDef, n.AsyncFunctionDef, None]
            )
            parameters = n.arguments(args=[n.arg(self.name())])
            body = [scope("f", parameters, body) if scope else n.ClassDef("C", body=body)]
        return n.Module(body)


@pytest.fixture
def generated():
    return lambda seed: Generator(seed).module()


@pytest.fixture(autouse=True)
def _quiet_compiler():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)
        warnings.simplefilter("ignore", DeprecationWarning)
        yield


@pytest.fixture
def command():
    def run(*arguments, stdin=""):
        argv = [sys.executable, "-m", "py_astgen", *map(str, arguments)]
        return subprocess.run(argv, input=stdin, capture_output=True, encoding="utf-8", check=False)

    return run
