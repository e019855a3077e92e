"""What all five commands do alike: diagnostics, users' files, and a hostile environment."""

import json
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pytest


class Job(NamedTuple):
    command: list[str]
    suffix: str
    right: str
    output: str
    wrong: str
    """With a mistake on line 2."""


JOBS = {
    "ocaml": Job(
        ["caml-llvm", "run"],
        ".ml",
        'let x = "é"\nlet () = print_endline x\n',
        "é\n",
        "let x = 1\nlet y = x +. 2.\n",
    ),
    "python": Job(
        ["transpile-hooks", "run"], ".py", 'x = "é"\nprint(x)\n', "é\n", "x = 1\neval('x')\n"
    ),
    "lua": Job(
        ["lua-embed", "run"],
        ".lua",
        'local x = "é"\nprint(x)\n',
        "é\n",
        "local x = 1\nlocal y = = 2\n",
    ),
    "sexp": Job(
        ["spec-edsl", "show"],
        ".sexp",
        '; a comment\n(say :text "é")\n',
        "say(text='é')\n",
        "(a)\n(b :c)\n",
    ),
    "json": Job(["py-astgen", "render"], ".json", '["Name",\n "é"]\n', "é\n", '["Name",\n 1]\n'),
}
each_job = pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)


@pytest.fixture
def attempt(job, tool, tmp_path):
    def attempt(text, *options, name="main", **keywords):
        if text is not None:
            (tmp_path / (name + job.suffix)).write_bytes(text.encode())
        return tool(*job.command, *options, name + job.suffix, check=False, **keywords)

    return attempt


@each_job
def test_a_mistake_has_one_shape_in_every_format(job, attempt):
    runs = {
        f: attempt(job.wrong, "--error-format", f) for f in ("json", "short", "github", "human")
    }
    assert {(done.returncode, done.stdout) for done in runs.values()} == {(1, "")}

    error = json.loads(runs["json"].stderr)
    assert list(error) == ["severity", "code", "message", "primary", "secondary", "notes", "help"]
    code, message, at = error["code"], error["message"], error["primary"]
    assert re.fullmatch("[a-z]+(-[a-z]+)*", code)
    assert (at["file"], at["line"]) == ("main" + job.suffix, 2)

    place = f"{at['file']}:2:{at['column']}"
    assert runs["short"].stderr.startswith(f"{place}: error[{code}]: {message}")
    assert runs["github"].stderr.startswith(f"::error file={at['file']},line=2,col={at['column']},")
    assert runs["human"].stderr.startswith(f"error[{code}]: {message}\n --> {place}\n")
    assert f"2 | {job.wrong.splitlines()[1]}\n" in runs["human"].stderr


@each_job
def test_a_file_as_windows_saves_it(job, attempt):
    done = attempt("\ufeff" + job.right.replace("\n", "\r\n"), name="mon été", env={"LC_ALL": "C"})
    assert done.stdout.endswith(job.output), done.stderr


@each_job
def test_a_file_in_utf16_is_refused_by_name(job, attempt, tmp_path):
    (tmp_path / ("main" + job.suffix)).write_text(job.right, encoding="utf-16")
    done = attempt(None, "--error-format", "short")
    assert done.returncode == 1
    assert re.fullmatch(rf"main\{job.suffix}:1:1: error.*UTF-8.*\n", done.stderr)


@each_job
def test_a_missing_file(job, attempt):
    done = attempt(None, "--error-format", "short")
    assert done.returncode == 1
    assert re.fullmatch(rf"main\{job.suffix}:1:1: error\[.*No such file.*\n", done.stderr)


@each_job
def test_a_closed_pipe(job, attempt, tool):
    reading, writing = os.pipe()
    os.close(reading)
    done = attempt(job.right, stdout=writing)
    helped = tool(job.command[0], "--help", stdout=writing, check=False)
    os.close(writing)
    assert (done.stderr, helped.stderr) == ("", "")


@each_job
def test_closed_streams(job, attempt):
    done = attempt(job.right, preexec_fn=lambda: os.closerange(0, 2))
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    "command", ["transpile-hooks build", "py-astgen parse", "spec-edsl migrate"]
)
def test_python_too_deep_for_its_parser(command, tool, tmp_path):
    (tmp_path / "deep.py").write_text("x = 1" + " + y" * 200_000)
    done = tool(*command.split(), "--error-format", "short", "deep.py", check=False)
    assert done.stderr.startswith("deep.py:1:1: error[too-deep]")


@each_job
def test_a_shared_cache_that_starts_empty_and_ends_corrupt(job, attempt, tmp_path):
    cache = {"COMPILERKIT_CACHE_DIR": str(tmp_path / "cache")}
    (tmp_path / ("main" + job.suffix)).write_text(job.right, encoding="utf-8")
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: attempt(None, env=cache), range(2)))
    for entry in (tmp_path / "cache").glob("*/*"):
        entry.write_bytes(entry.read_bytes()[::2])
    runs.append(attempt(None, env=cache))
    assert [done.stdout.endswith(job.output) for done in runs] == [True] * 3


@each_job
def test_help_imports_nothing_heavy(job, tool):
    module = job.command[0].replace("-", "_")
    imports = tool(sys.executable, "-X", "importtime", "-m", module, "--help").stderr
    assert not re.search(
        r"\| +(lark|llvmlite|libcst|lupa|bytecode|jinja2|yaml)$", imports, re.MULTILINE
    )


@each_job
def test_ctrl_c(job, tmp_path):
    os.mkfifo(source := tmp_path / ("main" + job.suffix))
    command = [sys.executable, "-m", job.command[0].replace("-", "_"), *job.command[1:], source]
    process = subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    # Opening the pipe waits until the command does.
    with source.open("w"):
        process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"", 130)
