import enum
import random
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import (
    Annotated,
    Any,
    Generic,
    Literal,
    NamedTuple,
    NewType,
    NotRequired,
    TypedDict,
    TypeVar,
)

import pytest

from lua_embed import Interpreter, Library, LuaError, LuaFunction, LuaTable, LuaTypeError, types

T = TypeVar("T")


class Colour(enum.Enum):
    RED = "red"
    BLUE = 2


class Access(enum.Flag):
    READ = 1
    WRITE = 2


@dataclass
class Point:
    x: float
    y: float = 0.0


@dataclass(kw_only=True)
class Shape:
    name: str
    corners: list[Point]
    colour: Colour | None = None
    tags: dict[str, int] = field(default_factory=dict)


@dataclass
class Tree:
    value: int
    children: "list[Tree]" = field(default_factory=list)


@dataclass
class Box(Generic[T]):
    item: T


class Options(TypedDict):
    depth: int
    label: NotRequired[str]


class Size(TypedDict):
    w: int
    h: int


class Pair(NamedTuple):
    left: int
    right: str = "r"


class Add(TypedDict):
    op: Literal["add"]
    left: "Add | Num"
    right: "Add | Num"


class Num(TypedDict):
    op: Literal["num"]
    value: int


Json = int | str | list["Json"] | dict[str, "Json"]
RATIO = types.STR.map(Fraction, str, "Ratio")

EXAMPLES = [
    (bool, False, "false"),
    (int, -(2**63), "math.mininteger"),
    (float, 0.5, "0.5"),
    (str, "é\0✓", r"'é\0✓'"),
    (bytes, b"\xff", r"'\255'"),
    (int | None, None, "nil"),
    (list[int], [], "{}"),
    (list[int | None], [1, None, 3], "{1, nil, 3}"),
    (list[list[str]], [["a"], []], "{{'a'}, {}}"),
    (Sequence[float], [1.0], "{1}"),
    (set[int], {4}, "{4}"),
    (dict[int, bool], {7: True}, "{[7] = true}"),
    (Mapping[str, list[int]], {"a": [1]}, "{a = {1}}"),
    (list[tuple[int, str]], [(1, "a")], "{{1, 'a'}}"),
    (Colour, Colour.RED, "'red'"),
    (Colour, Colour.BLUE, "'BLUE'"),
    (Access, Access.READ | Access.WRITE, "3"),
    (Literal[1, True, "a"], True, "true"),
    (float | int, 2, "2"),
    (int | float, 2.0, "2.0"),
    (int | str | Point, Point(1, 2), "{x = 1, y = 2}"),
    (Point, Point(1), "{x = 1}"),
    (list[Point], [Point(1, 2), Point(3)], "{{x = 1, y = 2}, {x = 3}}"),
    (Shape, Shape(name="s", corners=[Point(1)]), "{name = 's', corners = {{x = 1}}}"),
    (Tree, Tree(1, [Tree(2)]), "{value = 1, children = {{value = 2}}}"),
    (Box[Point], Box(Point(1)), "{item = {x = 1}}"),
    (Options, {"depth": 1}, "{depth = 1}"),
    (Size, {"w": 1, "h": 2}, "{w = 1, h = 2}"),
    (list[Pair], [Pair(1)], "{{left = 1}}"),
    (Json, {"a": [1, {"b": "c"}]}, "{a = {1, {b = 'c'}}}"),
    (NewType("Id", int), 3, "3"),
    (Annotated[Fraction, RATIO], Fraction(1, 3), "'1/3'"),
    (Any, {"a": [1, 2.5, True], 3: b"\xfe"}, r"{a = {1, 2.5, true}, [3] = '\254'}"),
]


@pytest.mark.parametrize(("annotation", "value", "source"), EXAMPLES)
def test_values_cross_every_way(annotation, value, source):
    signature = types.Function([types.of(annotation)], types.of(annotation))
    library, seen = Library(), []
    library.add("echo", lambda given: seen.append(given) or given, signature)
    lua = Interpreter(library)
    results = [
        lua.dostring(f"return {source}".replace("math.mininteger", "1 << 63"), annotation),
        lua.dostring("return function(v) return echo(v) end", signature)(value),
        *seen,
    ]
    assert [(type(result), result) for result in results] == [(type(value), value)] * 3


def random_value(rng, depth):
    kind = rng.randrange(7 if depth else 5)
    if kind < 5:
        text = "".join(rng.choices("a\0é\n", k=rng.randrange(4)))
        return [rng.random() < 0.5, rng.randint(-(2**63), 2**63 - 1), rng.random(), text, 0][kind]
    items = [random_value(rng, depth - 1) for _ in range(rng.randint(1, 4))]
    return items if kind == 5 else {f"k{n}": item for n, item in enumerate(items)}


def test_random_values_come_back_equal(lua):
    rng, echo = random.Random(4), lua.dostring("return function(v) return v end")
    for _ in range(300):
        value = random_value(rng, 4)
        assert echo(value) == value


@pytest.mark.parametrize("length", [0, 1, 17, 300, 4096, 4097, 9000])
def test_long_lists(lua, length):
    for annotation, make in [(int, int), (str, str), (str, "{}\0".format), (Point, Point)]:
        values = [make(n) for n in range(length)]
        shape = Callable[[list[annotation]], list[annotation]]
        assert lua.dostring("return function(v) return v end", shape)(values) == values


def test_an_object_that_occurs_twice_is_copied_twice(lua):
    shared = [1, 2]
    lua.globals["v"] = {"a": shared, "b": shared}
    assert lua.dostring("return #v.a + #v.b") == 4
    assert lua.dostring("local t = {1} return {t, t}") == [[1], [1]]


def draw(shape: Shape, scale: int = 1) -> None: ...


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "#1 (shape) to 'draw': expected Shape, found nil"),
        ("{name = 1}", "#1 (shape) to 'draw' at name: expected string, found number 1"),
        (
            "{name = '', corners = {{x = 1}, {x = 1, y = 'a'}}}",
            "#1 (shape) to 'draw' at corners[2].y: expected number, found string \"a\"",
        ),
        ("{name = '', corners = {{x = 1}, 5}}", "at corners[2]: expected Point, found number 5"),
        (
            "{name = '', corners = {x = 1}}",
            'expected Point[], found a table with the key string "x"',
        ),
        ("{name = '', corners = {}, colour = 'green'}", 'expected Colour ("red"|"BLUE"), found'),
        ("{name = '', corners = {}, tags = {['a b'] = {}}}", 'at tags["a b"]: expected integer'),
        ("{name = '', corners = {}, tags = {1}}", "at tags: expected string as a key"),
        (r"{name = 'a\255', corners = {}}", "expected UTF-8 text, found a string whose byte 2"),
        (
            "{name = '', corners = {}}, 1.5",
            "#2 (scale) to 'draw': expected integer, found number 1.5",
        ),
    ],
)
@pytest.mark.parametrize("form", ["\ndraw(%s)", "\nreturn draw(%s)"])
def test_a_mismatch_says_where_and_what(host, form, arguments, message):
    with pytest.raises(LuaTypeError) as caught:
        host(draw=draw).dostring(form % arguments, name="plugin.lua")
    assert message in caught.value.message
    assert (caught.value.file, caught.value.line) == ("plugin.lua", 2)


def test_a_string_that_is_not_utf8_is_a_mismatch(host):
    def pair(first: bytes, second: str | None) -> str:
        return first.decode()

    lua = host(pair=pair)
    assert lua.dostring("return pair('é', 'é')") == "é"
    with pytest.raises(LuaTypeError, match=r"#2 \(second\) to 'pair': expected UTF-8 text"):
        lua.dostring(r"pair('\255', '\255')")
    with pytest.raises(LuaError, match="'pair' failed: UnicodeDecodeError"):
        lua.dostring(r"pair('\255')")


def test_a_long_list_with_a_stray_key_or_number_is_refused(lua):
    fill = "local t = {} for i = 1, 1000 do t[i] = 'x' end %s return t"
    with pytest.raises(LuaTypeError, match='the key string "n"'):
        lua.dostring(fill % "t.n = 1", list[str])
    with pytest.raises(LuaTypeError, match=r"at \[500\]: expected string, found number 1"):
        lua.dostring(fill % "t[500] = 1", list[str])


def test_a_union_of_records_blames_the_one_that_was_meant(lua):
    source = "return {op = 'add', left = {op = 'num', value = 1}, right = {op = '%s', value = {}}}"
    with pytest.raises(LuaTypeError, match=r"at right\.value: expected integer"):
        lua.dostring(source % "num", Add | Num)
    with pytest.raises(LuaTypeError, match=r'at right\.op: expected "add"\|"num"'):
        lua.dostring(source % "mul", Add | Num)


@pytest.mark.parametrize("arguments", ["", "a", "a, b", "a, b, c"])
@pytest.mark.parametrize(
    ("annotation", "value", "message"),
    [
        (int, "a", "expected integer, found Python str 'a'"),
        (int, 2**64, "expected an integer of 64 bits"),
        (list[int], [1, 2**64], r"at \[2\]: expected an integer of 64 bits"),
        (Point, Point(1, None), None),
        (Size, {"w": 1, "h": 2**70}, "at h: expected an integer of 64 bits"),
        (Point, (1, 2), "expected Point, found Python tuple"),
        (str, "\ud800", "lone surrogate"),
        (Any, object(), "declare its class as userdata"),
    ],
)
def test_python_values_are_checked_too(annotation, value, message, arguments):
    kind, library = types.of(annotation), Library()
    parameters = [types.ANY] * len(arguments.split())
    library.add("get", lambda *_: value, types.Function(parameters, kind))
    lua = Interpreter(library)
    take = lua.dostring("return function(v) return v.x end", types.Function([kind], types.INT))
    if message is None:
        assert take(value) == lua.dostring("return get().x") == 1
        return
    with pytest.raises(LuaTypeError, match=f"bad result from 'get'.*{message}"):
        lua.dostring("get()")
    with pytest.raises(LuaTypeError, match=f"bad argument #1 .*{message}"):
        take(value)


def test_varargs_defaults_and_several_results(host):
    def stats(first: int, scale: int = 10, *rest: int) -> tuple[int, int, str | None]:
        return first * scale, len(rest), None

    def repeat(count: int, *, word: str = "x") -> tuple[str, ...]:
        return (word,) * count

    lua = host(stats=stats, again=repeat)
    assert lua.dostring("return stats(2)", tuple[int, int, None]) == (20, 0, None)
    assert lua.dostring("return stats(2, nil, 5, 6)", tuple[int, int]) == (20, 2)
    assert lua.dostring("return again(2, 'y', 'surplus')", tuple[str, ...]) == ("y", "y")
    assert lua.dostring("return select('#', again(0))") == 0
    assert lua.dostring("return nil, 1, nil", tuple[Any, ...]) == (None, 1, None)
    with pytest.raises(LuaTypeError, match=r"'stats' at \[2\]: expected integer, found nil"):
        lua.dostring("stats(1, 1, 1, nil)")


def test_functions_cross_both_ways(host):
    def twice(f: Callable[[int], int]) -> Callable[[int], int]:
        return lambda n: f(f(n))

    def same(f: Callable[[int], int]) -> Callable[[int], int]:
        return f

    lua = host(twice=twice, same=same)
    assert lua.dostring("return twice(function(n) return n * 3 end)(2)") == 18
    assert lua.dostring("return same(print) == print")
    lua.dostring("function name(p) return p.x end")
    with pytest.raises(LuaTypeError, match="bad result from 'name': expected string, found number"):
        lua.globals.get("name", Callable[[Point], str])(Point(1))


def test_iterators(host):
    def numbered(words: list[str]) -> Iterator[tuple[int, str]]:
        return enumerate(words)

    lua = host(numbered=numbered)
    code = "local s = '' for i, w in numbered({'a', 'b'}) do s = s .. i .. w end return s"
    assert lua.dostring(code) == "0a1b"
    assert list(lua.dostring("return ('a b'):gmatch('%a')", Iterator[str])) == ["a", "b"]


def test_references_share_their_table(lua):
    table = lua.dostring("t = {1, 2, inner = {}} return t", LuaTable)
    table["inner"]["x"] = 5
    assert lua.dostring("return t.inner.x") == 5
    assert (len(table), table.get(1, float), "inner" in table) == (2, 1.0, True)
    assert table == lua.globals["t"]
    assert isinstance(lua.globals["print"], LuaFunction)


def test_combinators_and_registered_types(host):
    class Money:
        def __init__(self, cents):
            self.cents = cents

    types.register(Money, types.INT.map(Money, lambda money: money.cents, "Money"))

    def double(money: Money) -> Money:
        return Money(money.cents * 2)

    lua = host(double=double)
    assert lua.dostring("return double(4)") == 8
    nested = types.Recursive("Nested", lambda: types.Union(types.INT, types.List(nested)))
    assert lua.dostring("return {1, {2, {3}}}", nested) == [1, [2, [3]]]
    record = types.Record(dict, {"a b": types.Default(types.INT, 7), "c": types.Enum({"y": True})})
    assert lua.dostring("return {c = 'y'}", record) == {"a b": 7, "c": True}
    with pytest.raises(LuaTypeError, match='expected Ratio, found string "x"'):
        lua.dostring("return 'x'", RATIO)


def test_an_annotation_without_a_type_is_refused_at_once(host):
    def bad(value: complex) -> None: ...

    with pytest.raises(TypeError, match="Lua has no type for"):
        host(bad=bad)


@dataclass
class Disc:
    radius: int = 1


@dataclass
class Washer(Disc):
    hole: int = 0


def test_a_union_prefers_the_alternative_that_drops_nothing(host):
    def make() -> Disc | Washer:
        return Washer(3, 2)

    lua = host(make=make)
    assert lua.dostring("return make()", Disc | Washer) == Washer(3, 2)
    assert lua.dostring("return {radius = 3, other = 1}", Disc | Washer) == Disc(3)
    assert lua.dostring("return {4, 5}", Disc | list[int]) == [4, 5]


def test_a_wrong_result_is_placed_at_its_function(lua):
    lua.dostring("\nfunction count()\n  return 'many'\nend", name="plugin.lua")
    with pytest.raises(LuaTypeError) as caught:
        lua.globals.get("count", Callable[[], int])()
    assert (caught.value.file, caught.value.line) == ("plugin.lua", 2)


@dataclass
class Square:
    side: int
    area: int = field(init=False)
    uses: int = field(init=False, default=0)
    lock: threading.Event = field(init=False, default_factory=threading.Event)
    _secret: str = field(init=False, default="hidden")

    def __post_init__(self):
        self.area = self.side**2


def test_fields_outside_the_constructor_cross_unless_private_or_computed(lua):
    square = Square(2)
    square.uses = 5
    code = "return function(s) seen = {s.area, s.uses, s._secret} s.side = 3 return s end"
    grown = lua.dostring(code, Callable[[Square], Square])(square)
    assert lua.dostring("return seen") == [4, 5]
    assert (grown.side, grown.area, grown.uses) == (3, 9, 5)
    assert lua.dostring("return {side = 1}", Square).uses == 0


@pytest.mark.parametrize("odd", [1.5, "x", None, object(), [1]])
def test_one_odd_item_in_a_long_list_is_found(lua, odd):
    count = lua.dostring("return function(t) return #t end", Callable[[list[int]], int])
    assert count([1, 2**40, *range(100)]) == 102
    with pytest.raises(LuaTypeError, match=r"at \[101\]"):
        count([*range(100), odd, 7])
