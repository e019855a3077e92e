"""The Mocha plugin against pytest's own verdicts, with a stand-in for Mocha."""

import re

from transpile_hooks import build

TESTS = """
import asyncio, os, unittest, pytest

events = []

@pytest.fixture(params=[1, 2])
def number(request):
    yield request.param
    events.append("done")

@pytest.fixture
def doubled(number): return 2 * number

@pytest.fixture(scope="module")
def shared(): return []

def test_params(doubled): assert doubled == 2
def test_cleaned(): assert events == ["done", "done"]
def test_first(shared): shared.append(1)
def test_second(shared): assert shared == [1]

@pytest.mark.parametrize("a,b", [
    (1, 2), pytest.param(2, 5, marks=pytest.mark.xfail), pytest.param(3, 7, id="three")])
def test_double(a, b): assert a * 2 == b

@pytest.mark.xfail
def test_lucky(): pass
@pytest.mark.xfail(strict=True)
def test_too_lucky(): pass
@pytest.mark.label
def test_output(capsys):
    print("hi")
    assert capsys.readouterr().out == "hi\\n"
def test_patched(monkeypatch):
    monkeypatch.setenv("SHADE", "red")
    assert os.getenv("SHADE") == "red"
def test_restored(): assert os.getenv("SHADE") is None

class Waiting(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self): self.value = 1
    async def test_awaits(self): self.assertEqual(await asyncio.sleep(0, 2), self.value)
"""
RUNNER = """
const tests = [];
globalThis.it = (title, test) => tests.push([title, test]);
globalThis.describe = (title, register) => register();
globalThis.before = globalThis.after = () => {};
await import("./test_all.mjs");
for (const [title, test] of tests) {
  try { test(); console.log(title, "PASSED"); } catch { console.log(title, "FAILED"); }
}
"""


def test_verdicts_are_those_of_pytest(tmp_path, write, node, cpython):
    source = write("test_all.py", TESTS)
    report = cpython("-m", "pytest", "-v", "-p", "no:cacheprovider", source, cwd=tmp_path).stdout
    verdicts = re.findall(r"::(test\S+) (PASSED|FAILED|XFAIL|XPASS)", report)
    expected = [f"{name} {word if word == 'FAILED' else 'PASSED'}" for name, word in verdicts]
    build(source, tmp_path, plugins=["transpile_hooks.plugins.mocha"])
    assert node(write("run.mjs", RUNNER)).stdout.splitlines() == expected
    assert len(expected) == 14
