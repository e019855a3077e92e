"""Attributes that are updated as floats still tell ints from floats, however they are reached."""

from collections import namedtuple
from dataclasses import dataclass, replace
from types import SimpleNamespace


class Body:
    __match_args__ = ("x",)
    v = 1

    def __init__(self, x):
        self.x = x

    def step(self):
        self.v *= 0.5
        self.x += 2 * self.v


class Doubled:
    @property
    def x(self):
        return self.held

    @x.setter
    def x(self, value):
        self.held = value * 2


class Logged:
    def __setattr__(self, name, value):
        print("set", repr(value))
        super().__setattr__(name, value)


class Slim:
    __slots__ = ("x",)
    v = 4


@dataclass(frozen=True)
class Spot:
    x: float = 0
    v: float = 2.0


def function():
    pass


for value in 3, 3.0, 0.5, -0.0, 2**70, True, None, "s":
    things = [Body(0), Logged(), Slim(), SimpleNamespace(), function, ValueError()]
    for thing in things:
        thing.x = value
    print([(thing.x, getattr(thing, "x")) for thing in things[:4]], function.x)
    body = Body(value)
    print(vars(body), namedtuple("P", "x")(value).x, Spot(value), f"{body.x}")
    setattr(body, "x", value)
    body.__dict__["v"] = value
    match body:
        case Body(x, v=v):
            print(x, v, body.x, body.v)
body = Body(1)
print(Body.v, body.v, Body.v, Slim().v, Spot().x, Spot.v, replace(Spot(), x=1.0))
body.step()
Body.v = 6
print(body.x, body.v, Body.v, Body.v, Body(0).v, body.x * 1.5, Body(2).x / 4.0)
Body.v = 7.0
twice = Doubled()
twice.x = 2
print(Body(0).v, Body.v, twice.x)
twice.x += 1.0
print(twice.x)
