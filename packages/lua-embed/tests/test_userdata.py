import gc
import weakref
from dataclasses import dataclass
from pathlib import PurePosixPath

import pytest

from lua_embed import LuaError, export, userdata


@userdata(fields=["x"], writable=["y"])
@dataclass
class Vector:
    x: float
    y: float
    secret: str = "hidden"

    @export
    def scaled(self, by: float = 2) -> "Vector":
        return Vector(self.x * by, self.y * by)

    @export
    def __add__(self, other: "Vector") -> "Vector":
        return Vector(self.x + other.x, self.y + other.y)

    @export
    def __rmul__(self, by: float) -> "Vector":
        return self.scaled(by)

    @export
    def __lt__(self, other: "Vector") -> bool:
        return self.x < other.x

    @export
    def __len__(self) -> int:
        return 2

    @property
    @export
    def total(self) -> float:
        return self.x + self.y

    def undeclared(self):
        return self.secret


@userdata(name="Arrow")
class Arrow(Vector):
    def scaled(self, by=2):
        return self

    @export
    def tip(self) -> str:
        return "tip"

    def __str__(self):
        return "an arrow"


userdata(name="Path", methods=["is_absolute"])(PurePosixPath)


@pytest.fixture
def lua(host):
    def lengths(vectors: list[Vector | None]) -> list[Vector | None]:
        return vectors

    return host(Vector=Vector, arrow=Arrow(1, 1), path=PurePosixPath("/a"), same=lengths)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("v:scaled().y", 4),
        ("(v + v).x, 0", 2),
        ("(3 * v).total", 9),
        ("v < v + v", True),
        ("#v", 2),
        ("v == Vector(1, 2)", True),
        ("v == Vector(1, 3) or v == path or v == {}", False),
        ("type(v) .. tostring(v) .. tostring(arrow)", "userdataVectoran arrow"),
        ("v.secret == nil and v.undeclared == nil and v.__class__ == nil", True),
        ("getmetatable(v)", "Vector"),
        ("next(v)", None),
        ("rawequal(arrow:scaled(), arrow) and arrow:tip()", "tip"),
        ("(v + arrow).x", 2),
        ("path:is_absolute()", True),
        ("({[v] = 1})[same({v, nil, arrow})[1]]", 1),
        ("v", Vector(1, 2)),
        ("{k = {v}}", {"k": [Vector(1, 2)]}),
    ],
)
def test_only_what_was_declared(lua, expression, value):
    assert lua.dostring(f"local v = Vector(1, 2) return {expression}") == value


def test_writable_fields_change_the_python_object(lua):
    lua.globals["v"] = vector = Vector(1, 2)
    lua.dostring("v.y = 5")
    assert vector.y == 5.0
    assert lua.dostring("return v", Vector) is vector


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("v.x = 1", "field 'x' of Vector is read-only"),
        ("v.secret = 1", "no field 'secret' in Vector"),
        ("v.y = 'a'", "'Vector.y': expected number, found string"),
        ("v.scaled(2)", "bad self to 'Vector:scaled': expected Vector, found number 2"),
        ("v:scaled(path)", r"#1 \(by\) to 'Vector:scaled': expected number, found Path"),
        ("v = v + path", "expected Vector, found Path"),
        ("v = v + {x = 1, y = 2}", "expected Vector, found table"),
        ("v = v - v", "arithmetic on a Vector value"),
        ("v = #path", "attempt to get length of a Path value"),
        ("setmetatable(v, {})", "protected metatable"),
        ("rawset(v, 'x', 1)", "got userdata"),
    ],
)
def test_misuse(lua, statement, message):
    with pytest.raises(LuaError, match=message) as caught:
        lua.dostring(f"local v = Vector(1, 2)\n{statement}")
    assert caught.value.line == 2


def test_objects_live_as_long_as_lua_holds_them(lua):
    lua.globals["v"] = vector = Vector(1, 2)
    alive = weakref.ref(vector)
    del vector
    lua.collect_garbage()
    assert lua.dostring("local x = v.x v = nil return x") == 1
    lua.collect_garbage()
    assert alive() is None


def test_a_long_run_does_not_pile_up_objects(lua):
    lua.dostring("local v = Vector(1, 2) for i = 1, 100000 do v:scaled() end")
    assert sum(type(item) is Vector for item in gc.get_objects()) < 20_000


@pytest.mark.parametrize("kind", [staticmethod, classmethod])
def test_a_method_without_an_instance_says_how_to_expose_it(host, kind):
    point = userdata(type("Point", (), {"origin": kind(export(lambda *_: None))}))
    with pytest.raises(TypeError, match=r"Point\.origin takes no instance"):
        host(Point=point)
