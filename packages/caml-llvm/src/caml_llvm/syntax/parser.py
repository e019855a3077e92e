"""Parses a source file into a syntax tree, by running the grammar's LALR tables."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from itertools import accumulate
from operator import itemgetter
from typing import Any, NamedTuple, cast

from caml_llvm.syntax import ast, builders
from caml_llvm.syntax.lexer import END, Tokens, tokenize
from caml_llvm.syntax.limits import MAX_BRACKETS, MAX_DEPTH, too_deep
from caml_llvm.syntax.tables import RuleData, Tables, load_tables
from compilerkit_core.source import Source, Span

_BRACKETS = dict.fromkeys(("(", "[", "[|", "{", "begin", "struct", "sig", "object", "do"), 1)
_BRACKETS |= dict.fromkeys(("[<", "[>", "[@", "[@@", "[@@@", "[%", "[%%"), 1)
_BRACKETS |= dict.fromkeys((")", "]", "|]", "}", "end", "done"), -1)


class _Rule(NamedTuple):
    name: str
    length: int
    build: Callable[..., Any] | None
    """None if the rule only renames its one symbol."""
    operands: Callable[[list[Any]], Any]
    attributes: tuple[int, ...]


def parse_implementation(source: Source) -> ast.MStructure:
    """Parse an `.ml` file, or raise `DiagnosticError`."""
    return cast(ast.MStructure, _parse(source, "implementation"))


def parse_interface(source: Source) -> ast.MTSignature:
    """Parse an `.mli` file, or raise `DiagnosticError`."""
    return cast(ast.MTSignature, _parse(source, "interface"))


@cache
def _machine() -> tuple[Tables, list[_Rule]]:
    tables = load_tables()
    return tables, [_prepare(rule) for rule in tables.rules]


def _prepare(rule: RuleData) -> _Rule:
    name, length, alias, operands, attributes = rule
    if len(operands) > 1:
        fetch: Callable[[list[Any]], Any] = itemgetter(*operands)
    elif operands:
        fetch = itemgetter(slice(operands[0], operands[0] + 1 or None))
    else:
        fetch = itemgetter(slice(0))
    renames = not alias and length == 1 and len(operands) == 1
    return _Rule(name, length, None if renames else builders.named(alias), fetch, attributes)


def _parse(source: Source, start_rule: str) -> object:
    tables, rules = _machine()
    actions, last_state = tables.actions, tables.last_states[start_rule]
    tokens = tokenize(source)
    _check_brackets(source, tokens)
    state = tables.first_states[start_rule]
    states, starts = [state], [0]
    values: list[Any] = [None]
    previous_end = 0
    new = tuple.__new__
    for index, (kind, value, start, end) in enumerate(tokens):
        action = actions[state].get(kind)
        while action is not None and action < 0:
            name, length, build, operands, attributes = rules[~action]
            if build is None:
                state = states[-1] = actions[states[-2]][name]
            elif length:
                result = build(
                    new(Span, (source, starts[-length], previous_end)), *operands(values)
                )
                for position in attributes:
                    if values[position]:
                        result = builders.attach(result, values[position])
                if length > 1:
                    del states[1 - length :], values[1 - length :], starts[1 - length :]
                state = states[-1] = actions[states[-2]][name]
                values[-1] = result
            else:
                values.append(build(new(Span, (source, start, start)), *operands(values)))
                state = actions[state][name]
                states.append(state)
                starts.append(start)
            if state == last_state and kind == END:
                return values[-1]
            action = actions[state].get(kind)
        if action is None:
            from caml_llvm.syntax.errors import syntax_error

            raise syntax_error(source, tokens, index, tables, start_rule)
        state = action
        states.append(state)
        values.append(value)
        starts.append(start)
        previous_end = end
        if len(states) > 2 * MAX_DEPTH:
            raise too_deep("nested expressions", MAX_DEPTH, Span(source, start, end))
    raise AssertionError("no rule shifts the last token")


def _check_brackets(source: Source, tokens: Tokens) -> None:
    depths = list(accumulate([_BRACKETS.get(token[0], 0) for token in tokens]))
    if max(depths) > MAX_BRACKETS:
        _, _, start, end = tokens[depths.index(MAX_BRACKETS + 1)]
        raise too_deep("nested brackets", MAX_BRACKETS, Span(source, start, end))
