import os
import subprocess
import sys

import pytest


@pytest.fixture
def tool(tmp_path):
    """Runs an installed command in `tmp_path`. Unless `check` is off, it must succeed."""
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])

    def run(*command, stdin="", check=True, env=None, **options):
        done = subprocess.run(
            command,
            input=stdin,
            cwd=tmp_path,
            env=os.environ | {"PATH": path} | (env or {}),
            encoding="utf-8",
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options},
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    return run
