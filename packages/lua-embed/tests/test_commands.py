import enum
import json
import subprocess
import sys
from dataclasses import dataclass

import pytest

from lua_embed import Interpreter, Library, export, stdlib, stubs, userdata


def test_run_passes_arguments_input_and_status(command, tmp_path):
    (tmp_path / "my lib.lua").write_text("")
    (tmp_path / "helper.lua").write_text("return 'hélper'")
    (tmp_path / "main.lua").write_text(
        """
        print(require 'helper', arg[0], #arg, ...)
        io.write(io.read('n', 'n') + 1, io.read(), '\\n')
        for line in io.lines() do io.stdout:write('[', line, ']') end
        io.stderr:write('warning')
        pcall(os.exit, 3)""",
        encoding="utf-8",
    )
    done = command("run", "main.lua", "a b", "--flag", input="1 2 rest\nx\ny")
    assert done.stdout == "hélper\tmain.lua\t2\ta b\t--flag\n2 rest\n[x][y]"
    assert (done.stderr, done.returncode) == ("warning", 3)


def test_run_reports_errors_in_any_format(command, tmp_path):
    (tmp_path / "bad.lua").write_text("print(1)\nio.open('x')")
    done = command("run", "--error-format", "json", "bad.lua")
    assert (done.returncode, done.stdout) == (1, "1\n")
    assert json.loads(done.stderr)["primary"]["line"] == 2
    assert command("run", "--allow-files", "bad.lua").returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
@pytest.mark.parametrize(
    ("code", "flags", "message"),
    [
        ("local s = 'x' while true do s = s .. s end", [], "memory limit"),
        ("local function f() return 1 + f() end pcall(f)", [], "call depth"),
        ("while true do end", ["--time-limit", "0.2"], "time limit"),
        (
            "t = {} for i = 1, 1 << 20 do t[i * ((2 << 19) - 1)] = 1 end",
            ["--time-limit", "0.2"],
            "time limit",
        ),
    ],
)
def test_run_stops_a_runaway_script(command, code, flags, message):
    def cap():
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))

    done = command("run", *flags, "-", input=code, preexec_fn=cap)
    assert done.returncode == 1
    assert message in done.stderr and "Traceback" not in done.stderr


def test_repl(command):
    typed = "x = 2\nx *\n3, nil\nfunction f()\nreturn {1, a = 's'}\nend\nerror('no')\nx = = \nf()\n"
    done = command("repl", input=typed)
    assert done.stdout == '6\tnil\n{1, a = "s"}\n'
    assert done.stderr.count("error[") == 2


def test_the_library_does_not_import_the_generator():
    code = "import sys, lua_embed; lua_embed.Interpreter(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "lupa" in loaded.split()
    assert not {"turbohtml", "jinja2", "lark", "lua_embed.site"} & set(loaded.split())


class Mode(enum.Enum):
    FAST = "fast"


@dataclass
class Job:
    """Work to do."""

    name: str
    mode: Mode | None = None


@userdata(fields=["size"])
class Queue:
    size: int

    @export
    def push(self, job: Job, *after: str) -> tuple[int, bool]:
        """Add a job."""

    @export
    def __add__(self, other: "Queue") -> "Queue": ...


def make(end: int = 1) -> Queue:
    """A new queue."""


LIBRARY = stdlib.SAFE + Library("jobs", {"make": make, "limit": 3}, doc="Background work.")


def test_luals_stubs():
    text = stubs.luals(LIBRARY)
    for part in [
        "---Work to do.\n---@class Job\n---@field name string\n---@field mode? Mode",
        '---@alias Mode "fast"',
        "---@field size integer (read-only)\n---@operator add(Queue): Queue\n",
        "---Add a job.\n---@param job Job\n---@param ... string\n---@return integer\n"
        "---@return boolean\nfunction Queue:push(job, ...) end",
        "---Background work.\njobs = {}",
        "---@param end_? integer\n---@return Queue\nfunction jobs.make(end_) end",
        "---@type integer\njobs.limit = nil",
    ]:
        assert part in text
    assert "print" not in text
    Interpreter().dostring(text)


def test_markdown_page():
    text = stubs.markdown(LIBRARY)
    assert (
        "## jobs\n\nBackground work.\n\n- `jobs.make(end_?: integer) -> Queue`\n  A new queue."
        in text
    )
    assert "- `Queue:push(job: Job, ...: string) -> integer, boolean`" in text


def test_stubs_command(command, tmp_path):
    (tmp_path / "app.py").write_text("from lua_embed import Library\napi = Library('', {'n': 1})")
    assert "---@type integer\nn = nil" in command("stubs", "app:api").stdout
    assert "cannot load" in command("stubs", "app:missing").stderr
