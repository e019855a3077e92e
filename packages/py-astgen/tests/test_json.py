"""Trees in JSON, through the library and the command."""

import ast
import json
import math
import random
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from py_astgen import TreeError, from_json, parse, to_json, to_source
from py_astgen import nodes as n
from py_astgen.targets.json_schema import json_schema

SAMPLE = Path(__file__).parent / "sample.txt"
STYLES = ["case", "newtonsoft", "array", "serde", "aeson", "named"]


def case(tag, *fields):
    return {"Case": tag, "Fields": list(fields)}


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (case("Num", 42), "42"),
        (case("Return", case("Some", case("Name", "a"))), "return a\n"),
        (case("Call", case("Name", "f"), [case("Num", 1)], [], None, None), "f(1)"),
        (["BinOp", ["Name", "a"], "Add", ["Name", "b", ["Load"]]], "a + b"),
        (["UnaryOp", {"op": ["Not"], "operand": ["Str", "NoneLit"]}], 'not "NoneLit"'),
        ({"BinOp": [{"Name": "a"}, "Sub", {"Num": 1.0}]}, "a - 1.0"),
        ({"List": [{"Name": "a"}]}, "[a]"),
        ({"List": [[{"Name": "a"}]]}, "[a]"),
        ({"List": []}, "[]"),
        ({"Return": None}, "return\n"),
        ({"Module": ["Pass", {"Global": ["a", "b"]}]}, "pass\nglobal a, b\n"),
        ({"tag": "Name", "contents": "a"}, "a"),
        ({"tag": "Attribute", "value": {"tag": "Name", "id": "a"}, "attr": "b"}, "a.b"),
        (["Call", ["Name", "f"], [], [{"arg": "k", "value": ["Num", 1]}]], "f(k=1)"),
        (["Call", ["Name", "f"], [], [["keyword", ["Num", 1]]]], "f(keyword=1)"),
        (["Import", [{"Item1": "a", "Item2": "b"}]], "import a as b\n"),
        (["Constant", ["FloatLit", 1]], "1.0"),
        (["Constant", ["Float", "-Infinity"]], "-1e999"),
        (["Constant", ["Int", "123456789012345678901234567890"]], "123456789012345678901234567890"),
        (["Constant", ["Bytes", "/w=="]], r'b"\xff"'),
        ({"Constant": {"BytesLit": [255]}}, r'b"\xff"'),
        (["Constant", "text"], '"text"'),
        ([["Pass"], ["Comment", "c", True]], "pass  # c\n"),
    ],
)
def test_spellings(data, text):
    assert to_source(from_json(json.dumps(data))) == text


@pytest.mark.parametrize("style", STYLES)
def test_every_literal_survives(style):
    value = (
        None,
        ...,
        True,
        -(10**5000),
        2**53,
        1.0,
        math.nan,
        -0j,
        b"",
        "",
        "\ud83d\ude00",
        ((),),
    )
    assert from_json(to_json(n.Constant(value), style)) == n.Constant(value)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (case("Expr", {"Case": "Pass"}), "at $.Fields[0]: expected an expression, found `Pass`"),
        (
            ["List", [["Name", "a"], ["Name", 1]]],
            "at $[1][1][1]: expected a string, found the number 1",
        ),
        (
            {"Name": {"id": "a", "extra": 1}},
            "expected the fields of `Name(id)`, found `id`, `extra`",
        ),
        (case("Return", None, None), "found 2 fields"),
        (case("Num", None), "expected a number, found null"),
        (case("Num", "1; exit()"), "expected a number"),
        (case("Module", [case("Return")]), "at $.Fields[0][0]: `return` is outside a function"),
        ({"Expr": {"value": {"Name": "if"}}}, "at $.Expr.value.Name: 'if' is a keyword"),
    ],
)
def test_a_bad_tree_gets_its_json_path(command, data, message):
    done = command("render", stdin=json.dumps(data))
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr


@pytest.mark.parametrize(
    "text", ["", "{", '{"Name": "a", "Name": "b"}', "[" * 20_000, "9" * 200_000]
)
def test_bad_json(text):
    with pytest.raises(TreeError):
        from_json(text)


def test_damaged_trees_never_crash():
    from compilerkit_core.source import Source
    from py_astgen.render import Options, render

    generator = random.Random(0)
    junk = [None, 1, -1, 1.5, True, "", "a", "Pass", [], [[]], {}, ["Some"], {"Case": []}, 10**30]
    texts = [to_json(x, style) for x in parse(SAMPLE.read_bytes()).body for style in STYLES]
    refused = 0
    for _ in range(4000):
        data = place = json.loads(generator.choice(texts))
        while True:
            key = generator.choice(list(place) if isinstance(place, dict) else range(len(place)))
            if not (place[key] and isinstance(place[key], dict | list)) or generator.random() < 0.1:
                break
            place = place[key]
        place[key] = generator.choice(junk)
        try:
            ast.parse(render(Source("tree.json", json.dumps(data)), Options()))
        except TreeError:
            refused += 1
    assert refused > 2000


def test_a_deep_sum():
    text = '["BinOp",' * 100_000 + '["Num",1]' + ',"Add",["Num",1]]' * 100_000
    assert to_source(from_json(text), width=None).count("+") == 100_000


def test_parse_then_render_on_files_as_people_save_them(command, tmp_path):
    source, tree = tmp_path / "é x.py", tmp_path / "tree.json"
    source.write_bytes(b"\xef\xbb\xbf" + SAMPLE.read_bytes().replace(b"\n", b"\r\n"))
    tree.write_bytes(b"\xef\xbb\xbf" + command("parse", source).stdout.encode() + b"\r\n")
    assert command("render", tree).stdout == SAMPLE.read_text(encoding="utf-8")


def test_parse_can_keep_comments(command):
    text = "# above\nx = 1  # beside\n# last\n"
    assert command("render", stdin=command("parse", "--comments", stdin=text).stdout).stdout == text


def test_a_failed_run_leaves_the_output(command, tmp_path):
    (output := tmp_path / "out.py").write_text("old")
    assert command("render", "-o", output, stdin="[1]").returncode == 1
    assert output.read_text() == "old"
    assert "<stdin>:1:" in command("parse", stdin="def").stderr


def test_line_mode_answers_before_the_next_request():
    argv = [sys.executable, "-m", "py_astgen", "render", "--lines", "--rename"]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def ask(line):
            process.stdin.write(line + b"\n")
            process.stdin.flush()
            return json.loads(process.stdout.readline())

        assert ask(b'["Name", "if"]') == {"source": "if_"}
        assert ask(b'["Name", 1]')["error"]["path"] == "$[1]"
        assert ask(b"\xff")["error"]["code"] == "not-utf8"
        assert ask(b'"Pass"') == {"source": "pass\n"}
    assert process.returncode == 1


def test_the_json_schema():
    validator = jsonschema.Draft202012Validator(json.loads(json_schema()))
    for style in "case", "named":
        assert validator.is_valid(json.loads(to_json(parse(SAMPLE.read_bytes()), style)))
    assert validator.is_valid(case("Num", 42))
    assert not validator.is_valid(case("Expr", {"Case": "Pass"}))


@pytest.mark.parametrize("language", ["fsharp", "ocaml", "rust", "haskell", "typescript"])
def test_each_schema_has_the_nodes(command, language):
    text = command("schema", language).stdout
    assert all(name in text for name in ("TemplateStr", "TypeVarTuple", "MatchCase", "BytesLit"))


@pytest.mark.parametrize(
    ("text", "place", "path"),
    [
        ('["Name",\n 1]', "2:2", "$[1]"),
        ('[["Expr", ["Str", "é]\\"{"]],\n  ["Return", ["Pass"]]]', "2:14", "$[1][1]"),
        ('{"Module": {"body": ["Pass",\n\n  "Break"]}}', "3:3", "$.Module.body[1]"),
        ('{"_type": "Name",\n "\\u0069d": "if"}', "2:13", "$.id"),
        ('["Expr",\n {"Call": {"args": []}}]', "2:2", "$[1]"),
        ('["Return",\n ["Raise", null, null, {}]]', "2:2", "$[1]"),
        ('[{}, [1, {"a": {"a": 1},\n "a": 2}]]', "2:2", "$[1][1]"),
        pytest.param('["Num",\n ' + "9" * 200_000 + "]", "2:2", "$[1]", id="long"),
    ],
)
def test_a_bad_value_is_placed_in_the_text(command, text, place, path):
    report = command("render", "--error-format=short", stdin=text).stderr
    assert report.startswith(f"<stdin>:{place}: ")
    assert f" at {path}: " in report


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ('{"Case": "Constant", "Fields": [{"Case": "FloatLit", "Fields": [-0]}, null]}', "-0.0"),
        (
            '{"Case": "Attribute", "Fields": {"Item1": {"Name": {"Item": "a"}}, "Item2": "b"}}',
            "a.b",
        ),
        ('{"Case": "UnaryOp", "op": "Not", "operand": {"Case": "Name", "Fields": "a"}}', "not a"),
        ('["Constant", ["IntLit", "86"], null]', "86"),
        ('["Call", ["Name", "f"], [], [{"Value": ["Name", "k"]}], null, null]', "f(**k)"),
    ],
)
def test_spellings_of_the_fsharp_libraries(text, source):
    assert to_source(from_json(text)) == source


def test_a_string_is_a_tag_only_where_libraries_write_bare_tags():
    assert from_json('{"_type": "Constant", "value": "NoneLit"}').value == "NoneLit"
    assert from_json('{"Constant": {"value": "NoneLit"}}').value is None


def rearranged(data, rng):
    """The same JSON with its keys in another order, as a writer that sorts or hashes them gives."""
    if isinstance(data, dict):
        return {key: rearranged(data[key], rng) for key in rng.sample(list(data), len(data))}
    return [rearranged(item, rng) for item in data] if isinstance(data, list) else data


def test_spellings_may_be_mixed_and_keys_come_in_any_order(generated):
    rng = random.Random(0)
    for seed in range(300):
        tree = generated(seed)
        for style in ["case", "newtonsoft", "array", "serde", "aeson", "named"]:
            data = rearranged(json.loads(to_json(tree, style)), rng)
            assert from_json(json.dumps(data)) == tree, (seed, style)


def test_fields_that_were_alike_in_one_node_are_told_apart_in_the_next():
    for upper, expected in (None, n.Slice()), ({"Name": "n"}, n.Slice(upper=n.Name("n"))):
        text = json.dumps({"Slice": {"lower": None, "step": None, "upper": upper}})
        assert from_json(text) == expected
