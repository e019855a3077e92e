"""Keeps the tests out of the user's own cache."""

import os


def pytest_configure(config):
    folder = config.rootpath / ".pytest_cache" / "compilerkit"
    os.environ.setdefault("COMPILERKIT_CACHE_DIR", str(folder))
