"""Random specs, compared with the same text run by CPython on a recording builder."""

import functools
import itertools
import os
import random
import sys
import sysconfig
import warnings
from contextlib import contextmanager, suppress
from pathlib import Path
from types import CodeType

import pytest

from spec_edsl import config_spec
from spec_edsl.python.calls import find_calls
from spec_edsl.python.flow import Flow

VALUES = [
    *("1", "300", "'s'", "None", "(1, 2)", "-0.5", "x", "y", "x + 1", "[x, 2]", "f'{x}!'"),
    *("1 if x else 2", "x or 7", "x and y", "0 < x < 3", "(y := 4)", "(y := y + 1)", "log(x)"),
    *("6 // x", "[i * x for i in range(2)]", "[6 // i for i in (1, x)]", "{i: y for i in 'a'}"),
    *("(lambda: x)()", "sum(i for i in range(x))", "inner(x)", "str(x).zfill(2)", "box.v"),
    *("(1 if y else 0) or x", "not x", "'abc'[x:]", "[[j for j in range(i)] for i in (x, 2)]"),
]
TESTS = ["x", "not x", "x > 1", "y % 2", "x is None", "log(x) and y"]


class Programs:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.counter = itertools.count()

    def call(self):
        count = self.pick([0, 1, 1, 2, 2, 3, 4] * 5 + [18])
        arguments = [f"k{i}={self.pick(VALUES)}" for i in range(count)]
        if self.random.random() < 0.15:
            extra = self.pick(["**extra", "**{'z': x}", "**({'k0': 1} if x == 2 else {})"])
            arguments.insert(self.random.randint(0, count), extra)
        return f"{self.pick(['a', 'b', 'c', 'filter'])}({', '.join(arguments)})"

    def block(self, depth, loop):
        count = self.random.randint(1, 3)
        return ["    " + line for _ in range(count) for line in self.statement(depth, loop)]

    def statement(self, depth, loop):
        pick, test = self.pick, self.pick(TESTS)
        if depth == 0 or self.random.random() < 0.35:
            exits = [
                "return",
                "return log(None)",
                "raise ValueError",
                *["break", "continue"] * loop,
            ]
            simple = [
                *[self.call(), self.call(), self.call(), self.call()],
                f"{test} and {self.call()}",
                f"{self.call()} if {test} else {self.call()}",
                f"if {test}: {pick(exits)}",
                pick([*exits, "pass", "y += 1", "assert x, log", "SPLICE(inner, *[x])"]),
                pick(["SPLICE(inner, x)", "SPLICE(box.method, n=y)", "SPLICE([inner][0], y)"]),
                pick(["log(y)", "box.items.append(x)", "inner(0) == []", "log([x])"]),
            ]
            return [pick(simple)]

        def body(in_loop=loop):
            return self.block(depth - 1, in_loop)

        def item():
            return pick([self.call()] * 4 + ["real(x)", "real(1) as y", "suppress(Exception)"])

        n = f"n{next(self.counter)}"
        forms = [
            *[lambda: [f"with {item()}:", *body()]] * 3,
            lambda: [f"with {item()}, {item()}:", *body()],
            lambda: [f"if {test}:", *body(), "else:", *body()],
            lambda: ["for x in range(3):", *body(True)],
            lambda: ["for _ in (1, 2):", *body(True), "else:", *body()],
            lambda: [f"{n} = 0", f"while ({n} := {n} + 1) < 3:", *body(True)],
            lambda: ["try:", *body(), "except (ValueError, ZeroDivisionError) as e:", *body()],
            lambda: ["try:", *body(), "except Exception:", *body(), "else:", *body()],
            lambda: ["try:", *body(), "finally:", *body()],
            lambda: ["try:", *body(), "except* ValueError:", f"    {self.call()}"],
            lambda: [
                "match [x, y]:",
                *[
                    f"    {line}"
                    for line in ["case [0, y]:", *body(), "case [_, *_] if y:", *body()]
                ],
            ],
        ]
        return pick(forms)()

    def module(self):
        return PRELUDE + "\n".join(["@config_spec", "def spec(x, y=1):", *self.block(3, False)])


PRELUDE = """
@config_spec
def inner(n):
    with a(n=n):
        b()
        if n == 2:
            raise ValueError
    c(after=n)

class Box:
    v, items = 5, []

    @config_spec
    def method(self, n):
        with b(v=self.v):
            SPLICE(inner, n)

box = Box()
"""


class Recorder:
    def __init__(self):
        self.lists = []
        self.splicing = False

    def operation(self, name, /, **args):
        nested = []
        self.lists[-1].append(
            {"operation_name": name, "operation_args": args, "nested_spec": nested}
        )
        return self.within(nested)

    @contextmanager
    def within(self, nested):
        self.lists.append(nested)
        try:
            yield
        finally:
            self.lists.pop()

    def config_spec(self, function):
        def spec(*args, **kwargs):
            result, self.splicing = self.lists[-1] if self.splicing else [], False
            with self.within(result):
                function(*args, **kwargs)
            return result

        return spec

    def splice(self, spec, *args, **kwargs):
        self.splicing = True
        spec(*args, **kwargs)

    def names(self):
        names = {
            name: functools.partial(self.operation, name) for name in ["a", "b", "c", "filter"]
        }
        return names | {"config_spec": self.config_spec, "SPLICE": self.splice}


def outcomes(text, names):
    events = []

    @contextmanager
    def real(value):
        events.append("enter")
        try:
            yield value
        finally:
            events.append("exit")

    names |= {"log": lambda v: events.append(v) or v, "real": real, "suppress": suppress}
    with warnings.catch_warnings(action="ignore"):
        exec(text, names := names | {"extra": {"e": 1}})
    for x in [0, 1, 2] * 2:
        try:
            events.append(repr(names["spec"](x)))
        except Exception as error:
            events.append(type(error))
    return events, names["box"].items


def compare(seed, trace=None):
    text = Programs(seed).module()
    expected = outcomes(text, Recorder().names())
    for callee in ["inner", "box.method", "[inner][0]"]:
        text = text.replace(f"SPLICE({callee}, ", f"{callee}(")
    previous = sys.gettrace()
    sys.settrace(trace or previous)
    try:
        assert outcomes(text, {"config_spec": config_spec}) == expected, text
    finally:
        sys.settrace(previous)


@pytest.mark.parametrize("seed", range(200))
def test_random_specs(seed):
    compare(seed)


@pytest.mark.parametrize("seed", range(200, 230))
def test_random_specs_under_a_debugger(seed):
    def trace(frame, event, argument):
        if frame.f_code.co_filename == "<string>":
            frame.f_trace_opcodes = True
            dict(frame.f_locals)
            return trace
        return None

    compare(seed, trace)


@pytest.mark.slow
@pytest.mark.parametrize("start", range(1000, int(os.environ.get("SPEC_SEEDS", 3000)), 100))
def test_many_random_specs(start):
    for seed in range(start, start + 100):
        compare(seed)


def code_objects(code):
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_objects(constant)


@pytest.mark.parametrize("name", ["contextlib", "dataclasses", "tempfile", "asyncio/tasks"])
def test_stack_model_agrees_with_cpython_on_library_code(name):
    path = Path(sysconfig.get_path("stdlib"), f"{name}.py")
    for code in code_objects(compile(path.read_bytes(), path, "exec")):
        flow = Flow(code)
        find_calls(flow)
        assert max(map(len, flow.stacks.values())) <= code.co_stacksize + 1
        for index, step in flow:
            assert step.name != "RETURN_VALUE" or len(flow.stacks[index]) == 1
