"""Runs the examples in the manual: each page from top to bottom, in a fresh folder.

A block with `title="path"` is written to that file. A `python` block is run, as
a doctest if it has prompts. In a `console` block, each `$ ` line is run and its
output compared with the lines below it, where `...` matches anything.
"""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FENCE = re.compile(r"^(`{3,})(\w*)([^\n`]*)\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in sorted(
        [*ROOT.glob("*.md"), *ROOT.glob("packages/*/README.md"), *ROOT.glob("docs/**/*.md")]
    )
    if re.search(r"^`{3,}(python|console)", page.read_text(encoding="utf-8"), re.MULTILINE)
]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_examples(page, tmp_path):
    # In a process of its own, since examples import their own files and install hooks.
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    done = subprocess.run(
        [sys.executable, __file__, page],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_links_lead_to_files():
    broken = [
        f"{page.relative_to(ROOT)}: {target}"
        for page in [
            *ROOT.glob("*.md"),
            *ROOT.glob("packages/*/README.md"),
            *ROOT.glob("docs/**/*.md"),
        ]
        for target in re.findall(r"\]\(([\w./-]+)(?:#[^)]*)?\)", prose(page))
        if not (page.parent / target).exists()
    ]
    assert broken == []


def prose(page):
    return re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text(encoding="utf-8")))


def run_page(page):
    text = page.read_text(encoding="utf-8")
    sys.path.insert(0, os.getcwd())
    module = sys.modules["example"] = type(sys)("example")
    for block in FENCE.finditer(text):
        _, language, info, code = block.groups()
        line = text.count("\n", 0, block.start()) + 1
        if title := re.search(r'title="([^"]+)"', info):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(title[1]).write_text(code, encoding="utf-8")
        elif language == "console":
            run_console(code, f"{page}:{line}")
        elif language == "python" and ">>>" in code:
            test = doctest.DocTestParser().get_doctest(code, {}, page.name, str(page), line)
            test.globs = vars(module)
            assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
        elif language == "python":
            exec(compile("\n" * line + code, str(page), "exec"), vars(module))


def run_console(code, place):
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", code, re.MULTILINE):
        done = subprocess.run(
            command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
        )
        matches = doctest.OutputChecker().check_output(expected, done.stdout, FLAGS)
        assert matches, f"{place}: $ {command}\nexpected:\n{expected}\ngot:\n{done.stdout}"


if __name__ == "__main__":
    run_page(Path(sys.argv[1]))
