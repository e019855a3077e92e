"""Python tests, compiled with the Mocha plugin, run under real Mocha."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parent.parent / "packages/transpile-hooks/examples/mocha"

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("npm"), reason="needs npm")]


@pytest.fixture(scope="module")
def mocha(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mocha")
    subprocess.run(["npm", "install", "--prefix", folder, "mocha@11"], check=True)

    def run(source, module="esm"):
        options = ["--plugin", "transpile_hooks.plugins.mocha", "--module", module]
        build = [sys.executable, "-m", "transpile_hooks", "build", source, "-o", folder / module]
        subprocess.run([*build, *options], check=True)
        [built] = (folder / module).glob(f"{source.stem}.?js")
        command = [folder / "node_modules/.bin/mocha", "--reporter", "json", built]
        return json.loads(subprocess.run(command, capture_output=True, text=True).stdout)

    return run


@pytest.mark.parametrize("module", ["esm", "commonjs"])
def test_example_passes(mocha, module):
    stats = mocha(EXAMPLE / "basket_tests.py", module)["stats"]
    assert (stats["passes"], stats["pending"], stats["failures"]) == (5, 1, 0)


def test_failures_show_values_and_python_lines(mocha, tmp_path):
    source = tmp_path / "test_wrong.py"
    source.write_text(
        "import unittest\n"
        "def test_sum():\n    assert 1 + 1 == 3\n"
        "class Case(unittest.TestCase):\n"
        "    def test_lists(self):\n        self.assertEqual([1], [2])\n"
    )
    plain, case = [failure["err"] for failure in mocha(source)["failures"]]
    assert plain["message"] == "AssertionError: assert 2 == 3"
    assert 'test_wrong.py", line 3, in test_sum' in plain["stack"]
    assert case["message"] == "AssertionError: [1] != [2]"
