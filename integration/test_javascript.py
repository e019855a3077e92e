"""Compiled Python among JavaScript's own tools: npm, tsc, esbuild and Chromium."""

import json
import re
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from transpile_hooks import build, find_node

PACKAGE = Path(__file__).parent.parent / "packages/transpile-hooks"
CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("npm"), reason="needs npm")]

# Acts as a visitor: types a good value, and then one that makes the Python code raise.
VISITOR = """
<pre id="seen"></pre>
<script type="module">
  const form = document.querySelector("form");
  const seen = [];
  addEventListener("error", (event) => seen.push(event.error.stack));
  while (!form.payment.value) await new Promise((resolve) => setTimeout(resolve, 10));
  for (const months of [120, 0]) {
    seen.push(form.payment.value);
    form.months.value = months;
    form.dispatchEvent(new Event("input"));
  }
  document.querySelector("#seen").textContent = JSON.stringify(seen);
</script>
"""
ORIGINS = """
const [path, places] = process.argv.slice(1);
const map = new (require("module").SourceMap)(JSON.parse(require("fs").readFileSync(path)));
for (const [line, column] of JSON.parse(places)) {
  const entry = map.findEntry(line - 1, column - 1);
  if (entry.generatedLine !== line - 1) continue;
  console.log(`${entry.originalSource}:${entry.originalLine + 1}`);
}
"""


def output_of(*argv, cwd=None):
    result = subprocess.run(argv, cwd=cwd, capture_output=True, encoding="utf-8", timeout=200)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    output_of("npm", "install", "--prefix", folder, "typescript@5", "esbuild@0.25", "lodash@4")
    return folder


def test_tsc_accepts_a_right_caller_and_no_wrong_one(project):
    build(PACKAGE / "tests/interop/shop.py", project)
    caller = shutil.copy(PACKAGE / "tests/interop/caller.mts", project)
    options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"]
    assert output_of(project / "node_modules/.bin/tsc", *options, caller) == ""


@pytest.mark.parametrize("form", ["esm", "cjs", "iife"])
def test_esbuild_bundles_the_output_with_an_npm_package(project, form):
    source = project / "app.py"
    source.write_text(
        "from transpile_hooks import import_js\n"
        "_ = import_js('lodash')\n"
        "print(_.chunk(range(5), 2), _.sortBy(['bb', 'a'], lambda word: len(word)), 2**70)\n",
        encoding="utf-8",
    )
    built = build(source, project).path
    bundle = project / f"{form}.{'mjs' if form == 'esm' else 'cjs'}"
    options = [
        "--bundle",
        "--minify",
        f"--format={form}",
        f"--outfile={bundle}",
        "--log-level=warning",
    ]
    result = subprocess.run(
        [project / "node_modules/.bin/esbuild", built, *options], capture_output=True
    )
    assert (result.returncode, result.stderr) == (0, b"")
    expected = "[[0, 1], [2, 3], [4]] ['a', 'bb'] 1180591620717411303424\n"
    assert output_of(find_node(), built) == output_of(find_node(), bundle) == expected


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_example_page_runs_and_its_errors_lead_back_to_python(tmp_path):
    site = shutil.copytree(PACKAGE / "examples/browser", tmp_path / "site")
    built = build(site / "loan.py", site / "dist").path
    with (site / "index.html").open("a", encoding="utf-8") as page:
        page.write(VISITOR)
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        options = ["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"]
        options += ["--virtual-time-budget=20000", f"--user-data-dir={tmp_path / 'profile'}"]
        options.append("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
        document = output_of(CHROMIUM, *options, f"http://127.0.0.1:{server.server_port}/")
        server.shutdown()

    first, second, stack = json.loads(re.search(r'id="seen">(.*?)</pre>', document)[1])
    assert (first, second) == ("1,266.71 a month at 4.5%", "2,590.96 a month at 4.5%")
    assert stack.startswith("ValueError: a loan lasts at least a month")
    places = [[int(n) for n in place] for place in re.findall(r"loan\.mjs:(\d+):(\d+)", stack)]
    origins = output_of(find_node(), "-e", ORIGINS, f"{built}.map", json.dumps(places)).split()
    assert [each for each in origins if "loan.py" in each][:2] == ["../loan.py:11", "../loan.py:23"]
