import io
import random
from dataclasses import field

import pytest

from compilerkit_core.depth import deep_recursion
from compilerkit_core.dump import dump
from compilerkit_core.graphs import strong_components
from compilerkit_core.nodes import Node, children, equal, node, replace, walk
from compilerkit_core.passes import BrokenPassError, Pass, PassRunner
from compilerkit_core.source import Source
from compilerkit_core.visit import Transformer, Visitor


@node
class Number(Node):
    value: object


@node
class Add(Node):
    left: Node
    right: Node


@node
class Call(Node):
    name: str
    args: tuple
    hint: object = field(default=None, compare=False)


class Fold(Transformer):
    def leave_Add(self, add):
        if isinstance(add.left, Number) and isinstance(add.right, Number):
            return Number(add.left.value + add.right.value, span=add.span)
        return add


def chain(length):
    tree = Number(1)
    for _ in range(length):
        tree = Add(tree, Number(1))
    return tree


def test_children_come_in_order_from_nested_sequences():
    one, two, three = Number(1), Number(2), Number(3)
    assert children(Call("f", (one, [("key", two)], three), hint=Number(4))) == [one, two, three]


def test_equality_ignores_spans_and_annotations():
    span = Source("a", "1").span(0, 1)
    assert Call("f", (Number(1, span=span),), hint=1) == Call("f", (Number(1),))


@pytest.mark.parametrize(
    "left, right", [(1, 1.0), (1, True), (0.0, -0.0), ((1,), (1, 2)), ("a", b"a")]
)
def test_equality_tells_apart_what_compiles_differently(left, right):
    assert Number(left) != Number(right)


def test_nan_equals_itself():
    assert equal(Number(float("nan")), Number(float("nan")))


def test_replace_keeps_span_and_annotations():
    span = Source("a", "f").span(0, 1)
    new = replace(Call("f", (), hint=7, span=span), name="g")
    assert (new.name, new.hint, new.span) == ("g", 7, span)


def test_repr_and_dump():
    tree = Call("f", (Add(Number(1), Number("x")),))
    assert (
        repr(tree) == "Call(name='f', args=(Add(left=Number(value=1), right=Number(value='x')),))"
    )
    assert dump(tree).splitlines() == [
        "Call name='f'",
        "└─ args: [1]",
        "   └─ Add",
        "      ├─ left: Number value=1",
        "      └─ right: Number value='x'",
    ]


def test_visitor_order_skipping_and_base_classes():
    events = []

    class Trace(Visitor):
        def enter_Call(self, call):
            events.append(f"({call.name}")
            return call.name != "skipped"

        def leave_Node(self, left):
            events.append(getattr(left, "value", ")"))

    Trace().visit(Call("f", (Number(1), Call("skipped", (Number(2),)), Number(3))))
    assert events == ["(f", 1, "(skipped", ")", 3, ")"]


def test_transformer_shares_what_it_leaves_alone():
    untouched = Call("g", (Number(5),))
    result = Fold().transform(Call("f", (chain(2), untouched)))
    assert result == Call("f", (Number(3), untouched))
    assert result.args[1] is untouched


def test_very_deep_trees():
    depth = 50_000
    tree = chain(depth)
    assert sum(1 for _ in walk(tree)) == 2 * depth + 1
    assert tree == chain(depth)
    assert Fold().transform(tree) == Number(depth + 1)
    assert repr(tree).count("Add(") == depth
    assert len(dump(tree)) < 300 * depth


def test_recursive_pass_with_room():
    def double(tree):
        if isinstance(tree, Number):
            return Number(2 * tree.value)
        return Add(double(tree.left), double(tree.right))

    with deep_recursion():
        assert Fold().transform(double(chain(20_000))) == Number(40_002)


def test_runner_logs_times_and_stops():
    log = io.StringIO()
    runner = PassRunner(log=log)
    passes = [Pass("fold", Fold().transform), Pass("never", lambda tree: 1 / 0)]
    assert runner.run(passes, chain(1), until="fold") == Number(2)
    assert [name for name, _ in runner.timings] == ["fold"]
    assert log.getvalue().endswith("ms)\nNumber value=2\n")


def test_runner_blames_the_pass_that_broke_the_tree():
    def refuse(tree):
        raise ValueError("unbound variable")

    with pytest.raises(BrokenPassError, match="after `fold`: unbound variable"):
        PassRunner(check=True).run([Pass("fold", Fold().transform, check=refuse)], chain(1))


@pytest.mark.parametrize("seed", range(30))
def test_strong_components_agree_with_reachability(seed):
    rng = random.Random(seed)
    edges = {v: rng.sample(range(12), rng.randrange(3)) for v in range(12)}
    reach = {v: {v} for v in edges}
    for _ in edges:
        for v in edges:
            reach[v].update(*[reach[w] for w in edges[v]])
    components = strong_components(edges, edges.get)
    place = {v: n for n, members in enumerate(components) for v in members}
    assert sorted(v for members in components for v in members) == list(edges)
    for v in edges:
        for w in reach[v]:
            assert place[w] == place[v] if v in reach[w] else place[w] < place[v]
