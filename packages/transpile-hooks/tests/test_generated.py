"""Seeded random programs print the same as under CPython.

They mix kinds of value in variables, loops and calls, which is where type inference could err.
"""

import random

import pytest

INTS = ["0", "1", "2", "-1", "3", "7", "-12", "255", "94906267", "2**31", "2**53 - 1", "-(2**64)"]
FLOATS = ["0.0", "-0.0", "1.0", "2.5", "-0.75", "1e16", "0.1", "3.0", "1e-7"]
OTHERS = [
    "True",
    "False",
    "None",
    "'ab'",
    "''",
    "'é😀'",
    "[1, 2.0]",
    "(1, 'a')",
    "{1: 2}",
    "{3, 9}",
]
OPERATORS = ["+", "+", "-", "*", "*", "/", "//", "%", "&", "|", "^"]
COMPARISONS = ["==", "!=", "<", "<=", ">", ">="]
NAMES = ["a", "b", "c", "d", "o.x", "o.y", "xs[0]", "xs[-1]"]
FORMS = [
    *["(-{})", "(not {})", "abs({})", "int({})", "float({})", "round({})", "bool({})"],
    *["min({}, {})", "max({}, {}, {})", "({} and {})", "({} or {})", "({} if {} else {})"],
    *["({} >> 3)", "({} << 2)", "({} % 8)", "({} // 3)", "({} & 1023)", "({} + 1)", "({} * 0.5)"],
    *["(({} * {} + b) % 1000003)", "(({} * {}) & 4294967295)", "({} + {} * {})", "len(str({}))"],
    *["sum({} for k in range(2))", "[{} for k in (1, 2) if {}][0]", "(d := {})", "same({})"],
    *["({} in (1, 'ab', 2.5))", "{{{}: 1}}.get({}, 0)", "sorted([{}, {}])[0]", "divmod({}, {})[1]"],
]
PRELUDE = """
class Holder:
    def __init__(self, x, y):
        self.x, self.y = x, y
def same(value):
    return value
def report(number, run):
    try:
        print(number, run())
    except (ArithmeticError, TypeError, ValueError, LookupError) as error:
        print(number, type(error).__name__)
"""


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.constants = INTS

    def constant(self):
        return f"({self.random.choice(self.constants)})"

    def expression(self, depth, inside=False):
        pick = self.random.random()
        if depth == 0 or pick < 0.15:
            return self.random.choice(NAMES) if self.random.random() < 0.6 else self.constant()
        if pick < 0.55:
            operator = self.random.choice(OPERATORS if pick < 0.48 else COMPARISONS)
            form = f"({{}} {operator} {{}})"
        else:
            form = self.random.choice(FORMS)
        if ":=" in form and inside:
            form = "{}"
        inside = inside or " for " in form
        return form.format(*[self.expression(depth - 1, inside) for _ in range(form.count("{}"))])

    def statements(self, depth):
        lines = []
        for _ in range(self.random.randint(1, 3)):
            pick, name = self.random.random(), self.random.choice(NAMES)
            if depth and pick < 0.35:
                start = self.random.choice(["0", "1", "2**53 - 2"])
                heads = [f"if {self.expression(1)}:", f"for c in range({start}, {start} + 3):"]
                lines.append(self.random.choice([*heads, "for c, d in enumerate([a, b]):"]))
                lines += ["    " + line for line in self.statements(depth - 1)]
            elif pick < 0.55:
                lines.append(f"{name} {self.random.choice('+-/%')}= {self.expression(1)}")
            elif pick < 0.65:
                lines.append(f"a, {name} = {self.expression(1)}, {self.expression(1)}")
            else:
                lines.append(f"{name} = {self.expression(2)}")
        return lines

    def function(self, number):
        pools = [INTS, INTS, FLOATS, INTS + FLOATS, INTS + FLOATS, INTS + FLOATS + OTHERS[:3]]
        self.constants = self.random.choice([*pools, INTS[:6] + FLOATS[:4] + OTHERS])
        first = [f"c = {self.constant()}", f"d = {self.constant()}"]
        first += [f"o = Holder({self.constant()}, a)", f"xs = [b, {self.constant()}]"]
        body = [*first, *self.statements(2), f"return {', '.join(NAMES)}"]
        # Only a function that is not exported has its parameters inferred.
        name = self.random.choice(["f", "_f"]) + str(number)
        calls = [f"report({number}, lambda: {name}({self.constant()}, {self.constant()}))"]
        return "\n".join([f"def {name}(a, b):", *["    " + line for line in body], *calls])


def is_tame(text):
    """Whether CPython runs it without building a huge sequence."""
    is_sequence = any(constant in text for constant in OTHERS[3:])
    return not is_sequence or not any(big in text for big in [*INTS[7:], "1e16", "2**53"])


def program(seed, size=150):
    writer = Writer(seed)
    functions = [writer.function(number) for number in range(size)]
    return PRELUDE + "\n".join(filter(is_tame, functions)) + "\n"


@pytest.mark.parametrize("seed", range(6))
def test_generated(seed, write, same_as_cpython):
    same_as_cpython(write("generated.py", program(seed)))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(100, 140))
def test_many_generated(seed, write, same_as_cpython):
    same_as_cpython(write("generated.py", program(seed)))


def test_a_wrong_type_is_found_before_a_zero(write, same_as_cpython):
    forms = ["a / b", "a // b", "a % b", "a ** b", "divmod(a, b)", "pow(a, b)"]
    source = f"""{PRELUDE}
class Mirror:
    def __divmod__(self, other): return "left"
    def __rdivmod__(self, other): return "right"
values = [0, 0.0, -0.0, 0j, False, -1, 2.0, None, "ab", [], (), Mirror()]
for a in values:
    for b in values:
        for number, run in enumerate([{", ".join(f"lambda: {form}" for form in forms)}]):
            report(number, run)
"""
    same_as_cpython(write("zeros.py", source))


def test_sorting_and_sets_agree(write, same_as_cpython):
    rng = random.Random(1)
    words = [
        "".join(rng.choices("ab\0é😀\uffff"[: rng.choice([2, 6])], k=rng.randint(0, 9)))
        for _ in range(99)
    ]
    ascii_words = ["".join(rng.choices("ab", k=rng.randint(0, 16))) for _ in range(400)]
    numbers = [rng.choice([rng.randint(-5, 5), rng.uniform(-9, 9), 2.0, -0.0]) for _ in range(300)]
    rows = [
        (rng.randint(0, 2), rng.choice(ascii_words[:3]), n)[: rng.randint(2, 3)] for n in numbers
    ]
    pairs = [(rng.randint(-50, 50), rng.randint(0, 2**40)) for _ in range(80)]
    source = f"""
for data in {words!a}, {ascii_words}, {numbers}, {rows}, {[row[:2] for row in rows]}:
    print(ascii(sorted(data)), sorted(range(len(data)), key=data.__getitem__, reverse=True))
a, b = set({pairs}), set({pairs[::3]} + [(1, 2)])
print(a, a & b, a - b, b | a, a ^ b, [hash(pair) for pair in b])
"""
    same_as_cpython(write("sorting.py", source))


def test_dicts_agree_as_the_kinds_of_key_widen(write, same_as_cpython):
    rng = random.Random(2)
    pools = [
        [str(n) for n in range(-6, 12)],
        [f"({x}, {y})" for x in range(-2, 4) for y in (-1, 0, 1, 16383)],
        ["'a'", "'b'", "0.5", "2**40"],
        ["True", "2.0", "(1.0, 1)", "(0, 16384)", "(1,)", "None", "Pair((2, 0))", "Alias((3, 1))"],
    ]
    lines = [
        "class Pair(tuple): pass",
        "class Alias:",
        "    def __init__(self, key): self.key = key",
        "    def __hash__(self): return hash(self.key)",
        "    def __eq__(self, other): return self.key == other",
        "    def __repr__(self): return 'Alias'",
    ]
    steps = ["d[{}] = len(d)", "d[{0}] = d.get({0}, 0) + 1", "d.pop({}, 0)", "print({} in d)"]
    for _ in range(12):
        lines.append("d = {}")
        keys = []
        for pool in rng.sample(pools, len(pools)):
            keys += pool
            lines += [
                rng.choice(steps).format(rng.choice(keys)) for _ in range(rng.choice([6, 60]))
            ]
            lines.append("d = d.copy(); print(d)")
    same_as_cpython(write("dicts.py", "\n".join(lines)))
