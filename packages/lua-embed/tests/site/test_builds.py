"""Parallel and incremental builds give what a serial, cold one does; failed ones change nothing."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request

import pytest

COMMAND = [sys.executable, "-m", "lua_embed"]
SHOW = 'HTML.append_child(HTML.select_one(page, "main"), HTML.create_text(%s))'
PLUGIN = '[widgets.p]\nwidget = "p"\n'
MANY = {f"site/p{n:02}.html": f"<h1>{n}</h1>" for n in range(60)}


@pytest.mark.parametrize(
    "code",
    [
        "persistent_data.n = (persistent_data.n or 0) + 1 " + SHOW % "persistent_data.n",
        "global_data.s = (global_data.s or '') .. page_url " + SHOW % "global_data.s",
        # Few pages write, and all of them read.
        "if strfind(page_url, '5') then Sys.write_file('build/last', page_url) end "
        + SHOW % "Sys.file_exists('build/last') and Sys.read_file('build/last') or ''",
        SHOW % "Sys.get_program_output('echo >> build/n; wc -l < build/n')",
    ],
)
def test_state_between_pages(site, code):
    site.write(MANY | {"plugins/p.lua": code + " print(page_url)"})
    site.configure(PLUGIN)
    serial, printed = site.build("-j1"), site.out
    assert site.main("p59/index.html") != site.main("p58/index.html").replace("8", "9", 1)
    shutil.rmtree("build")
    assert (site.build("-j2"), site.out) == (serial, printed)


HOST = """
from pathlib import Path
from lua_embed import Library

library, calls = Library("Host"), []

@library.function
def count(step: int) -> str:
    calls.append(step)
    return f"{Path('data').read_text()}{sum(calls)}"

@library.function
def is_odd(number: int) -> bool:
    return number % 2 == 1
"""


@pytest.mark.parametrize(("version", "no"), [("2.5", "nil"), ("5.4", "false")])
def test_plugins_can_call_the_sites_own_python(site, command, version, no):
    code = SHOW % "Host.count(2) .. tostring(Host.is_odd(2))"
    site.write(MANY | {"plugins/p.lua": code, "host.py": HOST})
    site.configure(PLUGIN, f'lua_libraries = ["host:library"]\nlua_version = "{version}"')
    for word in "old", "new":
        site.write({"data": word})
        assert command("build", "-j2", cwd=site.root).stderr == ""
        assert site.main("p59/index.html") == f"<h1>59</h1>{word}122{no}"
    for host, message in [
        ("1 / 0", "ZeroDivisionError"),
        (HOST + "library.add('x', 1j)", "complex"),
        (HOST.replace("Host", "String").replace("count", "trim"), "defined twice"),
    ]:
        site.write({"host.py": host, "plugins/p.lua": "print(Host)"})
        done = command("build", cwd=site.root)
        assert message in done.stderr and "Traceback" not in done.stderr


def test_the_first_error_is_reported_also_in_parallel(site):
    site.write(MANY | {"plugins/p.lua": "if strfind(page_url, '7') then Plugin.fail('no') end"})
    site.configure(PLUGIN)
    assert "failed on site/p07.html" in site.fails("-j2")


CONFIG = """
[widgets.include]
widget = "include"
selector = "main"
file = "part.html"
[widgets.p]
widget = "p"
after = "include"
word = "%s"
[index]
extract_after_widgets = ["include"]
[index.fields.title]
selector = "h1"
[index.views.all]
index_selector = "p"
index_item_template = "{{title}}{%% include 'item.txt' %%}"
[preprocessors]
txt = "sh convert.sh"
"""


def test_no_edit_leaves_anything_stale(site, monkeypatch):
    rng = random.Random(3)
    reads = (
        "Sys.read_file('data') .. config.word .. Sys.getenv('WORD') .. size(Sys.list_dir('dir'))"
    )
    edits = {
        "templates/main.html": "<html><body><main>%s</main>",
        "part.html": "%s",
        "item.txt": "%s",
        "data": "%s",
        "convert.sh": "cat $1; echo %s",
        "plugins/p.lua": SHOW % (reads + " .. site_index[1].title .. '%s'"),
        "site/a.html": "<h1>%s</h1>",
        "site/z.txt": "<h1>%s</h1>",
        "site/style.css": "%s",
        "dir/%s": "%s",
        "site/new%s.html": "<h1>%s</h1>",
    }

    def edit(name, word):
        if name == "config":
            site.configure(CONFIG % word)
        elif name == "variable":
            monkeypatch.setenv("WORD", word)
        elif name == "removal":
            next(site.root.glob("site/new*")).unlink()
        elif name == "output":
            (site.root / "build/a/index.html").write_text("damaged")
        else:
            site.write({name.replace("%s", word): edits[name] % word})

    for name in [*edits, "config", "variable"]:
        edit(name, "00")
    site.build()
    names = [*edits, "config", "variable", "removal", "output"]
    for number, name in enumerate(rng.sample(names, len(names)), 10):
        edit(name, str(number))
        incremental = site.build()
        shutil.move("build", "kept")
        assert site.build("--no-caching") == incremental, name
        shutil.rmtree("build")
        shutil.move("kept", "build")


def test_a_rebuild_only_does_what_changed(site, monkeypatch):
    from lua_embed.site.pages import Pipeline

    site.write(MANY)
    site.build("-j1")
    done, finish = [], Pipeline.finish
    monkeypatch.setattr(
        Pipeline, "finish", lambda s, page: done.append(page.file) or finish(s, page)
    )
    site.write({"site/p07.html": "new"})
    site.build("-j1")
    assert done == ["site/p07.html"]
    for file in (site.root / ".soupault-cache").rglob("*"):
        if file.is_file():
            file.write_text("damaged")
    site.build("-j1")
    assert len(done) == 62


def test_only_its_own_files_are_removed(site):
    site.write({"site/a.html": "", "site/b.html": "", "site/c.css": "", "build/CNAME": "mine"})
    site.build()
    site.write({"build/b/index.html": "edited"})
    for name in "a.html", "b.html", "c.css":
        (site.root / "site" / name).unlink()
    assert list(site.build()) == ["CNAME", "b/index.html", "index.html"]
    assert not (site.root / "build/a").exists()


@pytest.mark.parametrize(
    "code",
    [
        "",
        "Sys.write_file('build/CNAME', 'x') Sys.write_file('build/new/file', 'x')",
        "Sys.delete_recursive('build')",
        "Sys.run_program('echo x > build/index.html; rm build/CNAME')",
    ],
)
@pytest.mark.parametrize(
    "table",
    ["widgets.p]\nwidget = 'p'\npage = 'z.html'", "hooks.post-build]\nfile = 'plugins/p.lua'"],
)
def test_a_failed_build_leaves_the_last_output(site, code, table):
    site.write({"site/z.html": "", "site/a.css": "old", "build/CNAME": "mine"})
    good = site.build()
    site.write({"site/index.html": "new", "site/a.css": "new", "site/b.html": "new"})
    site.write({"plugins/p.lua": f"{code} Plugin.fail('no')"})
    site.configure(f"[{table}")
    site.fails()
    assert site.files() == good
    assert not list(site.root.glob(".build*"))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_build_leaves_the_last_output(site, stop):
    site.write({"site/z.html": "", "site/a.css": "old"})
    good = site.build()
    site.write({"site/index.html": "new", "site/a.css": "new"})
    site.write({"plugins/p.lua": "Sys.write_file('started', '') while 1 do end"})
    site.configure(PLUGIN + "page = 'z.html'")
    with subprocess.Popen(
        [*COMMAND, "build"],
        stderr=subprocess.PIPE,
        # A shell's background jobs inherit an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not os.path.exists("started") and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(stop)
        assert process.stderr.read() == b""
    assert site.files() == good
    site.configure("")
    assert site.build()["a.css"] == "new"


def test_two_builds_at_once(site):
    site.write(MANY)
    processes = [subprocess.Popen([*COMMAND, "build"]) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    assert len(site.files()) == 61


def test_init_then_serve(command, tmp_path):
    assert command("init", "new").returncode == 0
    assert "already exists" in command("init", "new").stderr
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    argv, root = [*COMMAND, "serve", "--port", "0"], tmp_path / "new"
    with subprocess.Popen(argv, cwd=root, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(line for line in server.stdout if "http://127.0.0.1" in line).split()[1]
            page = opener.open(url + "notes").read().decode()
            assert page.index("Writing a plugin") < page.index("First steps")
            assert 'aria-current="page"' in page and "location.reload()" in page
            with opener.open(url + ".lua-embed/events") as events:
                first = events.readline()
                assert json.dumps(first.split()[1].decode()) in page
                (root / "site/about.md").write_text("# Changed")
                assert next(line for line in events if line.strip() and line != first)
            assert "Changed" in opener.open(url + "about/").read().decode()
            for request in (
                url + "../soupault.toml",
                urllib.request.Request(url, headers={"Host": "x"}),
            ):
                with pytest.raises(urllib.error.HTTPError):
                    opener.open(request)
        finally:
            server.terminate()


def test_a_file_and_a_folder_can_take_each_others_place(site):
    site.write({"site/docs": "file"})
    site.build()
    os.remove("site/docs")
    site.write({"site/docs/a.html": "page", "site/docs/b.css": "asset"})
    assert set(site.build()) == {"index.html", "docs/a/index.html", "docs/b.css"}
    shutil.rmtree("site/docs")
    site.write({"site/docs": "again"})
    assert site.build()["docs"] == "again"


def test_a_preprocessor_runs_again_when_an_included_file_changes(site):
    site.configure("[preprocessors]\nadoc = \"sh -c 'cat parts/*'\"")
    site.write({"site/a.adoc": "include::../parts/one.inc[]", "parts/one.inc": "import two.inc\n"})
    for text in "old", "new":
        site.write({"parts/two.inc": text})
        site.build()
        assert site.main("a/index.html").endswith(text)


def test_a_url_escapes_what_would_end_its_path(site):
    site.configure(PLUGIN)
    site.write({"site/C#?%.html": "", "plugins/p.lua": SHOW % "page_url"})
    site.build()
    assert site.main("C#?%/index.html") == "/C%23%3F%25/"


@pytest.mark.parametrize(
    ("script", "page", "changed"),
    [
        ("cat data/*", "", "data/any name.txt"),
        ("cat s*/*.csv", "", "site/table.csv"),
        ("cat site/b.*", "", "site/b.html"),
        ('cat "$(dirname "$1")/$(cat "$1")"', "b.html", "site/b.html"),
    ],
)
def test_a_preprocessor_runs_again_when_a_file_that_it_finds_changes(site, script, page, changed):
    site.configure('[preprocessors]\ntxt = "sh convert"')
    site.write({"convert": script, "site/a.txt": page})
    for text in "old", "newer":
        site.write({changed: text})
        site.build()
        assert site.main("a/index.html") == text


def test_a_preprocessor_runs_again_for_its_variables_but_not_for_other_pages(site, monkeypatch):
    site.configure('[preprocessors]\ntxt = "printf $WORD; cat"', "verbose = true")
    site.write({"site/a.txt": ""})
    for word, other, runs in ("a", "1", True), ("a", "22", False), ("b", "22", True):
        monkeypatch.setenv("WORD", word)
        site.write({"site/index.html": other, "site/style.css": other})
        shutil.rmtree("build", ignore_errors=True)
        site.build()
        assert (site.main("a/index.html"), "Running" in site.err) == (word, runs)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("#site_index .. size(site_index) .. site_index[1].url .. type(site_index[3])",
         "22/b/nil"),
        ("table.remove(site_index).url .. #site_index .. tostring(site_index[2])", "/a/1nil"),
        ("#JSON.from_string(JSON.to_string(site_index)) .. Table.keys(site_index)[2]", "22"),
        ("next(site_index, 1) .. tostring(next(site_index, 2))", "2nil"),
        ("rawlen(site_index)", "2"),
        ("(function() for _, e in pairs(site_index) do e.url = e.url .. '!' end end)()"
         " or site_index[2].url", "/a/!"),
    ],
)  # fmt: skip
def test_each_run_in_lua_5_4_has_an_index_of_its_own(site, code, expected):
    site.configure(PLUGIN, 'lua_version = "5.4"')
    site.write({f"site/{name}.html": "" for name in ("a", "b", "index")})
    site.write({"plugins/p.lua": SHOW % code})
    site.build()
    assert {site.main(name) for name in site.files()} == {expected}
