"""Insert or replace one definition in a hand-written file.

libcst finds the place, and whole lines are then spliced into the original bytes,
so nothing else passes through a parser, a printer or a codec.
"""

from __future__ import annotations

import codecs
import io
import os
import re
import tokenize
from typing import Any, TypeVar

from compilerkit_core.diagnostics import Diagnostic, DiagnosticError
from compilerkit_core.files import StrPath, file_error, read_bytes, write_atomic
from compilerkit_core.source import Source
from py_astgen import nodes as n
from py_astgen.cst import outline
from py_astgen.errors import TreeError
from py_astgen.names import Imported
from py_astgen.outline import Entry
from py_astgen.printer import roots
from py_astgen.printer.blocks import DEFINITIONS
from py_astgen.printer.marks import flatten
from py_astgen.printer.state import Printer, Scope, Version
from py_astgen.readers.bridge import BRIDGE
from py_astgen.readers.python import source_of
from py_astgen.schema import descendants
from py_astgen.source import parse_version, print_tree, to_source, wrapped

Text = TypeVar("Text", str, bytes)

_NEWLINE = re.compile(rb"\r\n|\r|\n")
_HEADER_COMMENT = re.compile(r"#!|#.*?coding[:=]")


def put_definition(
    text: Text,
    definition: object,
    *,
    inside: str | None = None,
    rename: bool = False,
    width: int | None = 88,
    min_version: Version | str | None = None,
    filename: str = "<string>",
) -> Text:
    """`text` with `definition` in place of the one of the same name, or else added.

    A definition is a function, a class, a type alias or an assignment to one name.
    `inside` is the dotted name of the class that it belongs to.
    """
    file = _File(text, filename)
    node = BRIDGE.convert(definition, "stmt")
    siblings = file.members(inside)
    name = to_source(n.Name(_defined_name(node)), rename, None)
    old = file.find(siblings, name, node)
    margin = file.margin(siblings[0].first) if inside else ""

    def prepare(p: Printer) -> None:
        p.indent = file.outline.indent
        p.scope = Scope("module", p.root, None)
        if inside:
            p.scope = Scope("class", n.ClassDef(inside, body=[node]), p.scope)
        p.reserved = file.words_outside(old)
        p.names.update(file.known_imports(node))

    p = print_tree(node, rename, parse_version(min_version), prepare, margin)
    lines = flatten("\n".join(wrapped(p, p.lines, width))).split("\n")
    if old:
        file.replace(old, lines)
    else:
        file.insert(siblings, lines, margin, type(node) in DEFINITIONS)
    if p.imports:
        file.add_imports(flatten("\n".join(wrapped(p, roots.import_lines(p), width))).split("\n"))
    data = file.bom + b"".join(file.lines)
    return data.decode("utf-8", "surrogatepass") if isinstance(text, str) else data


def update_file(
    path: StrPath,
    definition: object,
    *,
    inside: str | None = None,
    rename: bool = False,
    width: int | None = 88,
    min_version: Version | str | None = None,
) -> bool:
    """`put_definition` on a file, which is written only if it changes. Tells whether it did."""
    old = read_bytes(path)
    new = put_definition(
        old,
        definition,
        inside=inside,
        rename=rename,
        width=width,
        min_version=min_version,
        filename=os.fspath(path),
    )
    if new != old:
        write_atomic(path, new)
    return new != old


def _defined_name(node: Any) -> str:
    if type(node) in DEFINITIONS:
        return node.name  # type: ignore[no-any-return]
    match node:
        case n.Assign([n.Name(name)]) | n.AnnAssign(n.Name(name)) | n.TypeAlias(n.Name(name)):
            return name
    reason = "expected a function, a class, a type alias or an assignment to one name"
    raise TreeError("wrong-type", f"{reason}, found `{type(node).__name__}`")


class _File:
    """A file's lines as bytes, beside its outline. Edit from the bottom up."""

    def __init__(self, text: str | bytes, name: str) -> None:
        self.source: Source = source_of(text, name)
        self.outline = outline(self.source)
        if isinstance(text, str):
            data, self.encoding = text.encode("utf-8", "surrogatepass"), "utf-8"
        else:
            declared, _ = tokenize.detect_encoding(io.BytesIO(text).readline)
            data, self.encoding = text, declared.removesuffix("-sig")
        self.bom = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        self.lines = data[len(self.bom) :].splitlines(keepends=True)
        found = _NEWLINE.search(data)
        self.newline = found[0] if found else b"\n"

    def error(self, message: str, line: int = 1) -> DiagnosticError:
        return DiagnosticError(
            Diagnostic.error("cannot-edit", message, self.source.line_span(line))
        )

    def margin(self, line: int) -> str:
        text = self.source.line_text(line)
        return text[: len(text) - len(text.lstrip())]

    def members(self, inside: str | None) -> list[Entry]:
        entries = self.outline.entries
        for name in inside.split(".") if inside else ():
            named = [entry for entry in entries if entry.name == name]
            if len(named) != 1 or named[0].members is None:
                message = f"expected one class `{name}` with an indented body"
                raise self.error(message, named[-1].first if named else 1)
            entries = named[0].members
        return entries

    def find(self, siblings: list[Entry], name: str, node: Any) -> Entry | None:
        named = [entry for entry in siblings if entry.name == name]
        ours = [
            to_source(x, True, None) for x in getattr(node, "decorator_list", ()) if _is_plain(x)
        ]
        accessor = [text for text in ours if text.startswith(f"{name}.")]
        if accessor:
            # `@x.setter` goes beside the property `x`, not over it.
            named = [entry for entry in named if accessor[0] in entry.decorators]
        elif len(named) > 1:
            named = [entry for entry in named if entry.decorators == ours] or named
        if len(named) > 1:
            raise self.error(f"`{name}` is defined more than once", named[1].first)
        if named and named[0].shares_line:
            raise self.error(f"`{name}` shares its line with another statement", named[0].first)
        return named[0] if named else None

    def words_outside(self, old: Entry | None) -> set[str]:
        """What a fresh name must avoid. The text to be replaced does not count."""
        lines = self.source.text.split("\n")
        if old:
            del lines[old.first - 1 : old.last]
        code = [line for line in lines if not line.lstrip().startswith("#")]
        return set(re.findall(r"\w+", "\n".join(code)))

    def leading(self) -> list[Entry]:
        """The docstring and the imports that come before all other code."""
        entries = self.outline.entries
        count = int(bool(entries) and entries[0].kind == "string")
        while count < len(entries) and entries[count].kind == "import":
            count += 1
        return entries[:count]

    def known_imports(self, node: n.stmt) -> dict[str, str]:
        """The `imported` names that the file has already, unless the new code hides them."""
        present = {key: local for entry in self.leading() for key, local in entry.imports.items()}
        held = [
            getattr(x, field, None)
            for x in descendants(node)
            for field in ("id", "arg", "name", "asname", "rest")
        ]
        used = {name for name in held if type(name) is str}
        used |= {entry.name for entry in self.outline.entries if entry.name}
        return {
            name: local
            for name in held
            if isinstance(name, Imported)
            and (local := present.get((name.module, name.member)))
            and local.partition(".")[0] not in used
        }

    def encoded(self, lines: list[str]) -> list[bytes]:
        try:
            return [line.encode(self.encoding) + self.newline for line in lines]
        except UnicodeEncodeError as error:
            message = f"the file's encoding, {self.encoding}, has no {error.object[error.start]!r}"
            raise file_error("cannot-edit", self.source.name, message) from None

    def replace(self, old: Entry, lines: list[str]) -> None:
        new = self.encoded(lines)
        start, end = old.first - 1, old.last
        # The outline leaves out comments around a statement; ours from an earlier run go too.
        above, below = _comment_count(lines), _comment_count(lines[::-1])
        if above <= start and _same(self.lines[start - above : start], new[:above]):
            start -= above
        if below and _same(self.lines[end : end + below], new[-below:]):
            end += below
        if old.kind != "definition" and "#" not in lines[-1]:
            new[-1] = new[-1].rstrip(b"\r\n") + self.trailing_comment(old)
        last = self.lines[end - 1]
        new[-1] = new[-1].rstrip(b"\r\n") + last[len(last.rstrip(b"\r\n")) :]
        if not _same(self.lines[start:end], new):
            self.lines[start:end] = new

    def trailing_comment(self, entry: Entry) -> bytes:
        rows = [self.source.line_text(line) + "\n" for line in range(entry.first, entry.last + 1)]
        for token in tokenize.generate_tokens(io.StringIO("".join(rows).lstrip()).readline):
            if token.type == tokenize.COMMENT and token.start[0] == len(rows):
                code = rows[-1].rstrip("\n").removesuffix(token.string)
                return (code[len(code.rstrip()) :] + token.string).encode(self.encoding)
        return b""

    def insert(self, siblings: list[Entry], lines: list[str], margin: str, spaced: bool) -> None:
        gap = [""] * (1 if margin else 2)
        if not margin and siblings and siblings[-1].kind == "main":
            at = siblings[-1].first - 1
            floor = siblings[-2].last if len(siblings) > 1 else 0
            while at > floor and self.is_movable_comment(at):
                at -= 1
            self.splice(at, lines + gap)
            return
        at = siblings[-1].last if margin else len(self.lines)
        while margin and self.source.line_text(at + 1).startswith(margin):
            at += 1
        blank = sum([not line.strip() for line in self.lines[max(0, at - len(gap)) : at]])
        if not at or not (spaced or (siblings and siblings[-1].kind != "other")):
            gap = []
        self.splice(at, gap[blank if gap and not self.lines[at - 1].strip() else 0 :] + lines)

    def is_movable_comment(self, line: int) -> bool:
        text = self.source.line_text(line)
        return text.startswith("#") and not (line <= 2 and _HEADER_COMMENT.match(text))

    def add_imports(self, lines: list[str]) -> None:
        if leading := self.leading():
            self.splice(leading[-1].last, [""] * (leading[-1].kind == "string") + lines)
            return
        at = 0
        while at < 2 and _HEADER_COMMENT.match(self.source.line_text(at + 1)):
            at += 1
        self.splice(at, [*lines, "", ""])

    def splice(self, at: int, lines: list[str]) -> None:
        if at and not self.lines[at - 1].endswith((b"\n", b"\r")):
            self.lines[at - 1] += self.newline
        self.lines[at:at] = self.encoded(lines)


def _is_plain(decorator: n.expr) -> bool:
    return not any([isinstance(getattr(x, "id", None), Imported) for x in descendants(decorator)])


def _comment_count(lines: list[str]) -> int:
    """How many of the first lines are comments or blank."""
    return next(i for i, line in enumerate(lines) if line.strip()[:1] not in ("", "#"))


def _same(old: list[bytes], new: list[bytes]) -> bool:
    return [line.rstrip(b"\r\n") for line in old] == [line.rstrip(b"\r\n") for line in new]
