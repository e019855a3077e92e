import copy
import functools
import gc
import inspect
import json
import pickle
import subprocess
import sys
import traceback
import types
import warnings
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from spec_edsl import Keys, SpecWarning, config_spec


def test_blocks_and_parameters(define, op):
    pipeline = define("""
        @config_spec
        def pipeline(size, /, *rest, scale_by=2, **more):
            "Resize."
            with stage(name="resize"), group():
                scale(by=size * scale_by, rest=rest, **more)
            done()
    """)["pipeline"]
    scale = op("scale", by=6, rest=(4,), x=1)
    assert pipeline(3, 4, x=1) == [op("stage", op("group", scale), name="resize"), op("done")]
    assert (pipeline.__name__, pipeline.__doc__) == ("pipeline", "Resize.")
    assert str(inspect.signature(pipeline)) == "(size, /, *rest, scale_by=2, **more)"
    with pytest.raises(TypeError, match=r"pipeline\(\) missing 1 required"):
        pipeline()


def test_names_are_decided_at_each_call(define, op):
    names = define("""
        @config_spec
        def spec():
            later(a=1)
            filter(a=2)
    """)
    spec, calls = names["spec"], []
    assert spec() == [op("later", a=1), op("filter", a=2)]
    names["later"] = names["filter"] = lambda a: calls.append(a)
    assert (spec(), calls) == ([], [1, 2])
    names["later"] = define("@config_spec\ndef other(a): inner(a=a)")["other"]
    assert spec() == [op("inner", a=1)]
    del names["later"]
    assert spec() == [op("later", a=1)]


def test_builtins(define, op, tmp_path, capsys):
    path = tmp_path / "kept"
    path.write_text("text")
    spec = define("""
        @config_spec
        def spec(path, box):
            dict(a=1)
            open(file=path, mode="w")
            with open(file=path, mode="w"):
                zip(strict=True)
            with open(file=path) as f:
                read(text=f.read(), made=dict(a=1))
            print(end="printed")
            setattr(box, "set", True)
    """)["spec"]
    box = types.SimpleNamespace()
    assert spec(path, box) == [
        op("dict", a=1),
        op("open", file=path, mode="w"),
        op("open", op("zip", strict=True), file=path, mode="w"),
        op("read", text="text", made={"a": 1}),
    ]
    assert (capsys.readouterr().out, box.set) == ("printed", True)


def test_methods_closures_and_inner_specs(define, op):
    names = define("""
        class Base:
            @config_spec
            def steps(self):
                base(name=self.name)

        class Derived(Base):
            name = "d"

            @config_spec
            def steps(self):
                super().steps()
                self.static()
                Derived.of_class()

            @staticmethod
            @config_spec
            def static():
                one()

            @config_spec
            @classmethod
            def of_class(cls):
                two(name=cls.name)

        def make(n):
            @config_spec
            def outer():
                nonlocal n
                n += 1

                @config_spec
                def inner(k):
                    leaf(total=n + k)

                with block():
                    inner(10)
            return outer
    """)
    assert names["Derived"]().steps() == [op("base", name="d"), op("one"), op("two", name="d")]
    first, second = names["make"](0), names["make"](5)
    assert [first(), second(), first()] == [
        [op("block", op("leaf", total=n))] for n in (11, 16, 12)
    ]


@pytest.mark.filterwarnings("error")
def test_only_specs_called_as_statements_are_spliced(define, op):
    spec = define(
        """
        @config_spec
        def part(n=0):
            leaf(n=n)

        @functools.wraps(part)
        def wrapped(n):
            return part(n)

        class Callable:
            @config_spec
            def __call__(self):
                part(3)

        @config_spec
        def spec():
            saved = [part(9)]
            saved.pop()
            hold(value=part(8))
            wrapped(1)
            functools.partial(part, n=2)()
            Callable()()
            include(part(4))
        """,
        functools=functools,
    )["spec"]
    assert spec() == [op("hold", value=[op("leaf", n=8)]), *[op("leaf", n=n) for n in (1, 2, 3, 4)]]


def test_recursion(define, op):
    tree = define("""
        @config_spec
        def tree(n):
            with level(n=n):
                if n:
                    tree(n - 1)
    """)["tree"]
    expected = op("level", n=0)
    for n in range(1, 101):
        expected = op("level", expected, n=n)
    assert tree(100) == [expected]


def test_an_exception_keeps_what_was_gathered(define, op):
    spec = define("""
        @config_spec
        def failing():
            with inner():
                kept()
                lost(value=1 / 0)

        @config_spec
        def spec():
            try:
                with outer():
                    failing()
            except ZeroDivisionError:
                handled()
    """)["spec"]
    assert spec() == [op("outer", op("inner", op("kept"))), op("handled")]


def test_results_are_fresh_plain_and_hold_values_by_reference(define, op):
    spec = define("""
        @config_spec
        def spec(value):
            with a(k=1, items=[1], value=value):
                b(__class__=1, __dict__=2)
                b()
    """)["spec"]
    value = []
    expected = [op("a", op("b", __class__=1, __dict__=2), op("b"), k=1, items=[1], value=value)]
    for _ in range(20):
        [top] = result = spec(value)
        assert json.dumps(result) == json.dumps(expected)
        assert pickle.loads(pickle.dumps(result)) == copy.deepcopy(result) == expected
        assert top["operation_args"]["value"] is value
        assert (type(result), type(top), type(top["operation_args"])) == (list, dict, dict)
        top["operation_args"]["items"].append(2)
        for changed in [
            *[n["operation_args"] for n in top["nested_spec"]],
            top["operation_args"],
            top,
        ]:
            changed.update(dict.fromkeys("uvw"))
            del changed[next(iter(changed))]


def test_threads_and_globals(define, op):
    names = define("""
        @config_spec
        def spec(n):
            with a(n=n):
                for i in range(50):
                    b(i=i + n)
    """)
    before = dict(names)
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(names["spec"], range(200)))
    assert results == [[op("a", *[op("b", i=i + n) for i in range(50)], n=n)] for n in range(200)]
    assert names == before


def test_locals_and_assigned_globals_are_ordinary(define, op):
    spec = define("""
        @config_spec
        def spec(a, b=2):
            global hook
            hook = len
            hook("")
            with block():
                step(**locals())
    """)["spec"]
    assert spec(1) == [op("block", op("step", a=1, b=2))]


def test_tracebacks_and_debuggers_see_the_users_lines(define):
    spec = define("""
        @config_spec
        def spec(n):
            with a():
                b(x=1)
                c(x=1 / n)
    """)["spec"]
    with pytest.raises(ZeroDivisionError) as caught:
        spec(0)
    last = traceback.extract_tb(caught.tb)[-1]
    assert (last.filename, last.name, last.lineno, last.colno) == ("user.py", "spec", 5, 12)
    lines, previous = [], sys.gettrace()

    def trace(frame, event, argument):
        if frame.f_code.co_filename == "user.py" and event == "line":
            lines.append({frame.f_code: frame.f_lineno}[frame.f_code])
        return trace

    sys.settrace(trace)
    try:
        spec(1)
    finally:
        sys.settrace(previous)
    assert lines == [3, 4, 5, 3]


def test_other_keys_also_apply_to_what_is_spliced(define):
    spec = define("""
        @config_spec
        def part():
            with a():
                b()

        @config_spec(keys=Keys(name="op", args="with", nested="do"))
        def spec():
            part()
    """)["spec"]
    assert spec() == [{"op": "a", "with": {}, "do": [{"op": "b", "with": {}, "do": []}]}]
    with pytest.raises(ValueError, match="three different"):
        config_spec(keys=Keys("a", "a", "b"))


def test_a_near_match_to_a_helper_is_a_warning(define, op):
    spec = define("""
        def add_noise(level): ...

        @config_spec
        def spec():
            add_nosie(level=1)
    """)["spec"]
    with pytest.warns(SpecWarning, match="did you mean `add_noise`") as caught:
        assert spec() == [op("add_nosie", level=1)]
    assert (caught[0].filename, caught[0].lineno) == ("user.py", 5)


def test_a_helper_that_discards_a_spec_is_a_warning(define):
    spec = define("""
        @config_spec
        def part(): a()

        def helper(): part()

        @config_spec
        def spec(): helper()
    """)["spec"]
    with pytest.warns(SpecWarning, match="put `@config_spec` on `helper`"):
        spec()


def test_a_large_spec(define, op):
    body = "".join([f"    with s(i={i}):\n        t{i}(i=n + {i})\n" for i in range(600)])
    spec = define(f"@config_spec\ndef spec(n):\n{body}")["spec"]
    assert spec(1) == [op("s", op(f"t{i}", i=i + 1), i=i) for i in range(600)]


def test_decorating_loads_no_compiler():
    code = "import sys, spec_edsl\n@spec_edsl.config_spec\ndef f(): a()\nprint(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"bytecode", "lark", "libcst", "yaml", "compilerkit_core.nodes"} & set(loaded)


def test_other_globals_are_not_touched(define, op):
    class Lazy:
        def __call__(self): ...

        def __getattribute__(self, name):
            raise RuntimeError("not ready")

    spec = define("@config_spec\ndef spec(): paint(k=1)", settings=Lazy())["spec"]
    with warnings.catch_warnings(action="error"):
        assert spec() == [op("paint", k=1)]


def test_a_spliced_name_may_be_rebound(define, op):
    names = define("""
        @config_spec
        def part(): a()
        @config_spec(keys=("x", "y", "z"))
        def other(): b()
        @config_spec
        def spec():
            with c():
                for _ in "x": part()
    """)
    assert names["spec"]() == [op("c", op("a"))]
    for part, nested in (names["other"], [op("b")]), (lambda: [1], []):
        names["part"] = part
        assert names["spec"]() == [op("c", *nested)]


def test_a_module_with_splices_can_be_freed(define):
    names = define("@config_spec\ndef part(): a()\n@config_spec\ndef spec(): part()")
    assert names["spec"]()
    part = weakref.ref(names["part"])
    del names
    gc.collect()
    assert part() is None


def test_a_call_that_finds_its_code_out_of_date_keeps_its_arguments(define, op):
    names = define("""
        def make(outer):
            @config_spec
            def spec(a, /, b=2, *rest, c, d=4, **more):
                step(seen=(lambda: (a, b, rest, c, d, more, outer))())
            return spec
    """)
    spec, seen = names["make"](0), []
    expected = (1, 5, (6,), 3, 4, {"a": 7}, 0)
    assert spec(1, 5, 6, c=3, a=7) == [op("step", seen=expected)]
    names["step"] = lambda **arguments: seen.append(arguments)
    assert spec(1, 5, 6, c=3, a=7) == []
    assert seen == [{"seen": expected}]


def test_declared_operations_may_be_rebound(define, op):
    names = define("""
        import types
        ops = types.ModuleType("ops")
        def declare(name): return operation(name=name)(lambda: None)
        plain, ops.dotted = declare("a"), declare("b")
        def make(held):
            @config_spec
            def spec(): plain(); ops.dotted(); held()
            def rebind(new):
                nonlocal held
                held = new
            return spec, rebind
        spec, rebind = make(declare("c"))
    """)
    spec, declare = names["spec"], names["declare"]
    assert spec() == [op("a"), op("b"), op("c")]
    del names["plain"]
    assert spec() == [op("plain"), op("b"), op("c")]
    names["ops"].dotted = declare("d")
    assert spec() == [op("plain"), op("d"), op("c")]
    names["rebind"](declare("e"))
    assert spec() == [op("plain"), op("d"), op("e")]
