import json

import pytest

from compilerkit_core.cli import Command
from compilerkit_core.diagnostics import Diagnostic, DiagnosticError, Label, closest
from compilerkit_core.render import render
from compilerkit_core.source import Source

SOURCE = Source("a, b.ml", "let x = 1\nlet y = if x then 0 else 2.5\n")
MISMATCH = Diagnostic.error(
    "mismatch",
    "the branches differ",
    Label(SOURCE.span(35, 38), "a float"),
    secondary=[Label(SOURCE.span(28, 29), "an int")],
    note="100% of them must agree",
    help="write `0.`",
)


def test_human():
    assert render([MISMATCH]).splitlines() == [
        "error[mismatch]: the branches differ",
        " --> a, b.ml:2:26",
        "  |",
        "2 | let y = if x then 0 else 2.5",
        "  |                   -      ^^^ a float",
        "  |                   |",
        "  |                   an int",
        "  = note: 100% of them must agree",
        "  = help: write `0.`",
    ]


def test_one_line_formats():
    assert render([MISMATCH], "short") == (
        "a, b.ml:2:26: error[mismatch]: the branches differ; a float; write `0.`\n"
    )
    assert render([MISMATCH], "github") == (
        "::error file=a%2C b.ml,line=2,col=26,endLine=2,endColumn=29,title=mismatch::"
        "the branches differ%0Aa float%0Awrite `0.`%0A100%25 of them must agree\n"
    )
    data = json.loads(render([MISMATCH], "json"))
    assert (data["code"], data["primary"]["line"], data["secondary"][0]["column"]) == (
        "mismatch",
        2,
        19,
    )


def test_carets_allow_for_tabs_and_wide_characters():
    source = Source("a", "\t漢字 bad")
    *_, text, carets = render([Diagnostic.error("e", "m", source.span(4, 7))]).splitlines()
    assert (text, carets) == ("1 |     漢字 bad", "  |          ^^^")


def test_a_long_line_is_cut_around_the_label():
    source = Source("a", "x" * 100_000 + "BAD" + "x" * 100_000)
    *_, text, carets = render(
        [Diagnostic.error("e", "m", source.span(100_000, 100_003))]
    ).splitlines()
    assert len(text) < 200
    assert text.index("BAD") == carets.index("^^^")


@pytest.mark.parametrize("format", ["human", "short", "json", "github"])
def test_users_text_cannot_drive_the_terminal(format):
    source = Source("a", "\x1b[2J")
    assert "\x1b" not in render([Diagnostic.error("e", "\x1b[2J", source.span(0, 1))], format)


@pytest.mark.parametrize(
    "name, expected", [("lenght", "length"), ("Length", "length"), ("mpa", "map"), ("zebra", None)]
)
def test_closest(name, expected):
    assert closest(name, ["length", "map", "filter"]) == expected


@pytest.mark.parametrize(
    "argv", [["go", "--error-format", "short"], ["--error-format=short", "go"]]
)
def test_a_command_reports_without_colour_or_traceback(argv, capsys):
    def fail(arguments):
        raise DiagnosticError(MISMATCH)

    command = Command("tool", "A tool.", "1")
    command.add("go", fail, "fail")
    assert command.main(argv) == 1
    assert capsys.readouterr() == ("", render([MISMATCH], "short"))
