"""Splits source text into tokens.

A keyword's or a symbol's kind is its own text; other kinds are the terminals
that `ocaml.lark` declares.
"""

from __future__ import annotations

import re
import unicodedata

from caml_llvm.syntax import literals
from compilerkit_core.diagnostics import Diagnostic, DiagnosticError
from compilerkit_core.source import Source, Span

END = "$END"
INVALID = "$INVALID"
"""Stands where the text stops making sense; its value is the diagnostic. It is the last token,
so that a syntax error before it is reported first."""

KEYWORDS = frozenset(
    """and as assert begin class constraint do done downto effect else end exception external
    false for fun function functor if in include inherit initializer lazy let match method module
    mutable new nonrec object of open private rec sig struct then to true try type val virtual
    when while with _""".split()  # noqa: SIM905
)
_INFIX_WORDS = ("asr", "land", "lor", "lsl", "lsr", "lxor", "mod", "or")
_WORDS = {word: word for word in KEYWORDS} | dict.fromkeys(_INFIX_WORDS, "INFIX")
_SYMBOLS = ("=", "<", ">", "*", "+", "-", "+.", "-.", "&", "%", "+=", "|", "->", "<-", "!", "#")
_OPERATORS = {text: text for text in (*_SYMBOLS, "~", "?")} | {"!=": "INFIX"}
_OPERATOR_KINDS = {"!": "PREFIX", "~": "PREFIX", "?": "PREFIX", "#": "HASHOP", ".": "DOTOP"}

_LOWER = "a-z_ß-öø-ÿœšž"
_UPPER = "A-ZÀ-ÖØ-ÞŒŠŽŸẞ"
_ACCENTS = "\u0300-\u0303\u0308\u030a\u030c\u0327"
_REST = f"[{_LOWER}{_UPPER}{_ACCENTS}0-9']*"
_SYMBOL = r"[-!$%&*+./:<=>?@^|~]"
_CHAR = r"""'(?:[^\\'\r]|\\[\\'"ntbr ]|\\\d\d\d|\\x[0-9a-fA-F]{2}|\\o[0-7]{3})'"""
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_QUOTED = r"\{(?:%%?[\w.']+[ \t]*)?[a-z_]*\|"

_TOKEN = re.compile(
    rf"""(?:[ \t\n\f]+|\r+\n|^\#[ \t]*\d{{1,18}}[ \t]*"[^"\n]*"[^\n]*)*+(?:
     (?P<binding_operator>(?:let|and)[-$&*+/<=>@^|][-!$%&*+/:=>?@^|]*)
    |(?P<word>[{_LOWER}]{_REST})
    |(?P<comment>\(\*)
    |(?P<quoted>{_QUOTED})
    |(?P<punctuation>[(),\]}}`]|;;?|\[(?:[|<>]|@{{1,3}}|%%?)?|\{{<?|\|\]|>\}}|:[:=>]?
        |\.\.|\.(?![-!$%&*+/:=>?@^|]))
    |(?P<UIDENT>[{_UPPER}]{_REST})
    |(?P<label>[~?](?:\\\#)?[{_LOWER}]{_REST}:)
    |(?P<operator>[!~?\#](?:{_SYMBOL}|\#)*|[-$%&*+./<=>@^|]{_SYMBOL}*)
    |(?P<NUMBER>(?:0[xX][0-9a-fA-F_]+(?:\.[0-9a-fA-F_]*)?(?:[pP][-+]?\d[\d_]*)?
        |\d[\d_]*(?:\.[\d_]*)?(?:[eE][-+]?\d[\d_]*)?)[\w']*)
    |(?P<STRING>{_STRING})
    |(?P<CHAR>{_CHAR})
    |(?P<quote>'(?!'|\\[^\#]))
    |(?P<raw>\\\#[{_LOWER}]{_REST})
    |(?P<end>\Z)
    |(?P<other>.))""",
    re.VERBOSE | re.DOTALL | re.MULTILINE | re.ASCII,
)
_IN_COMMENT = re.compile(
    rf"""\(\*|\*\)|{_STRING}|"|{_CHAR}|''|{_QUOTED}|[A-Za-z_][\w']*+""", re.DOTALL | re.ASCII
)
_LITERALS = {"NUMBER": literals.number, "STRING": literals.string, "CHAR": literals.character}

Tokens = list[tuple[str, object, int, int]]


def tokenize(source: Source) -> Tokens:
    """The kind, value, start and end of each token, up to `END` or `INVALID`."""
    tokens: Tokens = []
    position: int | None = 0
    try:
        while position is not None:
            position = _scan(source, position, tokens)
    except DiagnosticError as error:
        tokens.append((INVALID, error.diagnostic, len(source.text), len(source.text)))
    return tokens


def _scan(source: Source, position: int, tokens: Tokens) -> int | None:
    """Read up to a comment or a quoted string, and say where to go on."""
    add = tokens.append
    for match in _TOKEN.finditer(source.text, position):
        group = match.lastgroup or ""
        text = match[group]
        start, end = match.span(group)
        if not text.isascii() and group not in _LITERALS:
            text = unicodedata.normalize("NFC", text)
        if group == "word":
            add((_WORDS.get(text, "LIDENT"), text, start, end))
        elif group == "punctuation" or group == "quote":
            add((text, text, start, end))
        elif group == "operator":
            add((_OPERATORS.get(text) or _OPERATOR_KINDS.get(text[0], "INFIX"), text, start, end))
        elif group == "UIDENT":
            add((group, text, start, end))
        elif group in _LITERALS:
            add((group, _LITERALS[group](text, Span(source, start, end)), start, end))
        elif group == "label":
            label = text[:-1].lstrip("~").replace("\\#", "")
            add(("LABEL" if text[0] == "~" else "OPTLABEL", label, start, end))
        elif group == "binding_operator":
            add(("LETOP" if text[0] == "l" else "ANDOP", text, start, end))
        elif group == "raw":
            add(("LIDENT", text[2:], start, end))
        elif group == "comment":
            return _comment_end(source, start)
        elif group == "quoted":
            return _quoted_string(source, start, end, tokens)
        elif group == "end":
            add((END, None, start, end))
            break
        else:
            raise _stray_character(Span(source, start, end))
    return None


def _comment_end(source: Source, start: int) -> int:
    """Comments nest, and `*)` inside a string does not close one."""
    opened = [start]
    position = start + 2
    note = None
    while opened:
        match = _IN_COMMENT.search(source.text, position)
        if match is None or match[0] == '"':
            span = Span(source, opened[-1], opened[-1] + 2)
            if match is not None:
                line = source.position(match.start())[0]
                note = f'strings count inside comments, and the `"` on line {line} is never closed'
            hint = "write the operator with spaces: `( * )`"
            raise DiagnosticError(
                Diagnostic.error(
                    "unterminated-comment",
                    "this comment is never closed",
                    span,
                    note=note,
                    help=hint if source.text.startswith("(*)", span.start) else None,
                )
            )
        position = match.end()
        if match[0] == "(*":
            opened.append(match.start())
        elif match[0] == "*)":
            opened.pop()
        elif match[0][0] == "{":
            position = _quoted_string(source, match.start(), position, [])
    return position


def _quoted_string(source: Source, start: int, body: int, tokens: Tokens) -> int:
    """Read `{id|text|id}`, or `{%name id|text|id}`, whose text starts at `body`."""
    opening = source.text[start + 1 : body - 1]
    is_extension = opening.startswith("%")
    name, *delimiter = opening.split() or [""]
    closing = "|" + ("".join(delimiter) if is_extension else name) + "}"
    stop = source.text.find(closing, body)
    if stop < 0:
        message = f"this string is never closed by `{closing}`"
        raise literals.invalid("unterminated-string", message, Span(source, start, body))
    end = stop + len(closing)
    if is_extension:
        kind = "QUOTED_ITEM_EXTENSION" if name.startswith("%%") else "QUOTED_EXTENSION"
        tokens.append((kind, name.lstrip("%"), start, end))
    else:
        constant = literals.verbatim(source.text[body:stop], Span(source, start, end))
        tokens.append(("STRING", constant, start, end))
    return end


def _stray_character(span: Span) -> DiagnosticError:
    if span.text == '"':
        return literals.invalid("unterminated-string", "this string is never closed", span)
    if span.text == "'":
        return literals.invalid("invalid-literal", "this is not a valid character literal", span)
    if "\0" in span.source.text[:80]:
        message = "this is not UTF-8 text: the file may be UTF-16, or binary"
        return literals.invalid("illegal-character", message, span)
    if span.text == "\r":
        message = "a carriage return alone does not end a line: save the file with LF or CRLF"
        return literals.invalid("illegal-character", message, span)
    shown = f"`{span.text}` " if span.text.isprintable() else ""
    message = f"the character {shown}(U+{ord(span.text):04X}) cannot be used here"
    return literals.invalid("illegal-character", message, span)
