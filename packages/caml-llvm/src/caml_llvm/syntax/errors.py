"""Explains a syntax error, by finding the one missing token that lets parsing go on."""

from __future__ import annotations

from caml_llvm.syntax.lexer import END, KEYWORDS, Tokens
from caml_llvm.syntax.tables import Tables
from compilerkit_core.diagnostics import Diagnostic, DiagnosticError, Label
from compilerkit_core.source import Source, Span

_OPENERS = {
    "in": ("let", "LETOP"),
    ")": ("(",),
    "]": ("[", "[<", "[>", "[@", "[@@", "[@@@", "[%", "[%%"),
    "|]": ("[|",),
    "}": ("{",),
    "done": ("for", "while"),
    "end": ("begin", "struct", "sig", "object"),
    "then": ("if",),
    "with": ("match", "try"),
    "do": ("for", "while"),
}
"""Tokens that are often forgotten, and the tokens that call for them."""
_REPAIRS = (*_OPENERS, "->", "=", ";", "|", "of", ":")
_SEPARATORS = (";", "|", "then", "do", "->")
_ATOMS = ("LIDENT", "NUMBER", "STRING", "(")
_LOOKAHEAD = 16
"""Repairs are ranked by how many of the next tokens they let the parser read, up to this."""
_EXPECTATIONS = {
    "if": "an expression",
    "struct": "a module",
    "sig": "a module type",
    ";;": None,
    "->": "`->`",
    "'": "a type",
    "=": "`=`",
    "lazy": "a pattern",
    ")": None,
    "LIDENT": "a name that starts in lower case",
    "UIDENT": "a name that starts with a capital",
}
"""If no repair works: what was expected, by the first of these tokens that could have come."""


class _Recogniser:
    """The parser without its trees. The stack holds states, and where each one's text starts."""

    def __init__(self, tables: Tables, start_rule: str, stack: list[tuple[int, int]]) -> None:
        self.tables = tables
        self.start_rule = start_rule
        self.stack = stack

    def copy(self) -> _Recogniser:
        return _Recogniser(self.tables, self.start_rule, self.stack[:])

    def feed(self, kind: str, index: int) -> bool:
        actions, stack = self.tables.actions, self.stack
        while (action := actions[stack[-1][0]].get(kind)) is not None:
            if action >= 0:
                stack.append((action, index))
                return True
            name, length = self.tables.rules[~action][:2]
            first = stack[-length][1] if length else index
            del stack[len(stack) - length :]
            stack.append((actions[stack[-1][0]][name], first))
            if kind == END and stack[-1][0] == self.tables.last_states[self.start_rule]:
                return True
        return False

    def takes(self, kind: str) -> bool:
        return self.copy().feed(kind, 0)

    def progress(self, tokens: Tokens, index: int) -> int:
        upcoming = tokens[index : index + _LOOKAHEAD]
        for count, token in enumerate(upcoming):
            if not self.feed(token[0], index + count):
                return count
        return _LOOKAHEAD


def syntax_error(
    source: Source, tokens: Tokens, index: int, tables: Tables, start_rule: str
) -> DiagnosticError:
    """The error for `tokens[index]`, which the parser cannot take."""
    kind, value, start, end = tokens[index]
    if isinstance(value, Diagnostic):
        return DiagnosticError(value)
    before = _Recogniser(tables, start_rule, [(tables.first_states[start_rule], 0)])
    recent = {}
    for position in range(index):
        if position >= index - _LOOKAHEAD // 2:
            recent[position] = before.copy()
        before.feed(tokens[position][0], position)
    span = Span(source, start, end)
    found = "the end of the file" if kind == END else f"`{span.text.splitlines()[0][:30]}`"
    expected = next((text for sign, text in _EXPECTATIONS.items() if before.takes(sign)), None)
    secondary = []
    hint = _hint(tokens, index, before)
    repair, reach = _best_repair(before, tokens, index)
    earlier = None if reach == _LOOKAHEAD else _earlier_repair(source, recent, tokens)
    if earlier is not None:
        expected, secondary, hint = None, [earlier], None
    elif hint is None and repair is not None:
        expected, secondary = f"`{repair}`", _opener(source, before, tokens, repair)
        if repair == "in" and secondary:
            hint = _stray_semicolon(tokens, secondary[0].span)
    secondary += _loop_body(source, before, tokens)
    message = f"expected {expected}, found {found}" if expected else f"did not expect {found}"
    return DiagnosticError(
        Diagnostic.error(
            "syntax-error", f"syntax error: {message}", span, secondary=secondary, help=hint
        )
    )


def _best_repair(before: _Recogniser, tokens: Tokens, index: int) -> tuple[str | None, int]:
    """The token to insert at the error, and how many more can then be read."""
    best, best_score = None, 0
    for repair in _REPAIRS:
        trial = before.copy()
        if not trial.feed(repair, index):
            continue
        # After `let x = 1 let y`, an `in` is missing whether or not that one is enough.
        score = 2 * trial.progress(tokens, index) + (repair in _OPENERS and not before.takes(";;"))
        if repair == "in" and score < 2 and not _is_unfinished(trial, tokens):
            continue
        if score > best_score:
            best, best_score = repair, score
    return best, best_score // 2


def _earlier_repair(source: Source, recent: dict[int, _Recogniser], tokens: Tokens) -> Label | None:
    """A missing separator goes unnoticed at first, since what follows reads as more arguments."""
    spans = {position: Span(source, *tokens[position][2:]) for position in recent}
    starts_line = {
        p: p > 0 and "\n" in source.text[tokens[p - 1][3] : tokens[p][2]] for p in recent
    }
    for position in sorted(recent, key=lambda p: (starts_line[p], p), reverse=True):
        for repair in _SEPARATORS:
            trial = recent[position].copy()
            if trial.feed(repair, position) and trial.progress(tokens, position) == _LOOKAHEAD:
                return Label(spans[position], f"is a `{repair}` missing before this?")
    return None


def _is_unfinished(after_in: _Recogniser, tokens: Tokens) -> bool:
    """Whether the `let` that was just given an `in` lies inside another phrase."""
    first = after_in.stack[-2][1]
    return first > 0 and tokens[first - 1][0] not in (";;", "struct")


def _opener(source: Source, before: _Recogniser, tokens: Tokens, repair: str) -> list[Label]:
    trial = before.copy()
    trial.feed(repair, len(tokens) - 1)
    # The phrase just before a closing bracket may itself start with an opening one.
    for _, first in reversed(trial.stack[1 : -1 if repair == "in" else -2]):
        kind, _, start, end = tokens[first]
        if kind in _OPENERS.get(repair, ()):
            span = Span(source, start, end)
            return [Label(span, f"this `{span.text}` has no `{repair}`")]
    return []


def _loop_body(source: Source, before: _Recogniser, tokens: Tokens) -> list[Label]:
    """OCaml blames the start of a loop's body, if the error comes where that could end."""
    trial = before.copy()
    if not trial.feed("done", len(tokens) - 1):
        return []
    return [Label(Span(source, *tokens[trial.stack[-2][1]][2:]), "the loop's body starts here")]


def _stray_semicolon(tokens: Tokens, let: Span) -> str | None:
    """A `let` at the margin was meant as a new definition, but after `;` it is a local one."""
    index = next(i for i, token in enumerate(tokens) if token[2] == let.start)
    if index == 0 or tokens[index - 1][0] != ";" or let.column > 1:
        return None
    line = let.source.position(tokens[index - 1][2])[0]
    return f"the `;` that ends line {line} makes this `let` part of that expression: remove it"


def _hint(tokens: Tokens, index: int, before: _Recogniser) -> str | None:
    kind = tokens[index][0]
    previous = tokens[index - 1][0] if index else ""
    if kind == "else" and previous == ";":
        return "remove the `;` before `else`"
    if kind == "else" and previous != "then":
        return "to put several statements after `then`, wrap them in `begin ... end`"
    if (
        kind in KEYWORDS
        and before.takes("LIDENT")
        and previous in ("let", "rec", "and", "fun", "{", ".")
    ):
        return f"`{kind}` is a keyword, so it cannot be a name"
    if kind in ("if", "for", "while", "match", "try", "in") and before.takes(";;"):
        return "at top level, a statement needs `let () =` or `;;` before it"
    if index > 1 and tokens[index - 2][0] == "type" and previous == "UIDENT":
        return "a type's name starts in lower case"
    if index > 1 and tokens[index - 2][0] == "UIDENT" and previous != "." and kind in _ATOMS:
        return "a constructor takes one argument: write `C (a, b)` for two, or `C (f x)` for a call"
    if kind == "<-":
        return "`<-` sets a field or an element; a `ref` is set with `:=`"
    return None
