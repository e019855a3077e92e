"""Warnings for missing and unused cases."""

import itertools
import random

import pytest

from caml_llvm.units.load import check_sources
from compilerkit_core.source import Source


def warnings(text):
    return check_sources([Source("main.ml", text)]).warnings


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        ("let f = function [] | [_] -> 0", "_ :: _ :: _"),
        ("let f = function Some (0, _) | None -> 0", "Some (1, _)"),
        ("let f = function 'a' .. 'y' -> 0", "'z'"),
        ('let f = function "" -> 0', '"*"'),
        ("let f = function [||] -> 0", "[|_|]"),
        ("let f { contents = true } = 0", "{contents = false}"),
        ("let f (x : [ `A | `B of int ]) = match x with `A -> 0", "`B _"),
        ("let f = function x when x -> 0", "_"),
        ("type _ t = A : int t | B : bool t | C : int t let f (A : int t) = 0", "C"),
    ],
)
def test_missing_case(text, missing):
    (warning,) = warnings(text)
    assert warning.code == "partial-match"
    assert f"`{missing}`" in warning.message


@pytest.mark.parametrize(
    "text",
    [
        "let f = function '\\000' .. 'a' -> 0 | 'b' .. '\\255' -> 1",
        "let f = function `A -> 0 | `B _ -> 1",
        "type _ t = A : int t | B : bool t let f (type a) (x : a t * a t) = "
        "match x with A, A -> 0 | B, B -> 1",
        "type e = | let f (None : e option) = 0",
        'let[@warning "-8"] f = function 0 -> 0',
        'let f x = (match x with 0 -> 0) [@ocaml.warning "-partial-match"]',
        '[@@@warning "-a"] let f = function _ -> 0 | 1 -> 1',
    ],
)
def test_no_warning(text):
    assert warnings(text) == []


def test_an_attribute_holds_only_where_it_stands():
    text = 'module M = struct [@@@warning "-8"] let f 0 = 0 end\nlet g 0 = 0'
    assert [warning.primary.span.line for warning in warnings(text)] == [2]


def test_unused_alternative():
    (warning,) = warnings("let f = function 1 -> 0 | 2 | 1 -> 1 | _ -> 2")
    assert (warning.code, warning.primary.span.column) == ("redundant-subpat", 31)


def test_case_swallowed_by_an_inner_match():
    text = "let f x y = match x with\n| 0 -> match y with _ -> 1\n| _ -> 2"
    partial, unused = warnings(text)
    assert (partial.code, unused.code) == ("partial-match", "redundant-case")
    assert "inner `match` on line 2" in unused.help


OPTIONS = {"None", "Some true", "Some false"}
ATOMS = {name: {name} for name in sorted(OPTIONS)} | {
    "_": OPTIONS,
    "Some _": OPTIONS - {"None"},
    "(None | Some true)": OPTIONS - {"Some false"},
}


@pytest.mark.parametrize("seed", range(60))
def test_agrees_with_trying_every_value(seed):
    rng = random.Random(seed)
    rows = [rng.choices(list(ATOMS), [1, 1, 1, 4, 2, 2], k=3) for _ in range(rng.randint(1, 9))]
    left, unused = set(itertools.product(OPTIONS, repeat=3)), []
    for line, row in enumerate(rows, 2):
        matched = left & set(itertools.product(*[ATOMS[atom] for atom in row]))
        left -= matched
        unused += [] if matched else [line]
    cases = "".join([f"\n| {', '.join(row)} -> 0" for row in rows])
    found = warnings("let f : bool option * bool option * bool option -> int = function" + cases)
    assert [w.primary.span.line for w in found if w.code == "redundant-case"] == unused
    assert any([w.code == "partial-match" for w in found]) == bool(left)
