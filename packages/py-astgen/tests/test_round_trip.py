"""CPython is the oracle: it must read back the same tree, and reject what we refuse."""

import ast
import os
import sys
import sysconfig
from pathlib import Path

import pytest

from compilerkit_core.nodes import Node, replace, walk
from compilerkit_core.visit import rewrite
from py_astgen import TreeError, convert, from_json, to_json, to_source
from py_astgen import nodes as n
from py_astgen.schema import SHAPE_OF

SEEDS = int(os.environ.get("ASTGEN_SEEDS", "2500"))
LIBRARY = Path(sysconfig.get_path("stdlib"))


def comparable(tree):
    """Without what parsers of different versions fill in differently."""

    def step(node):
        if isinstance(node, n.JoinedStr):
            return n.JoinedStr([x for x in node.values if x != n.Constant("")])
        return replace(node, str=None) if isinstance(node, n.Interpolation) else node

    return rewrite(tree, step)


def as_ast(value):
    if isinstance(value, list | tuple):
        return [as_ast(item) for item in value]
    if not isinstance(value, Node):
        return value
    fields = {f.name: as_ast(getattr(value, f.name)) for f in SHAPE_OF[type(value)].fields}
    if isinstance(value, n.Interpolation):
        fields["str"] = f"({ast.unparse(fields['value'])})"
    cls = getattr(ast, type(value).__name__)
    return cls(**{name: item for name, item in fields.items() if name in cls._fields})


def has_a_source(tree):
    """Whether `ast.unparse` finds text for the tree that compiles and means the same."""
    try:
        text = ast.unparse(ast.fix_missing_locations(as_ast(tree)))
        compile(text, "<peer>", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, AttributeError):
        return False
    return comparable(convert(ast.parse(text))) == comparable(tree)


@pytest.mark.parametrize("width", [None, 88, 20])
def test_generated_trees_print_exactly_when_python_accepts_them(generated, width):
    printed = 0
    for seed in range((width or 0) * SEEDS, ((width or 0) + 1) * SEEDS):
        tree = generated(seed)
        try:
            text = to_source(tree, width=width)
        except TreeError as error:
            # Python overlooks some faults in annotations that it never evaluates, and only
            # newer versions let `:=` assign a name that a comprehension's target merely reads.
            is_stricter = "annotation" in error.steps or "rebind" in error.reason
            assert is_stricter or not has_a_source(tree), f"seed {seed}: {error}"
            continue
        printed += 1
        compile(text, f"seed {seed}", "exec", dont_inherit=True)
        read = convert(ast.parse(text))
        became_calls = any(getattr(x, "attr", "") == "format" for x in walk(read))
        assert became_calls or comparable(read) == comparable(tree), f"seed {seed}:\n{text}"
    assert printed > SEEDS // 4


@pytest.mark.parametrize("style", ["case", "newtonsoft", "array", "serde", "aeson", "named"])
def test_generated_trees_survive_json(generated, style):
    for seed in range(SEEDS // 8):
        tree = generated(seed)
        assert from_json(to_json(tree, style)) == tree, seed


def check_file(path):
    try:
        tree = ast.parse(path.read_bytes())
        compile(tree, str(path), "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return 0
    expected = ast.dump(tree)
    text = to_source(tree)
    assert ast.dump(ast.parse(text)) == expected, path
    assert ast.dump(ast.parse(to_source(tree, width=None))) == expected, path
    assert to_source(convert(tree)) == text, path
    return 1


def test_a_sample_of_the_standard_library():
    assert sum(map(check_file, sorted(LIBRARY.glob("*.py"))[::8])) > 10


@pytest.mark.slow
@pytest.mark.timeout(1800)
def test_the_whole_standard_library():
    files = [path for path in sorted(LIBRARY.rglob("*.py")) if "site-packages" not in path.parts]
    assert sum(map(check_file, files)) > 400


@pytest.mark.skipif(sys.version_info < (3, 14), reason="t-strings")
def test_a_template_string_keeps_the_text_of_its_holes():
    tree = ast.parse("t\"{a+b} { c !r:>{w}} {d['k']} {x = } {(lambda: 1)}\"")
    assert ast.dump(ast.parse(to_source(tree))) == ast.dump(tree)
