import os
import subprocess
import sys

import pytest

from transpile_hooks import build, find_node

collect_ignore = ["programs", "library"]


def _execute(argv, **options):
    env = os.environ | {"PYTHONUTF8": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    env.pop("NODE_EXTRA_CA_CERTS", None)
    argv = [str(each) for each in argv]
    return subprocess.run(
        argv, capture_output=True, encoding="utf-8", timeout=120, env=env, **options
    )


@pytest.fixture
def node():
    """Run Node with these arguments."""
    return lambda *args, **options: _execute([find_node(), *args], **options)


@pytest.fixture
def cpython():
    return lambda *args, **options: _execute([sys.executable, *args], **options)


@pytest.fixture
def command(tmp_path):
    """Run `transpile-hooks` in the test's folder."""
    return lambda *args, **options: _execute(
        [sys.executable, "-m", "transpile_hooks", *args], **({"cwd": tmp_path} | options)
    )


@pytest.fixture
def write(tmp_path):
    """Write a file in the test's folder, and return its path."""

    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def compiled(tmp_path, node):
    """Build a file and run the result."""
    return lambda path, **options: node(build(path, tmp_path / "out", **options).path)


@pytest.fixture
def same_as_cpython(compiled, cpython):
    """Assert that a file prints the same when compiled as under CPython."""

    def check(path, **options):
        expected, actual = cpython(path), compiled(path, **options)
        assert (expected.returncode, actual.stderr) == (0, ""), expected.stderr
        assert actual.stdout.splitlines() == expected.stdout.splitlines()

    return check
