"""Each package installs alone, outside the checkout, and does its main job there.

`nox -s installs` builds the wheels first. The installs from git take the last commit.
"""

import json
import sys
import tomllib
from pathlib import Path

import pytest

from .test_commands import JOBS

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent
PACKAGES = {job.command[0]: job for job in JOBS.values()}
INSTALLED = """
import importlib.metadata, json
found = importlib.metadata.distributions()
print(json.dumps({d.name: [d.version, [str(f) for f in d.files]] for d in found}))
"""


@pytest.mark.parametrize("origin", ["wheel", "git"])
@pytest.mark.parametrize("installer", ["pip", "uv"])
@pytest.mark.parametrize("package", PACKAGES)
def test_alone(package, installer, origin, tool, tmp_path):
    module, job, scripts = package.replace("-", "_"), PACKAGES[package], tmp_path / "venv" / "bin"
    if origin == "wheel":
        wheels = list(ROOT.glob(f"dist/{module}-*.whl"))
        if not wheels:
            pytest.skip("needs `nox -s build`")
        wanted = ["--find-links", ROOT / "dist", *wheels]
    else:
        wanted = [f"git+{ROOT.as_uri()}#subdirectory=packages/{package}"]
    if installer == "pip":
        tool(sys.executable, "-m", "venv", "venv")
        tool(scripts / "pip", "install", *["--no-cache-dir"] * (origin == "git"), *wanted)
    else:
        tool("uv", "venv", "--python", sys.executable, "venv")
        tool("uv", "pip", "install", "--python", scripts / "python", *wanted)

    installed = json.loads(tool(scripts / "python", "-c", INSTALLED).stdout)
    core = tomllib.loads((ROOT / "packages/core/pyproject.toml").read_text())["project"]
    assert installed[core["name"]][0] == core["version"]
    assert installed.keys() & PACKAGES.keys() == {package}
    assert f"{module}/py.typed" in installed[package][1]

    (tmp_path / ("main" + job.suffix)).write_text(job.right, encoding="utf-8")
    cache = {"COMPILERKIT_CACHE_DIR": str(tmp_path / "cache")}
    done = tool(scripts / package, *job.command[1:], "main" + job.suffix, env=cache)
    assert done.stdout.endswith(job.output)
    if package == "lua-embed":
        tool(scripts / package, "init", env=cache)
        tool(scripts / package, "build", env=cache)
        assert (tmp_path / "build" / "index.html").is_file()
