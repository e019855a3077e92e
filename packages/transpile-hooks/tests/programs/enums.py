from enum import Enum, Flag, IntEnum, IntFlag, StrEnum, auto, unique


def attempt(f):
    try:
        print(repr(f()))
    except Exception as e:
        print(type(e).__name__, e)


class Color(Enum):
    RED = 1
    GREEN = auto()
    CRIMSON = 1
    name = 7

    def describe(self):
        return f"{self.name.lower()}={self.value}"

    @classmethod
    def _missing_(cls, value):
        return cls.__members__.get(str(value).upper())


class Planet(Enum):
    EARTH = (5.97e24, 6.37e6)

    def __init__(self, mass, radius):
        self.mass = mass
        self.radius = radius

    @property
    def gravity(self):
        return 6.673e-11 * self.mass / self.radius**2


class Level(IntEnum):
    LOW = 1
    HIGH = 2


class Mode(StrEnum):
    FAST = auto()


class Unit(str, Enum):
    KG = "kg"


class Perm(Flag):
    R = auto()
    W = auto()
    X = auto()
    RW = R | W


class Bits(IntFlag):
    A = 1
    B = 2


class Coin(Enum):
    def __new__(cls, value, label):
        made = object.__new__(cls)
        made._value_ = value
        made.label = label
        return made

    PENNY = 1, "penny"


print(
    list(Color),
    Color(1),
    Color["GREEN"],
    Color.CRIMSON is Color.RED,
    Color("red").describe(),
    len(Color),
    Color,
    f"{Color.RED:>10}",
)
print(
    Color.RED in Color,
    Color.RED == 1,
    {Color.RED: 1}[Color(1)],
    list(Color.__members__),
    isinstance(Color.RED, Color),
    list(reversed(Color))[0].name,
)
attempt(lambda: Color(9))
attempt(lambda: Color["X"])
attempt(lambda: Color.RED < Color.GREEN)
attempt(lambda: setattr(Color, "RED", 5))
attempt(lambda: unique(Color))
print(round(Planet.EARTH.gravity, 2), Planet((5.97e24, 6.37e6)), Coin(1).label, repr(Coin.PENNY))
print(
    Level.LOW + 1,
    Level.LOW < 2,
    Level.HIGH,
    repr(Level.HIGH),
    f"{Level.LOW:02}",
    "ab"[Level.LOW],
    max(Level),
    {1: "x"}[Level.LOW],
    "%d" % Level.LOW,
)
print(
    Mode.FAST,
    repr(Mode.FAST),
    Mode("fast") == "fast",
    Mode.FAST.upper(),
    Unit.KG,
    f"{Unit.KG}",
    Unit.KG == "kg",
    {"kg": 1}[Unit.KG],
    "x" + Unit.KG,
)
print(
    Perm.R | Perm.X,
    repr(Perm.R | Perm.W),
    Perm.R in Perm.RW,
    list(Perm),
    ~Perm.R,
    Perm(0),
    bool(Perm.R & Perm.W),
    list(Perm.RW),
)
print(Bits.A | 2, repr(Bits.A | Bits.B), repr(Bits(9)), Bits.B + 1)
print(list(Enum("Animal", "ANT BEE")), list(IntEnum("N", {"a": 5})))
match Color.GREEN:
    case Color.RED:
        print("red")
    case Color.GREEN:
        print("green")
