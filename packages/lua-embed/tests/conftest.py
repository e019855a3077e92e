import subprocess
import sys

import pytest

from lua_embed import Interpreter, Library, stdlib


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("COMPILERKIT_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "cache"))


@pytest.fixture
def lua():
    return Interpreter()


@pytest.fixture
def host():
    """An interpreter with the safe library and these globals."""
    return lambda limits=None, **members: Interpreter(
        stdlib.SAFE + Library("", members), limits=limits
    )


@pytest.fixture
def command(tmp_path):
    def run(*arguments, **options):
        argv = [sys.executable, "-m", "lua_embed", *map(str, arguments)]
        options = {"cwd": tmp_path, "timeout": 60, "input": ""} | options
        return subprocess.run(argv, capture_output=True, encoding="utf-8", **options)

    return run
