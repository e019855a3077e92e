import subprocess
import sys
import textwrap

import pytest

import spec_edsl


@pytest.fixture
def op():
    def build(name, /, *nested, **args):
        return {"operation_name": name, "operation_args": args, "nested_spec": list(nested)}

    return build


@pytest.fixture
def define():
    """Runs module text that has no file, and returns its globals."""

    def run(text, **names):
        names = {name: getattr(spec_edsl, name) for name in spec_edsl.__all__} | names
        exec(compile(textwrap.dedent(text).lstrip("\n"), "user.py", "exec"), names)
        return names

    return run


@pytest.fixture
def cli(tmp_path):
    """Runs the command in a fresh folder, after writing `files` there."""

    def run(*arguments, files=None, status=0):
        for name, text in (files or {}).items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            data = text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode()
            (tmp_path / name).write_bytes(data)
        command = [sys.executable, "-m", "spec_edsl", "--error-format=short", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert "Traceback" not in done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run
