def attempt(f):
    try:
        print(repr(f()))
    except Exception as e:
        print(type(e).__name__, e)


class Shape:
    count = 0
    kinds = []

    def __init_subclass__(cls, tag="none", **kw):
        super().__init_subclass__(**kw)
        cls.tag = tag
        Shape.kinds.append(cls.__name__)

    def __init__(self, name):
        self.name = name
        self.__secret = 1
        Shape.count += 1

    def area(self):
        raise NotImplementedError

    def __repr__(self):
        return f"{type(self).__name__}({self.name!r}, {self.area():.2f})"

    def __lt__(self, other):
        return self.area() < other.area()

    @classmethod
    def make(cls, *args, **kw):
        return cls(*args, **kw)

    @staticmethod
    def unit(x=1):
        return x * 1.0


class Circle(Shape, tag="round"):
    def __init__(self, r):
        super().__init__("circle")
        self.r = r

    @property
    def r(self):
        return self._r

    @r.setter
    def r(self, value):
        if value < 0:
            raise ValueError("negative")
        self._r = value

    def area(self):
        return 3.14159 * self.r**2


class Square(Shape):
    def __init__(self, side, *, name="square"):
        Shape.__init__(self, name=name)
        self.side = side

    def area(self):
        return self.side * self.side


shapes = [Circle(2), Square.make(3), Square.make(side=1.5, name="s")]
print(sorted(shapes), max(shapes), Shape.count, Shape.kinds, Circle.tag, Square.tag)
print(vars(shapes[0]), shapes[1].__dict__, Shape.unit(), shapes[0].unit(3))
attempt(lambda: Circle(-1))
attempt(lambda: Circle())
attempt(lambda: Circle(1, 2))
attempt(lambda: Square(1, nam=2))
attempt(lambda: shapes[0].missing)
attempt(lambda: shapes[0].missing())
attempt(lambda: Shape.missing)
attempt(lambda: Shape.name)
attempt(lambda: None.x)
attempt(lambda: [].push(1))
attempt(lambda: "a".length)
attempt(lambda: shapes[0].name())
attempt(lambda: Shape("x").area())
area = shapes[1].area
print(area(), area.__name__, area == shapes[1].area, Square.area(shapes[1]))
shapes[1].area = lambda: 99
print(shapes[1].area(), shapes[2].area())
del shapes[1].area
print(shapes[1].area())


class A:
    def who(self):
        return ["A"]


class B(A):
    def who(self):
        return ["B"] + super().who()


class C(A):
    x = 1

    def who(self):
        return ["C"] + super().who()


class D(B, C):
    def who(self):
        return ["D"] + super(D, self).who()


print(D().who(), [c.__name__ for c in D.__mro__], D.x, D().x, D, isinstance(D(), (int, C)))
C.x = 2
A.extra = lambda self, n: n + self.x
print(D.x, D().x, D().extra(1), issubclass(D, A), A.__subclasses__())
attempt(lambda: type("X", (A, B), {}))
attempt(lambda: A(1))
print(type("X", (A,), {"v": 3})().v)


class Positive:
    def __set_name__(self, owner, name):
        self.name = name

    def __get__(self, obj, owner=None):
        return self if obj is None else obj.__dict__[self.name]

    def __set__(self, obj, value):
        if value <= 0:
            raise ValueError(f"{self.name} must be positive")
        obj.__dict__[self.name] = value


class lazy:
    def __init__(self, f):
        self.f = f

    def __get__(self, obj, owner):
        print("computing")
        value = self.f(obj)
        setattr(obj, self.f.__name__, value)
        return value


class Order:
    qty = Positive()

    def __init__(self, qty):
        self.qty = qty

    @lazy
    def total(self):
        return self.qty * 2

    @property
    def handler(self):
        print("once")
        return len


o = Order(3)
o.qty += 1
print(o.qty, o.total, o.total, vars(o), o.handler("abc"))
attempt(lambda: Order(0))
attempt(lambda: setattr(o, "handler", 1))


class Record:
    def __init__(self, **kw):
        self.__dict__.update(kw)

    def __getattr__(self, name):
        if name.startswith("dyn"):
            return lambda *a: (name, a)
        raise AttributeError(name)

    def __setattr__(self, name, value):
        print("set", name)
        super().__setattr__(name, value)


r = Record(a=1)
r.b = 2
print(r.a, r.b, r.dyn1(1, 2), hasattr(r, "zz"), getattr(r, "zz", 5))


class Spy:
    v = 1

    def f(self):
        return self.v

    def __getattribute__(self, name):
        print("get", name)
        return object.__getattribute__(self, name)


print(Spy().f())


class Slotted:
    __slots__ = ("x", "y")

    def __init__(self, x):
        self.x = x

    def grow(self):
        self.z = 1


s = Slotted(1)
s.y = 2
print(s.x + s.y, hasattr(s, "__dict__"))
attempt(s.grow)
attempt(lambda: Slotted(1).y)


class Meta(type):
    made = {}

    def __new__(mcs, name, bases, ns, **kw):
        ns["fields"] = [k for k in ns if not k.startswith("_")]
        return super().__new__(mcs, name, bases, ns)

    def __call__(cls, *a, **k):
        if cls not in Meta.made:
            Meta.made[cls] = super().__call__(*a, **k)
        return Meta.made[cls]

    def __len__(cls):
        return len(cls.fields)

    def describe(cls):
        return cls.__name__.lower()


class Config(metaclass=Meta):
    host = "h"
    port = 1

    def __init__(self, n=0):
        self.n = n


print(
    Config(n=4) is Config(), Config().n, Config.fields, len(Config), Config.describe(), type(Config)
)


class Vec:
    def __init__(self, *xs):
        self.xs = xs

    def __add__(self, o):
        return (
            Vec(*[a + b for a, b in zip(self.xs, o.xs)]) if isinstance(o, Vec) else NotImplemented
        )

    def __radd__(self, o):
        return self if o == 0 else NotImplemented

    def __matmul__(self, o):
        return sum(a * b for a, b in zip(self.xs, o.xs))

    def __eq__(self, o):
        return isinstance(o, Vec) and self.xs == o.xs

    def __hash__(self):
        return hash(self.xs)

    def __getitem__(self, i):
        return self.xs[i]

    def __len__(self):
        return len(self.xs)

    def __call__(self, k=1):
        return Vec(*(x * k for x in self))

    def __format__(self, spec):
        return "<" + ", ".join(format(x, spec) for x in self.xs) + ">"

    def __repr__(self):
        return f"Vec{self.xs}"


v = Vec(1, 2.0)
print(
    sum([v, v]), v @ v, v != v, {v: 1}[Vec(1, 2)], list(v), 2 in v, v(k=3), f"{v} {v:.1f}", v[::-1]
)
print(list(reversed(v)), bool(Vec()))
attempt(lambda: v + 1)
attempt(lambda: v < v)
attempt(lambda: -v)


class Stack(list):
    def top(self):
        return self[-1]


class Tally(dict):
    def __missing__(self, key):
        return 0


class Name(str):
    def shout(self):
        return self.upper() + "!"


class Money(int):
    def __new__(cls, n, unit):
        self = super().__new__(cls, n)
        self.unit = unit
        return self


class Pair(tuple):
    def __new__(cls, a, b):
        return super().__new__(cls, (a, b))


st = Stack([1, 2])
st.append(3)
st += [4]
t = Tally(a=1)
t["b"] += 2
print(
    st,
    st.top(),
    len(st),
    st == [1, 2, 3, 4],
    type(st[:1]),
    isinstance(st, list),
    t,
    t["q"],
    dict(t),
)
print(
    Name("a").shout(),
    {"a": 1}[Name("a")],
    Name("a") + "b",
    "-".join([Name("a"), "c"]),
    Name("a") in {"a"},
)
m = Money(5, "EUR")
a, b = Pair(1, 2)
print(m + 1, m.unit, m, [0, 1, 2, 3, 4, 5][m], f"{m:03}", a, b, {Pair(1, 2): 3}[1, 2], Pair(3, 4))


class Scopes:
    size = 3
    squares = [i * i for i in range(size)]
    alias = size

    class Inner:
        def f(self):
            return __class__.__qualname__


print(
    Scopes.squares,
    Scopes.alias,
    Scopes.Inner().f(),
    list[int],
    int | None,
    isinstance(1, int | str),
)
