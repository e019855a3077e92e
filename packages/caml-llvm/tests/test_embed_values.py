"""Values of every type, crossing between Python and a loaded module."""

import array
import copy
import dataclasses
import inspect
import itertools
import math
import pickle
import random
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import caml_llvm
from caml_llvm import OCamlError, Some


@pytest.fixture(scope="module", params=["0", "1"], ids=["plain", "stress"])
def shop(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CAML_LLVM_GC_STRESS", request.param)
        return caml_llvm.load(Path(__file__).parent / "embedded" / "shop.ml")


def test_scalars(shop):
    for number in 0, -1, 2**62 - 1, -(2**62):
        assert shop.int(number) == number
    for number in 0.0, -0.0, 1.5, 1e300, 5e-324, math.inf, math.nan:
        assert repr(shop.float(number)) == repr(number)
    assert repr(shop.float(2)) == "2.0"
    assert shop.bool(False) is True
    assert (shop.char("a"), shop.char("é")) == ("A", "é")
    assert shop.unit() is None
    assert shop.unit(None) is None
    assert shop.string("é\0") == ("é\0!", 3)
    assert shop.string("\udcff") == ("\udcff!", 1)
    assert shop.bytes(b"\xff\0") == b"\xff\0\xff\0"
    assert shop.bytes(bytearray()) == b""
    assert (shop.int32(-(2**31) + 1), shop.int64(2**63 - 1)) == (2**31 - 1, -(2**63))
    assert shop.nativeint(0) == -1
    assert shop.add(np.int32(1), True) == 2
    assert shop.bool(np.bool_(True)) is False


def test_constants_and_names(shop):
    assert (shop.vat, shop.greeting, shop.Cart.Limits.most) == (0.2, "héllo", 9)
    before = shop.visits.contents
    shop.visit()
    assert shop.visits.contents == before + 1
    assert getattr(shop, "+|")(1, 2) == 2
    assert shop.awkward_sum(shop.awkward(from_=1, x_=2, list=[3], field__hidden=4)) == 10
    assert {"total", "item", "Circle", "Cart", "Sold_out", "vat"} <= set(dir(shop))
    with pytest.raises(AttributeError, match="did you mean `total`"):
        shop.totl([])
    assert str(inspect.signature(shop.discount)) == "(price, /, *, rate, minimum=None)"
    assert shop.total.__doc__ == "val total : float list -> float"


def test_top_level_records_take_assignments(shop):
    shop.visits.contents = 40
    shop.visit()
    assert shop.visits == shop.ref(41) == shop.visits
    with pytest.raises(TypeError, match="'contents': expected int, got str"):
        shop.visits.contents = "a"
    shop.origin.x = 2
    shop.move(shop.origin)
    dataclasses.replace(shop.origin, y=1.0).x = copy.copy(shop.origin).x = 9
    assert (shop.origin_x(), repr(shop.origin)) == (3.0, "point(x=3.0, y=0.0)")


def test_containers_round_trip(shop):
    rng = random.Random(1)

    def some(make):
        return [make() for _ in range(rng.choice([0, 1, 3, 9]))]

    def text():
        return "".join(some(lambda: rng.choice("aé\0😀"))) * rng.choice([1, 300])

    for _ in range(30):
        value = some(lambda: some(lambda: (rng.getrandbits(62), some(text))))
        assert shop.lambda_(value) == value
    assert shop.total([1.5, 2.25]) == 3.75
    assert shop.sum((1, 2)) == shop.sum(range(3)) == shop.sum(np.arange(3)) == 3
    assert shop.range(20_000) == list(range(20_000))


def test_nested_options_stay_distinct(shop):
    values = [shop.of_depth(n) for n in range(4)]
    assert values == [None, Some(None), Some(Some(None)), 3]
    assert [shop.depth(value) for value in values] == [0, 1, 2, 3]
    assert shop.depth(Some(Some(Some(5)))) == 3
    assert shop.some_unit() == shop.find("a", [("a", None)]) == Some(None)
    assert (shop.find("tea", [("tea", 4)]), shop.find("pie", [("tea", 4)])) == (4, None)


def test_records_are_dataclasses(shop):
    tea, pie = shop.item("tea", 2.0, []), shop.Item(name="pie", price=1.0, tags=["hot"])
    assert shop.cheapest([tea, pie]) == pie
    assert dataclasses.asdict(shop.cheapest([pie])) == {
        "name": "pie",
        "price": 1.0,
        "tags": ["hot"],
    }
    assert shop.price(dataclasses.replace(tea, price=5)) == 5.0

    class Special(shop.item):
        pass

    assert shop.price(Special("x", 3.0, [])) == 3.0


def test_variants_work_in_match(shop):
    def name(shape):
        match shape:
            case shop.Dot():
                return "dot"
            case shop.Void:
                return "void"
            case shop.Circle(radius):
                return radius
            case shop.Rect(w=w, h=h):
                return w, h
            case shop.Line(shop.point(_, y), _):
                return y

    shapes = shop.shapes()
    assert [name(shape) for shape in shapes] == ["dot", 1.0, (2.0, 3.0), 1e300, "void"]
    assert shop.same_shapes(shapes) == shapes
    assert all(isinstance(shape, shop.shape) for shape in shapes)
    assert [shop.area(s) for s in (shop.Dot, shop.Dot(), shop.shape.Rect(2, 3))] == [0, 0, 6]
    assert (shop.parse("1"), shop.parse("x")) == (shop.Ok(1), shop.Error("x"))
    assert shop.deeper(shop.Flat(1)) == shop.Deeper(shop.Flat((1, 1)))
    assert shop.lengthen([shop.Metres(1.0), shop.Metres(2)]) == [shop.Metres(2), shop.Metres(3)]
    assert shop.swap(shop.Left("a")) == shop.Right("a")
    assert shop.brightness(shop.Mix((shop.Red, shop.Grey(4)))) == 5
    assert [shop.sign(n) for n in (-1, 0, 2)] == [shop.Minus(), shop.Zero(), shop.Plus(2)]


def test_sharing_and_cycles(shop):
    ring = shop.Ring(1, None)
    ring.next = ring
    assert shop.is_loop(ring)
    ring = shop.ring()
    assert ring.next.next is ring
    items = [1]
    assert (shop.same(items, items), shop.same(items, [1])) == (True, False)
    knot = shop.Node(shop.Leaf, 1, shop.Leaf)
    object.__setattr__(knot, "_0", knot)
    for call in shop.endless, shop.knot, lambda: shop.height(knot):
        with pytest.raises(ValueError, match="contains itself"):
            call()


def test_labels_and_closures(shop):
    assert shop.discount(10, rate=0.5) == shop.discount(10, minimum=None, rate=0.5) == 5.0
    assert shop.discount(10, **{"minimum": 7, "rate": 0.5}) == 7.0
    assert (shop.greet(), shop.greet(from_="!"), shop.greet(word="Hi")) == ("Hello", "Hello!", "Hi")
    assert shop.adder(1)(2) == shop.adder(1, 2) == shop.sum_all([1, 2]) == 3
    tick = shop.counter()
    assert [tick(), tick(), copy.deepcopy(tick)()] == [1, 2, 3]
    assert shop.scaler(2)(5, by=3, plus=1) == 31
    assert shop.twice(shop.adder(4), 0) == 8
    assert shop.map(shop.adder(1), [1, 2]) == [2, 3]


def test_sequences_are_iterables(shop):
    assert shop.first(3, shop.naturals()) == shop.first(3, itertools.count()) == [0, 1, 2]
    assert list(itertools.islice(shop.evens, 3)) == [0, 2, 4]
    assert list(shop.pairs(iter([1, 2, 3]))) == [(1, 2), (2, 3)]
    assert list(shop.flat_map(range, [1, 2])) == [0, 0, 1]


def test_callables(shop):
    assert shop.twice(lambda n: n * 3, 1) == 9
    assert shop.fold(lambda text, n: f"{text}{n}", "", [1, 2]) == "12"
    assert shop.each(str) is None
    assert shop.run(lambda: "ran") == "ran"
    assert shop.labelled(lambda n, *, by: n // by) == 5
    assert shop.map(lambda row: shop.map(shop.int, row), [[1], [2, 3]]) == [[1], [2, 3]]
    assert shop.map(lambda n: [n] * 3, range(2000)) == [[n] * 3 for n in range(2000)]


def test_polymorphic_functions_take_any_object(shop):
    things = [1.5, 1, True, None, 2**70, "a", "\ud800", b"a", (1,), [1], {}, object(), Some(1)]
    for result in shop.to_array(things), [shop.identity(thing) for thing in things]:
        assert [(type(r), r) for r in result] == [(type(t), t) for t in things]
    assert shop.identity(things) is things
    assert shop.sort([3, 1.5, Fraction(5, 2), -(2**70)]) == [-(2**70), 1.5, Fraction(5, 2), 3]
    assert shop.sort([("b", 1), ("a", 2), ("a", 1)]) == [("a", 1), ("a", 2), ("b", 1)]
    shapes = [shop.Dot(), shop.Void(), shop.Circle(1), shop.Circle(2), shop.Rect(0, 0)]
    assert shop.sort(shapes[::-1]) == shapes
    assert shop.largest("a", "é") == "é"
    assert shop.unique([1, 1.0, (2,), (2,), [3], [3], None, None, "a"]) == [1, (2,), [3], None, "a"]
    assert shop.find({"k": 1}, [(None, 0), ({"k": 1}, 2)]) == 2
    tree = shop.Leaf
    for word in "c", "a", "b", "a":
        tree = shop.insert(word, tree)
    assert shop.elements(tree) == ["a", "b", "c"]
    with pytest.raises(ValueError, match="ambiguous"):
        shop.sort([np.zeros(2), np.ones(2)])


def test_handles(shop):
    cart = shop.Cart.add(shop.item("tea", 2.0, []), shop.Cart.empty)
    assert isinstance(cart, caml_llvm.Handle)
    assert repr(cart) == "<OCaml value of type Shop.Cart.t>"
    assert shop.Cart.total(cart) == 2.0
    assert shop.deposit(shop.account(), 3) == 3
    assert shop.eval(shop.pair(shop.literal(1), shop.literal(2))) == (1, 2)
    with pytest.raises(TypeError, match="cannot pickle"):
        pickle.dumps(cart)
    with pytest.raises(TypeError, match="only OCaml"):
        shop.Cart.t()


def test_a_handle_decides_what_type_variables_stand_for(shop):
    pile, anything, ints = shop.Pile, shop.Pile.create(), shop.Pile.ints()
    pile.push(thing := object(), anything)
    assert pile.pop(anything) is thing
    pile.push(4, ints)
    assert pile.sum(ints) == 7
    assert pile.pop(pile.points()) == shop.point(1.0, 2.0)
    with pytest.raises(TypeError, match="argument 1 'x': expected int, got str"):
        pile.push("a", ints)
    with pytest.raises(TypeError, match=r"expected int Stack.t, got Shop.point Stack.t"):
        pile.sum(pile.points())
    assert shop.count(shop.Names.empty) == 0
    names = shop.Names.add("b", 2, shop.Names.singleton("a", 1))
    assert shop.Names.bindings(names) == [("a", 1), ("b", 2)]
    assert shop.count(names) == 3
    mixed = shop.Names.add("c", "text", names)
    assert shop.Names.find("c", mixed) == "text"
    with pytest.raises(TypeError, match="expected int"):
        shop.count(mixed)
    assert shop.float_lists(shop.no_lists) == []
    with pytest.raises(TypeError, match="expected float list"):
        shop.float_lists(shop.Names.add("a", ["text"], shop.no_lists))


@pytest.mark.parametrize(
    "make",
    [
        list,
        np.array,
        lambda xs: array.array("d", xs),
        lambda xs: array.array("f", xs),
        lambda xs: np.array(xs, np.float32),
        lambda xs: np.array(xs, ">f8"),
        lambda xs: np.repeat(xs, 2)[::2],
        lambda xs: memoryview(array.array("d", xs)),
    ],
)
def test_float_arrays_take_buffers_and_change_them(shop, make):
    numbers = make([1.0, 2.0, 3.0])
    assert shop.dot(numbers, numbers) == 14.0
    shop.scale(2, numbers)
    assert list(numbers) == [2.0, 4.0, 6.0]
    assert shop.dot(make([]), []) == 0.0


@pytest.mark.parametrize("step", [1, 2])
def test_views_that_overlap_both_keep_their_changes(shop, step):
    for mark, whole, sign in (
        (shop.mark_floats, np.zeros(6), -1),
        (shop.mark_bytes, np.zeros(6, "B"), 1),
    ):
        mark(whole[:], whole[::step])
        assert (whole[0], whole[step]) == (sign, 2 * sign)
        whole[:] = 0
        mark(whole[::step], whole[:])
        assert (whole[0], whole[1]) == (sign, 2 * sign)


def test_changes_to_arguments_are_seen(shop):
    assert shop.squares(3) == [0.0, 1.0, 4.0]
    assert shop.dot(np.arange(3), (1, 1, 1)) == 3.0
    for ints in [0] * 500, np.zeros(500, int):
        shop.fill_ints(ints)
        assert list(ints) == [7] * 500
    shop.sort_in_place(words := ["b", "a"])
    assert words == ["a", "b"]
    first = [1.0, 2.0]
    for matrix in [first, [3.0, 4.0]], np.array([first, [3.0, 4.0]]):
        shop.swap_rows(matrix)
        assert [list(row) for row in matrix] == [[3.0, 4.0], [-1.0, 2.0]]
    assert first == [-1.0, 2.0]
    shop.shout(text := bytearray(b"ab"))
    assert text == b"AB"
    shop.move(point := shop.point(1.0, 2.0))
    assert point == shop.point(2.0, 2.0)
    stock = shop.stock(tea := shop.item("tea", 2.0, []), 0, 0.0)
    with pytest.raises(shop.Sold_out):
        shop.sell(stock)
    assert (stock.left, stock.sold, stock.item is tea) == (-1, 2.0, True)
    with pytest.raises(TypeError, match="wrote floats to an array of int"):
        shop.scale(0.5, np.arange(3))


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (
            "total([1, 'a'])",
            TypeError,
            "total() argument 1 'prices', at prices[1]: expected float, got str",
        ),
        ("add(1, 2.0)", TypeError, "shop.add() argument 2 'b': expected int, got float"),
        ("add(2**62, 0)", OverflowError, "argument 1 'a': 4611686018427387904 does not fit"),
        ("int32(2**31)", OverflowError, "does not fit the 32 bits"),
        ("float(10**400)", OverflowError, "too large for a float"),
        ("char('ab')", TypeError, "expected a str of one character, got 'ab'"),
        ("char('€')", OverflowError, "8 bits"),
        ("bool(1)", TypeError, "expected bool, got int"),
        ("string(b'a')", TypeError, "expected str, got bytes"),
        ("string('\\ud800')", TypeError, "lone surrogate"),
        ("total('12')", TypeError, "expected a list (float list), got str"),
        ("lambda_([[], [(1, ['a', 2])]])", TypeError, "at x[1][0][1][1]: expected str, got int"),
        ("find(1, [(1, 2, 3)])", TypeError, "table[0]: expected a tuple of 2"),
        ("cheapest([item('a', 1, [None])])", TypeError, "items[0].tags[0]: expected str, got None"),
        (
            "area(Leaf())",
            TypeError,
            "expected Shop.shape (Dot, Circle, Rect, Line, Void), got Leaf",
        ),
        ("area(Circle)", TypeError, "got the class Circle"),
        ("dot(np.zeros((2, 2)), [])", TypeError, "at a[0]: expected float, got ndarray"),
        ("Cart.total([])", TypeError, "shop.Cart.total() argument 1 'cart': expected Shop.Cart.t"),
        ("twice(1, 1)", TypeError, "expected a callable (int -> int), got int"),
        (
            "twice(str, 1)",
            TypeError,
            "result of a callback of type int -> int: expected int, got str",
        ),
        ("add(1)", TypeError, "shop.add() missing argument 2 'b'"),
        ("add(1, 2, 3)", TypeError, "takes 2 positional arguments but 3 were given"),
        ("discount(1)", TypeError, "missing keyword argument 'rate'"),
        ("discount(1, rat=1)", TypeError, "keyword argument 'rat'; did you mean `rate`?"),
        ("discount(1, rate='a')", TypeError, "argument 'rate': expected float, got str"),
    ],
)
def test_wrong_arguments(shop, call, kind, message):
    with pytest.raises(kind, match=re.escape(message)):
        eval(
            "shop." + call,
            {"shop": shop, "np": np},
            {n: getattr(shop, n) for n in ("item", "Leaf", "Circle")},
        )


def test_ocaml_exceptions(shop):
    def raised(function, *args):
        with pytest.raises(OCamlError) as caught:
            function(*args)
        return caught.value

    tea = shop.item("tea", 2.0, [])
    error = raised(shop.sell, shop.stock(tea, 0, 0.0))
    assert (type(error), error.name, error.payload) == (shop.Sold_out, "Sold_out", ("tea", -1))
    assert str(error) == "Shop.Sold_out('tea', -1)"
    assert pickle.loads(pickle.dumps(error)).payload == ("tea", -1)
    assert (raised(shop.close).name, raised(shop.close).payload) == ("Closed", None)
    assert raised(shop.refuse, tea).item == tea
    assert (type(raised(shop.fail, "é")), raised(shop.fail, "é").payload) == (shop.Failure, "é")
    assert raised(shop.divide, 1, 0).name == "Division_by_zero"
    assert raised(shop.local).payload == ("a", 1, 2.5)
    assert raised(shop.Pile.pop, shop.Pile.create()).qualified_name == "Stdlib.Stack.Empty"
    assert shop.describe(error) == 'Shop.Sold_out("tea", -1)'
    assert shop.caught(shop.close).name == "Closed"


def test_exceptions_in_callbacks(shop):
    def raising(error):
        def callback(*_):
            raise error

        return callback

    log = []
    for error in ValueError("mine"), shop.Closed(), KeyboardInterrupt(), SystemExit(1):
        with pytest.raises(type(error)) as caught:
            shop.finally_(raising(error), lambda: log.append(1))
        assert caught.value is error
        assert caught.traceback[-1].name == "callback"
    assert log == [1] * 4
    assert shop.or_default(raising(shop.Not_found())) == -1
    assert shop.or_default(raising(shop.Sold_out("tea", 5))) == 5
    assert shop.or_default(lambda: shop.Names.find("a", shop.Names.empty)) == -1
    error = KeyError()
    assert shop.caught(raising(error)) is error
    with pytest.raises(KeyboardInterrupt):
        shop.caught(raising(KeyboardInterrupt()))


def test_polymorphic_variants_give_way_and_none_sorts_first():
    module = caml_llvm.loads("""
        let lift = function `Ok n -> Ok (n + 1) | `Not_found -> raise Not_found
        let sorted items = List.sort_uniq compare items
    """)
    assert module.lift(module.Ok_(1)) == module.Ok(2)
    with pytest.raises(module.Not_found):
        module.lift(module.Not_found_)
    assert module.sorted([2, None, 1, None]) == [None, 1, 2]
