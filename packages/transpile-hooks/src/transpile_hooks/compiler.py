"""The pipeline: Python → IR, with the plugins' changes → ESTree → JavaScript."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

from compilerkit_core.depth import deep_recursion
from compilerkit_core.files import replacing
from compilerkit_core.garbage import collector_paused
from compilerkit_core.passes import Pass, PassRunner
from compilerkit_core.source import Source
from transpile_hooks import ir
from transpile_hooks.analysis.inference import Facts
from transpile_hooks.backend.bundle import Bundle, bundle
from transpile_hooks.backend.printer import Printer
from transpile_hooks.backend.sourcemap import source_map, strip_marks
from transpile_hooks.errors import refuse
from transpile_hooks.exports.typescript import declarations
from transpile_hooks.frontend.modules import Finder
from transpile_hooks.frontend.program import ProgramBuilder
from transpile_hooks.hooks.host import PluginHost
from transpile_hooks.options import Options, read_options

StrPath = str | os.PathLike[str]


class Output(NamedTuple):
    """A compiled program. `path` is where it belongs: the source map's paths start there."""

    path: Path
    code: str
    source_map: str | None
    sources: tuple[Path, ...]
    """The user's files that it was made from."""
    declarations: str | None = None
    """TypeScript's declarations of the exports, if there are any."""


class Compilation:
    def __init__(
        self, entry: Path, options: Options, text: str | None, typed: bool = False
    ) -> None:
        self.options = options
        self.host = PluginHost(options, lambda *place: self.builder.member(*place))
        root, name = entry.parent, entry.stem
        if name == "__init__":
            root, name = entry.absolute().parent.parent, entry.absolute().parent.name
        self.finder = Finder([root, *[Path(path) for path in options.paths]], self.host.sources)
        source = None if text is None else Source(str(entry), text.replace("\r\n", "\n"))
        module = self.finder.load(name, entry, source)
        module.is_entry = True
        self.builder: ProgramBuilder = ProgramBuilder(self.finder, module, self.host, typed)
        suffix = ".cjs" if options.module == "commonjs" else ".mjs"
        self.path = Path(options.out_dir) / (name + suffix)

    def run(self, until: str | None = None) -> Any:
        passes = [
            Pass("ir", lambda builder: builder.build(self.options.exports)),
            Pass("estree", self._translate),
            Pass("print", self._print),
        ]
        return PassRunner().run(passes, self.builder, until=until)

    def _translate(self, program: ir.Program) -> Bundle:
        facts = Facts(program)
        for node in facts.survey.foreign:
            fallback = refuse("unknown-name", f"nothing supplies `{node.full_name}`", node.span)
            raise self.builder.foreign.get(node.full_name, fallback)
        return bundle(program, facts, self.options.module == "commonjs")

    def _print(self, result: Bundle) -> Output:
        printer = Printer()
        marked = printer.text(result.tree)
        code, mapping = strip_marks(marked), None
        if self.options.source_maps:
            mapping = source_map(marked, printer.spans, result.functions, self.path)
            code += f"//# sourceMappingURL={quote(self.path.name, errors='surrogateescape')}.map\n"
        modules = [m for m in self.finder.modules.values() if m and not m.is_library]
        declared = declarations(self.builder.interface) if self.builder.interface else None
        return Output(self.path, code, mapping, tuple([m.path for m in modules]), declared)


@contextmanager
def _room() -> Iterator[None]:
    """Trees are deep, and they all live to the end, so the cycle collector only wastes time."""
    with collector_paused(), deep_recursion(100_000):
        yield


def _options(entry: StrPath, changes: dict[str, Any]) -> Options:
    options = read_options(entry)._replace(**changes)
    if options.module not in ("esm", "commonjs"):
        raise refuse("bad-option", '`module` must be "esm" or "commonjs"', None)
    return options


def compile_file(entry: StrPath, **options: Any) -> Output:
    """Compile a program. `options` are fields of `Options`, and override `pyproject.toml`."""
    with _room():
        output: Output = Compilation(Path(entry), _options(entry, options), None).run()
    return output


def compile_source(text: str, filename: StrPath = "main.py", **options: Any) -> Output:
    """Compile a program from its text, as if that were the content of `filename`."""
    with _room():
        output: Output = Compilation(Path(filename), Options(**options), text).run()
    return output


def build(entry: StrPath, out_dir: StrPath | None = None, **options: Any) -> Output:
    """Compile a program and write it, with its source map and declarations."""
    output = compile_file(entry, **options, **({} if out_dir is None else {"out_dir": out_dir}))
    path = output.path
    files = {
        path: output.code,
        path.with_name(path.name + ".map"): output.source_map,
        # `tsc` looks for the first beside the module. A package's "types" may name the second.
        path.with_suffix(".d" + path.suffix.replace("js", "ts")): output.declarations,
        path.with_suffix(".d.ts"): output.declarations,
    }
    with ExitStack() as stack:
        for target, text in files.items():
            if text:
                draft = Path(stack.enter_context(replacing(target)))
                draft.write_text(text, encoding="utf-8", newline="\n")
    return output


def show(entry: StrPath, stage: Literal["ir", "estree", "js"], **options: Any) -> str:
    """The user's modules as an outline of the IR, or the whole program as ESTree or JavaScript."""
    from transpile_hooks.showing import ir_outline, standard_estree

    with _room():
        chosen = _options(entry, options)._replace(source_maps=False)
        result = Compilation(Path(entry), chosen, None, typed=stage == "ir").run(stage)
        if stage == "estree":
            return json.dumps(standard_estree(result.tree)) + "\n"
        return ir_outline(result) if stage == "ir" else str(result.code)
