"""The LALR tables of `ocaml.lark`, as plain data that loads in a few milliseconds.

lark builds them, and is not even imported once they are cached.

A rule's operands are its nonterminals, its declared terminals, all its tokens if
it starts with `!`, and None for each absent `[...]`. Its alias names what to
make of them: a function in `builders`, or a class of `ast` in snake case.
Without an alias, a rule gives its one operand, a tuple of several, or None.
`ATTRIBUTE_RULES` are not operands: their attributes go onto the result.
"""

from __future__ import annotations

import marshal
import os
from typing import TYPE_CHECKING, NamedTuple

from compilerkit_core.cache import Cache, content_key

if TYPE_CHECKING:
    from lark.grammar import Rule

STARTS = ("implementation", "interface")
ATTRIBUTE_RULES = ("attrs", "end_attrs", "item_attrs")

RuleData = tuple[str, int, str, tuple[int, ...], tuple[int, ...]]
"""Name, length, alias, operands and attributes. The last two count back from the top of the
parser's stack; 0, its bottom, holds None."""


class Tables(NamedTuple):
    actions: list[dict[str, int]]
    """For each state and symbol: the next state, or `~n` to reduce by rule `n`."""
    rules: list[RuleData]
    first_states: dict[str, int]
    last_states: dict[str, int]


def load_tables() -> Tables:
    with open(os.path.join(os.path.dirname(__file__), "ocaml.lark"), encoding="utf-8") as file:
        grammar = file.read()
    with open(__file__, "rb") as this:
        key = content_key(grammar, this.read())
    cache = Cache("caml-grammar", limit=8 * 2**20)
    if data := cache.get(key):
        return Tables(*marshal.loads(data))
    tables = _build(grammar)
    cache.put(key, marshal.dumps(tuple(tables)))
    return tables


def _build(grammar: str) -> Tables:
    import lark
    from lark.parsers.lalr_analysis import Shift

    parser = lark.Lark(grammar, parser="lalr", lexer="basic", start=list(STARTS))
    table = parser.parser.parser._parse_table
    texts = {terminal.name: terminal.pattern.value for terminal in parser.terminals}
    numbers = {rule: number for number, rule in enumerate(parser.rules)}
    # A nonterminal and a keyword may be spelled alike.
    symbols = {str(rule.origin.name): f"<{rule.origin.name}>" for rule in parser.rules} | texts
    actions = [
        {
            symbols.get(symbol, str(symbol)): target if action is Shift else ~numbers[target]
            for symbol, (action, target) in table.states[state].items()
        }
        for state in range(len(table.states))
    ]
    rules = [_describe(rule, symbols[rule.origin.name]) for rule in parser.rules]
    return Tables(actions, rules, dict(table.start_states), dict(table.end_states))


def _describe(rule: Rule, name: str) -> RuleData:
    length = len(rule.expansion)
    symbols = iter(enumerate(rule.expansion, -length))
    operands, attributes = [], []
    for absent in rule.options.empty_indices or [False] * length:
        if absent:
            operands.append(0)
            continue
        position, symbol = next(symbols)
        if symbol.name in ATTRIBUTE_RULES:
            attributes.append(position)
        elif rule.options.keep_all_tokens or not getattr(symbol, "filter_out", False):
            operands.append(position)
    return name, length, str(rule.alias or ""), tuple(operands), tuple(attributes)
