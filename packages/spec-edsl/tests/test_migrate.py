import json
import random
import re
import warnings

import pytest

from compilerkit_core.source import Source
from spec_edsl import Keys, SpecError
from spec_edsl.migrate.from_json import migrate_json
from spec_edsl.migrate.from_python import migrate_python

KEYS = Keys("op", "args", "do")
NAMES = ["a", "b", "my-op", "my_op", "print", "open", "class", "", "ﬁ", "config_spec", "data"]
NAMES += ["float", "__debug__", "None", "deeper", "operation", 'q"\n', "é", "\ud800", "1x"]


def run(text):
    with warnings.catch_warnings(action="ignore"):
        exec(text, names := {})
    return names


def random_operations(rng, depth):
    def value(depth):
        plain = [rng.choice(NAMES), 1, -2.5, True, None, float("inf"), 10**30, "😀\\"]
        return rng.choice(plain + ([[value(depth - 1)], arguments(depth - 1)] if depth else []))

    def arguments(depth):
        return {name: value(depth) for name in rng.sample(NAMES, rng.randint(0, 3))}

    return [
        {"op": rng.choice(NAMES), "args": arguments(1), "do": random_operations(rng, depth - 1)}
        for _ in range(rng.randint(1, 3) if depth else 0)
    ]


@pytest.mark.filterwarnings("ignore::spec_edsl.SpecWarning")
@pytest.mark.parametrize("seed", range(20))
def test_random_data_survives_both_ways(seed):
    data = random_operations(random.Random(seed), 3)
    names = run(migrate_json(Source("config.json", json.dumps(data)), KEYS))
    assert json.dumps(names["config"]()) == json.dumps(data)
    text, left = migrate_python(Source("a.py", f"inf = 1e999\nDATA = {data!r}\n"), KEYS)
    assert (json.dumps(run(text)["DATA"]), left) == (json.dumps(data), [])


def test_deep_json_is_split_into_several_specs():
    data = {"op": "leaf", "args": {}, "do": []}
    for level in range(150):
        data = {"op": "a", "args": {"level": level}, "do": [data]}
    assert run(migrate_json(Source("deep.json", json.dumps(data)), KEYS))["DEEP"] == data


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[1,]", "a.json:1:"),
        ('[{"op": "a", "args": {}}]', "`$[0]` has no key `do`"),
        ('{"op": "a", "args": {}, "do": [3]}', "`$.do[0]` is not an object"),
        ('{"op": "a", "args": [], "do": []}', "`$.args` is not an object"),
        ('{"op": "a", "args": {}, "do": [], "id": 1}', "has the key `id`"),
        pytest.param("[" * 1_000_000, "too-deep", id="brackets"),
    ],
)
def test_json_that_no_spec_gives_is_refused(text, message):
    with pytest.raises(SpecError, match=re.escape(message)):
        migrate_json(Source("a.json", text), KEYS)


def test_layout_and_comments():
    text = '''"""Doc."""
import os

# The pipeline.
PIPELINE = [
    # first
    {
        "op": "stage",  # why
        "args": {
            # about n
            "n": os.sep,  # unit
        },
        "do": [
            {"op": "scale", "args": {"by": i}, "do": []} for i in (1, 2) if i  # each
        ],
    },
]  # done
'''
    assert (
        migrate_python(Source("a.py", text), KEYS)[0]
        == '''"""Doc."""
import os

from spec_edsl import config_spec

# The pipeline.
@config_spec(keys=("op", "args", "do"))
def pipeline_spec():
    # first
    with stage(  # why
        # about n
        n=os.sep,  # unit
    ):
        for i in (1, 2):
            if i:
                scale(by=i)  # each


PIPELINE = pipeline_spec()  # done
'''
    )


def leaf(args="{}", name="a", do="[]"):
    return f'{{"op": "{name}", "args": {args}, "do": {do}}}'


X = leaf('{"x": x}')
PROGRAMS = [
    f"R = {leaf()}",
    f"a = 1\nR = [{leaf(do='[]')}, a]",
    f"x = 1\nP = [{X}]\nR = [{leaf(do='P')}, *P, P[0]]",
    f"P = []\nP.append(1)\nR = {leaf(do='P')}",
    f"B = {{'k': 1}}\nR = [{leaf('B')}, {leaf('{**B, chr(107): 2}')}]",
    "R = " + leaf("{'k': 1, 'k': 2}"),
    f"def f(x):\n\tif x:\n\t\treturn[{X}]  # c\nR = f(1), f(2)",
    f"def f(x): return {X}\nR = f(1)",
    f"R = {{x: [{X}] for x in 'ab'}}",
    f"R = (lambda x, *r, k=1: {X})(3)",
    f"x = 9\nR = [{leaf(do=f'[{X} for x in range(x)]')}, {X}]",
    f"R = [{X} for y in (1,\n 2) for x in range(y) if x < 5 if y]",
    f"class C:\n    v = [{leaf()}]\n    def m(self, x):\n        return {X}\nR = C.v, C().m(1)",
    "R = [" + leaf('{  # one\n "t": (1,  # two\n 2), "s": """a\n  b"""}') + "]",
    f"import functools; é = 'é'; x = 2; R = é, {X}",
    f"from os.path import *\nR = {leaf(name='join')}",
    f"def d(v): return lambda f: v\n@d({leaf()})\ndef R(): pass",
    f"#!/bin/python\nx = 0\nif x:\n    pass\nelif (R := {X}):\n    pass",
]


@pytest.mark.parametrize("program", PROGRAMS)
def test_python_gives_equal_results(program):
    text, left = migrate_python(Source("a.py", program + "\n"), KEYS)
    assert run(text)["R"] == run(program)["R"], text
    assert "@config_spec" in text
    assert not left
    assert sorted(re.findall(r"# \w+", text)) == sorted(re.findall(r"# \w+", program))


@pytest.mark.parametrize(
    "program",
    [
        f"class C:\n    x = 1\n    v = {X}",
        f"def f():\n    return {leaf('{chr(1): (yield)}')}",
        f"R = {leaf('{1: 2}')}",
        f"R = {leaf(do='()')}",
        f"steps = ()\nR = {leaf(do='steps')}",
        f"steps: tuple = (other,)\nR = {leaf(do='steps')}",
        f"def f(steps=()):\n    return {leaf(do='steps')}",
        f"args = [('k', 1)]\nR = {leaf('args')}",
        'R = {"op": "a", "args": {}}',
        f"steps = []\nR = {leaf(do='steps')}\nsteps.append(1)",
        f"def f(args):\n    r = {leaf('args')}\n    args['k'] = 1",
        f"def f(self):\n    r = {leaf(do='self.steps')}\ndef g(self): fill(self.steps)",
    ],
)
def test_what_cannot_be_equal_stays_with_a_warning(program):
    text, left = migrate_python(Source("a.py", program), KEYS)
    assert (text, [d.code for d in left]) == (program, ["not-migrated"])
