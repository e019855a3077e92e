"""A spec describes a site's widgets, a plugin calls OCaml, and the page runs compiled Python."""

import json
import os
import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

SETTINGS = '[settings]\nlua_version = "5.4"\nlua_libraries = ["host:library"]\n'


@pytest.fixture
def build(tool, tmp_path):
    shutil.copytree(Path(__file__).parent / "shop_site", tmp_path, dirs_exist_ok=True)
    config = SETTINGS
    for widget in json.loads(tool("spec-edsl", "compile", "widgets.sexp").stdout):
        name = widget["operation_name"]
        options = {"widget": name, **widget["operation_args"]}
        config += f"[widgets.{name}]\n"
        config += "".join(f"{key} = {json.dumps(value)}\n" for key, value in options.items())
    (tmp_path / "soupault.toml").write_text(config)
    tool("transpile-hooks", "build", "basket.py", "-o", "site")
    tool("lua-embed", "build")
    return tmp_path / "build"


def test_the_page_is_built(build):
    page = (build / "index.html").read_text()
    assert "<title>Prices | Tea shop</title>" in page
    assert re.findall(r'class="price">(.*?)<', page) == ["10.20", "5.53"]
    assert (build / re.search(r'<script type="module" src="/(.*?)"', page)[1]).is_file()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_the_page_runs_its_script(build, tool, tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=build)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
        flags += " disable-component-update disable-sync dump-dom"
        flags += " no-sandbox" * (os.geteuid() == 0)
        page = tool(
            "chromium",
            *[f"--{flag}" for flag in flags.split()],
            f"--user-data-dir={tmp_path / 'profile'}",
            f"http://127.0.0.1:{server.server_port}/",
        ).stdout
        server.shutdown()
    assert '<p id="total">15.73 for 2 teas</p>' in page
