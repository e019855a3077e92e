"""The project's tasks. Most take package names, as in `nox -s test -- spec-edsl`."""

from __future__ import annotations

from pathlib import Path

import nox

nox.options.sessions = ["lint", "typecheck", "test"]
nox.options.default_venv_backend = "uv|virtualenv"
nox.options.reuse_existing_virtualenvs = True

PYTHONS = ["3.11", "3.12", "3.13", "3.14"]
PACKAGES = sorted(path.parent.name for path in Path("packages").glob("*/pyproject.toml"))
DEV_TOOLS = nox.project.load_toml("pyproject.toml")["project"]["optional-dependencies"]["dev"]


def selection(session: nox.Session) -> tuple[list[str], list[str]]:
    """The folders of the packages named on the command line, and the other arguments."""
    named = [f"packages/{word}" for word in session.posargs if word in PACKAGES]
    return named, [word for word in session.posargs if word not in PACKAGES]


def pytest(session: nox.Session, *options: str) -> None:
    folders, rest = selection(session)
    session.install("-e", ".[test]")
    session.run("pytest", "-n", "auto", *options, *folders, *rest)


@nox.session
def lint(session: nox.Session) -> None:
    """Run ruff on all code, tests included."""
    folders, _ = selection(session)
    session.install(*[tool for tool in DEV_TOOLS if tool.startswith("ruff")])
    session.run("ruff", "check", *folders)
    session.run("ruff", "format", "--check", *folders)


@nox.session
def typecheck(session: nox.Session) -> None:
    """Run mypy, strictly, on the source."""
    folders, _ = selection(session)
    session.install("-e", ".[test,dev]")
    session.run("mypy", *[f"{folder}/src" for folder in folders])


@nox.session
def test(session: nox.Session) -> None:
    """Run the tests."""
    pytest(session)


@nox.session(python=PYTHONS)
def versions(session: nox.Session) -> None:
    """Run the tests on each supported Python."""
    pytest(session)


@nox.session
def slow(session: nox.Session) -> None:
    """Run the packages' long tests: generated programs, and checks against other toolchains."""
    pytest(session, "-m", "slow", "-o", "testpaths=packages")


@nox.session
def integration(session: nox.Session) -> None:
    """Run the end-to-end suites through the installed commands."""
    session.install(".[test]")
    session.run(
        "pytest", "-m", "", "--ignore=integration/test_installs.py", "integration", *session.posargs
    )


@nox.session
def browser(session: nox.Session) -> None:
    """Run compiled Python in headless Chromium, and through tsc and esbuild."""
    session.install(".[test]")
    session.run("pytest", "-m", "", "integration/test_javascript.py", *session.posargs)


@nox.session
def build(session: nox.Session) -> None:
    """Build wheels in dist/. The core's is always built, since the others need it."""
    folders, _ = selection(session)
    core = nox.project.load_toml("packages/core/pyproject.toml")
    pin = {"COMPILERKIT_CORE_PIN": f"=={core['project']['version']}"}
    session.install("build")
    for folder in sorted({"packages/core", *(folders or [f"packages/{p}" for p in PACKAGES])}):
        session.run("python", "-m", "build", "--wheel", "--outdir", "dist", folder, env=pin)


@nox.session
def installs(session: nox.Session) -> None:
    """Install each package alone, from its wheel and from git, with pip and uv, and use it."""
    build(session)
    folders, rest = selection(session)
    chosen = ["-k", " or ".join(Path(folder).name for folder in folders)] if folders else []
    session.install("pytest", "pytest-timeout", "uv")
    session.run("pytest", "-m", "slow", "integration/test_installs.py", *chosen, *rest)


@nox.session
def bench(session: nox.Session) -> None:
    """Measure the packages beside their peers. Try `-- --help`."""
    session.install("-e", ".[test,bench]")
    session.run("python", "-m", "benchmarks", *session.posargs)


@nox.session
def docs(session: nox.Session) -> None:
    """Build the manual as a site in build/docs, with lua-embed."""
    session.install("-e", ".")
    with session.chdir("docs"):
        session.run("lua-embed", "build", *session.posargs)
