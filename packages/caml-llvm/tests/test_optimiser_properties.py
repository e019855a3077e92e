"""Random well-typed programs print the same with and without the optimiser."""

import itertools
import random
import subprocess
import sys

import pytest

PRELUDE = """
type shape = Dot | Count of int | Real of float | Both of float * int
type point = { x : float; y : float }
exception Stop of int
let state = ref 0 and gauge = ref 0.5
let note k = state := (!state * 31 + k) land 0xffffff; k
"""
INT, FLOAT, WIDE, SHAPE, POINT, LIST = SIMPLE = (
    "int",
    "float",
    "int64",
    "shape",
    "point",
    "int list",
)


class Generator:
    """A type is one of `SIMPLE`, `("option", a)`, `("pair", a, b)` or `("arrow", a, b)`."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = (f"v{number}" for number in itertools.count())

    def type(self, depth=2):
        if not depth or self.random.random() < 0.45:
            return self.random.choice([INT, FLOAT, *SIMPLE])
        kind = self.random.choice(["option", "pair", "pair", "arrow"])
        return (kind, *[self.type(depth - 1) for _ in range(1 + (kind != "option"))])

    def program(self):
        lines, scope = [PRELUDE], [("(Sys.opaque_identity 3)", INT)]
        for _ in range(12):
            name, kind = next(self.names), ("arrow", self.type(), self.type())
            attribute = self.random.choice(["", "[@inline never]"])
            lines.append(f"let{attribute} {name} = {self.build(kind, scope, 4)}")
            scope = [*scope, (name, kind)]
            result = f"try {self.take_apart(INT, scope, 4, (name, kind))} with Stop k -> k"
            lines.append(f'let () = let r = {result} in Printf.printf "%d %d\\n" r !state')
        return "\n".join(lines)

    def expression(self, kind, scope, depth):
        if depth <= 0:
            known = [text for text, other in scope if other == kind]
            if known and self.random.random() < 0.8:
                return self.random.choice(known[-3:])
            return self.build(kind, scope, depth)
        forms = [self.build, self.take_apart, self.take_apart, self.control, self.repeat]
        return f"({self.random.choice(forms)(kind, scope, depth - self.random.choice([1, 1, 2]))})"

    def build(self, kind, scope, depth):
        def part(other, *bound):
            return self.expression(other, [*scope, *bound], depth - 1)

        name = next(self.names)
        if depth < 0 and kind in (INT, FLOAT, WIDE):
            return str(self.random.randrange(9)) + {INT: "", FLOAT: ".5", WIDE: "L"}[kind]
        match kind:
            case "int":
                operator = self.random.choice(["+", "-", "*", "lxor"])
                options = [f"{part(INT)} {operator} {part(INT)}", f"note {part(INT)}", "!state"]
            case "float":
                options = [
                    f"{part(FLOAT)} *. {part(FLOAT)}",
                    f"float {part(INT)} +. !gauge",
                    "1e200",
                ]
            case "int64":
                options = [f"Int64.mul {part(WIDE)} (Int64.of_int {part(INT)})"]
            case "shape":
                real, count = part(FLOAT), part(INT)
                options = ["Dot", f"Count {count}", f"Real {real}", f"Both ({real}, {count})"]
            case "point":
                options = [f"{{ x = {part(FLOAT)}; y = {part(FLOAT)} }}"]
            case "int list":
                options = [f"[{part(INT)}; {part(INT)}]", "[]"]
            case ("option", inner):
                options = ["None", *[f"Some {part(inner)}"] * 2]
            case ("pair", left, right):
                options = [f"{part(left)}, {part(right)}"]
            case ("arrow", param, result):
                body = self.take_apart(result, scope, depth - 1, (name, param))
                options = [f"fun ({name} : {spelled(param)}) -> {body}"]
        return f"({self.random.choice(options)})"

    def take_apart(self, kind, scope, depth, subject=None):
        def rest(*bound):
            if not bound:
                return self.expression(kind, scope, depth - 1)
            return self.take_apart(kind, [*scope, *bound], depth - 1, self.random.choice(bound))

        a, b = next(self.names), next(self.names)
        text, other = subject or self.random.choice(scope[-6:])
        match other:
            case "int":
                return f"(ignore (note {text}); {self.expression(kind, scope, depth)})"
            case "float":
                code = f"let {a} = compare ({text} +. 1.) 9. in {rest((a, INT))}"
            case "int64":
                code = f"let {a} = Int64.to_int {text} in {rest((a, INT))}"
            case "shape":
                first = self.random.choice([f"Real {a}", f"Both ({a}, _)"])
                code = f"match {text} with {first} -> {rest((a, FLOAT))} | _ -> {rest()}"
            case "point":
                code = f"let {{ x = {a}; y = {b} }} = {text} in {rest((a, FLOAT), (b, FLOAT))}"
            case "int list":
                code = (
                    f"let {a} = List.fold_left (fun s k -> s * 3 + k) 0 {text} in {rest((a, INT))}"
                )
            case ("option", inner):
                code = f"match {text} with Some {a} -> {rest((a, inner))} | None -> {rest()}"
            case ("pair", left, right):
                code = f"let {a}, {b} = {text} in {rest((a, left), (b, right))}"
            case ("arrow", param, result):
                argument = self.expression(param, scope, min(depth - 1, 1))
                code = f"let {a} = {text} {argument} in {rest((a, result))}"
        return f"({code})"

    def control(self, kind, scope, depth):
        def part(other, *bound):
            return self.expression(other, [*scope, *bound], depth)

        name, other = next(self.names), self.type()
        match self.random.randrange(6):
            case 0 | 1:
                return f"if {part(INT)} land 1 = 0 then {part(kind)} else {part(kind)}"
            case 2:
                body = f"if {part(INT)} land 3 = 0 then raise (Stop (note 1)) else {part(kind)}"
                return f"try {body} with Stop {name} -> {part(kind, (name, INT))}"
            case 3:
                return f"gauge := {part(FLOAT)}; {part(kind)}"
        rest = self.take_apart(kind, [*scope, (name, other)], depth, (name, other))
        return f"let {name} = {part(other)} in {rest}"

    def repeat(self, kind, scope, depth):
        go, k, value = next(self.names), next(self.names), next(self.names)
        start = self.expression(kind, scope, depth - 1)
        step = self.take_apart(kind, [*scope, (k, INT), (value, kind)], depth, (value, kind))
        value_type = f"({value} : {spelled(kind)})"
        head = f"let rec {go} {k} {value_type} = if {k} = 0 then {value} else"
        options = [
            f"{head} {go} ({k} - 1) {step} in {go} 2 {start}",
            f"{head} let {value} = {go} ({k} - 1) {value} in {step} in {go} 2 {start}",
            f"List.fold_left (fun {value_type} {k} -> {step}) {start} [1; 2]",
            f"let {go} = ref {start} in"
            f" for {k} = 1 to 2 do let {value} = !{go} in {go} := {step} done; !{go}",
            f"let {go} = ref {start} in"
            f" List.iter (fun {k} -> let {value} = !{go} in {go} := {step}) [1; 2]; !{go}",
        ]
        if kind in (INT, LIST):
            item = self.expression(INT, [*scope, (k, INT)], depth)
            operator = "+" if kind == INT else "::"
            options += [f"{head} {item} {operator} {go} ({k} - 1) {value} in {go} 3 {start}"] * 2
        return self.random.choice(options)


def spelled(kind):
    match kind:
        case ("option", inner):
            return f"({spelled(inner)} option)"
        case (name, left, right):
            return f"({spelled(left)} {'*' if name == 'pair' else '->'} {spelled(right)})"
    return f"({kind})"


def output(path, option):
    command = [sys.executable, "-m", "caml_llvm", "run", option, path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-2000:]
    return result.stdout


SEEDS = [0, 1, *[pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 30)]]


@pytest.mark.parametrize("seed", SEEDS)
def test_optimising_changes_no_output(seed, tmp_path):
    path = tmp_path / "random_program.ml"
    path.write_text(Generator(seed).program())
    expected = output(path, "--no-opt")
    assert expected.count("\n") == 12
    assert output(path, "--check-ir") == expected
