"""Finds ocamlopt 5.3, or installs it from conda-forge."""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

VERSION = "5.3"


class Toolchain(NamedTuple):
    ocamlopt: str
    env: dict[str, str]


def find_ocaml(tools: Path) -> Toolchain | None:
    """The one on `PATH` if its version is right, or else one that micromamba puts in `tools`."""
    found = shutil.which("ocamlopt")
    if found and _version(found).startswith(f"{VERSION}."):
        return Toolchain(found, {})
    prefix = tools / f"ocaml-{VERSION}"
    installed = prefix / "bin" / "ocamlopt"
    if not installed.exists() and (micromamba := shutil.which("micromamba")):
        options = ["--yes", "--quiet", "--prefix", str(prefix), "--channel", "conda-forge"]
        subprocess.run([micromamba, "create", *options, f"ocaml={VERSION}.0"], check=False)
    if not installed.exists():
        return None
    path = os.pathsep.join([str(prefix / "bin"), os.environ.get("PATH", "")])
    return Toolchain(str(installed), {"PATH": path, "OCAMLLIB": str(prefix / "lib" / "ocaml")})


def _version(ocamlopt: str) -> str:
    return subprocess.run([ocamlopt, "-version"], capture_output=True, text=True).stdout
