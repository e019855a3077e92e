"""Compiled matches choose the case that trying the patterns one by one does."""

import random

import pytest

HEADER = """
type t = A | B | C of int | D of t * t | E of { s : string; mutable next : t } | F of t array
       | G of [ `X | `Y of t ]
let rec size = function D (a, b) -> size a + size b | C n -> n | _ -> 1
"""
FORMS = {
    "A": ("A", 0),
    "B": ("B", 0),
    "C0": ("C 0", 0),
    "C1": ("C 1", 0),
    "D": ("D ({}, {})", 2),
    "Ea": ('E {{ s = "a"; next = {} }}', 1),
    "Eb": ('E {{ s = "b"; next = {} }}', 1),
    "F0": ("F [||]", 0),
    "F1": ("F [| {} |]", 1),
    "GX": ("G `X", 0),
    "GY": ("G (`Y {})", 1),
}
SYNTAX = FORMS | {"_": ("_", 0), "|": ("{} | {}", 2), "x": ("{} as x", 1)}


def text(term):
    return "(" + SYNTAX[term[0]][0].format(*map(text, term[1:])) + ")"


def size(value):
    return size(value[1]) + size(value[2]) if value[0] == "D" else int(value[0] != "C0")


def random_value(chance, depth):
    form = chance.choice([name for name, (_, arity) in FORMS.items() if depth or not arity])
    return (form, *[random_value(chance, depth - 1) for _ in range(FORMS[form][1])])


def random_pattern(chance, depth, binds):
    """With `binds`, it binds `x` exactly once on every side."""
    roll = chance.random()
    if roll < 0.2 and depth:
        return ("|", *[random_pattern(chance, depth - 1, binds) for _ in range(2)])
    form = random_value(chance, min(depth, 1))[0] if roll < 0.6 else "_"
    arity = SYNTAX[form][1]
    binder = chance.randrange(arity + 1) if binds else None
    pattern = (form, *[random_pattern(chance, depth - 1, i == binder) for i in range(arity)])
    return ("x", pattern) if binder == arity else pattern


def instance(chance, pattern):
    if pattern[0] == "_":
        return random_value(chance, 1)
    if pattern[0] in "|x":
        return instance(chance, chance.choice(pattern[1:]))
    return (pattern[0], *[instance(chance, part) for part in pattern[1:]])


def bound(pattern, value):
    """The values that the pattern binds, or None if it does not match."""
    form, *parts = pattern
    if form == "|":
        left = bound(parts[0], value)
        return bound(parts[1], value) if left is None else left
    if form == "x":
        return None if bound(parts[0], value) is None else [value]
    if form not in ("_", value[0]):
        return None
    found = [bound(part, inner) for part, inner in zip(parts, value[1:], strict=False)]
    return None if None in found else [value for values in found for value in values]


def expected(rows, values):
    for number, (patterns, guarded) in enumerate(rows):
        found = bound(("D", *patterns), ("D", *values))
        if found is not None and (not guarded or size(found[0]) == 1):
            return f"{number}:{size(found[0])}"
    return "none"


def random_match(chance, name):
    width = chance.randint(2, 6)
    rows = []
    for _ in range(chance.randint(2, 12)):
        binder = chance.randrange(width)
        patterns = [random_pattern(chance, 2, column == binder) for column in range(width)]
        rows.append((patterns, chance.random() < 0.3))
    lines = [f"let {name} = function"]
    for number, (patterns, guarded) in enumerate(rows):
        guard = " when size x = 1" * guarded
        lines.append(
            f'| {", ".join(map(text, patterns))}{guard} -> "{number}:" ^ string_of_int (size x)'
        )
    inputs = [[instance(chance, part) for part in chance.choice(rows)[0]] for _ in range(20)]
    for values in inputs[10:]:
        values[chance.randrange(width)] = random_value(chance, 1)
    listed = "; ".join(", ".join(map(text, values)) for values in inputs)
    lines += ['| _ -> "none"', f"let () = List.iter (fun v -> print_endline ({name} v)) [{listed}]"]
    return "\n".join(lines), [expected(rows, values) for values in inputs]


@pytest.mark.parametrize(
    "seed", [0, *[pytest.param(n, marks=pytest.mark.slow) for n in range(1, 9)]]
)
def test_random_matches(seed, compile_ml):
    chance = random.Random(seed)
    matches = [random_match(chance, f"f{index}") for index in range(12)]
    program = '[@@@warning "-a"]' + HEADER + "\n".join(source for source, _ in matches)
    done = compile_ml(program, optimise=seed % 2 == 1)()
    assert done.stdout.decode().split() == [line for _, lines in matches for line in lines]


@pytest.mark.parametrize("count", [5, 40, 150])
def test_strings(count, compile_ml):
    chance = random.Random(count)
    words = ["".join(chance.choices("abz", k=chance.randint(0, 9))) for _ in range(2 * count)]
    cases = " ".join(f'| "{word}" -> {number}' for number, word in enumerate(words[:count]))
    listed = "; ".join(f'"{word}"' for word in words)
    program = f"""[@@@warning "-a"] let f = function {cases} | _ -> -1
                  let () = List.iter (fun w -> print_int (f w); print_char ' ') [{listed}]"""
    found = [words.index(word) if word in words[:count] else -1 for word in words]
    assert compile_ml(program)().stdout.decode().split() == [str(number) for number in found]


def test_a_table_of_constants(compile_ml):
    cases = " ".join(f"| {key} -> {key / 2}" for key in range(-50, 50, 2))
    program = f"""let f = function {cases} | _ -> 0.25
                  let () = for i = -53 to 53 do print_float (f i); print_char ' ' done"""
    found = [float(word) for word in compile_ml(program)().stdout.split()]
    assert found == [i / 2 if i in range(-50, 50, 2) else 0.25 for i in range(-53, 54)]
