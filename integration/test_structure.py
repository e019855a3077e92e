"""Which package may import which, and whether the bundle agrees with the packages."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FOLDERS = sorted(path.parent for path in ROOT.glob("packages/*/pyproject.toml"))
MODULES = {folder: next(folder.glob("src/*/py.typed")).parent for folder in FOLDERS}


def metadata(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))


def distribution(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def imports(module):
    found = set()
    for path in module.rglob("*.py"):
        for statement in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(statement, ast.Import):
                found |= {alias.name.partition(".")[0] for alias in statement.names}
            elif isinstance(statement, ast.ImportFrom) and statement.level == 0:
                found.add(statement.module.partition(".")[0])
    return found


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_package_imports_only_the_core_and_what_it_declares(folder):
    module, project = MODULES[folder], metadata(folder)["project"]
    imported = imports(module) - {module.name, "compilerkit_core"} - sys.stdlib_module_names
    assert not imported & {other.name for other in MODULES.values()}

    extras = [r for group in project.get("optional-dependencies", {}).values() for r in group]
    declared = {distribution(requirement) for requirement in project["dependencies"] + extras}
    providers = packages_distributions()
    undeclared = {
        name
        for name in imported & providers.keys()
        if not declared & set(map(distribution, providers[name]))
    }
    assert undeclared == set()


def test_the_bundle_has_every_package_with_its_commands_and_dependencies():
    bundle = metadata(ROOT)
    projects = [metadata(folder)["project"] for folder in FOLDERS]
    needs = {
        r for p in projects for r in p["dependencies"] if distribution(r) != "compilerkit-core"
    }
    assert set(bundle["project"]["dependencies"]) == needs
    assert bundle["project"]["scripts"] == {
        name: entry for project in projects for name, entry in project.get("scripts", {}).items()
    }
    bundled = bundle["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    assert {ROOT / path for path in bundled} == set(MODULES.values())
