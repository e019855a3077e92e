"""Settings, sources, the index and hooks."""

import json
import tomllib

import pytest


def test_clean_urls_assets_and_ignored_files(site):
    names = [
        "a.html",
        "b c/é.md",
        "b c/index.htm",
        "x.css",
        "x.draft.html",
        "skip/a",
        "a~",
        "404.html",
    ]
    site.write({f"site/{name}": "x" for name in names})
    settings = """markdown_extensions = "md"\nignore_extensions = ["draft"]
    ignore_directories = ["skip"]\nignore_path_regexes = ["~$"]\nclean_urls_exclude_regexes = "404"
    """
    site.configure("", settings)
    pages = [
        "404.html",
        "a/index.html",
        "b c/index.html",
        "b c/é/index.html",
        "index.html",
        "x.css",
    ]
    assert sorted(site.build()) == pages
    site.configure("", settings + "clean_urls = false")
    pages = ["404.html", "a.html", "b c/index.htm", "b c/é.html", "index.html", "x.css"]
    assert sorted(site.build()) == pages


def test_pages_come_out_as_written(site):
    content = '<!-- c --><pre>\n\n a</pre><b>a</b><i>b</i><svg viewBox="0"></svg><a href="é b"></a>'
    site.write({"site/index.html": "\ufeff" + content.replace("\n", "\r\n")})
    page = "<html><head><title></title></head><body><main>{}</main></body></html>"
    assert site.build() == {"index.html": "<!DOCTYPE html>\n" + page.format(content)}


def test_templates_and_complete_pages(site):
    whole = '<!DOCTYPE html PUBLIC "p" "s"><html><body>whole</body></html>'
    site.write({"t.html": "<html><body><p>old</p>", "site/s/a.html": "a", "site/w.html": whole})
    rest = '[templates.t]\nfile = "t.html"\nsection = "s"\ncontent_selector = "p"\n'
    site.configure(rest + 'content_action = "replace_content"', "keep_doctype = true")
    files = site.build()
    assert (
        files["s/a/index.html"]
        == "<!DOCTYPE html>\n<html><head></head><body><p>a</p></body></html>"
    )
    assert files["w/index.html"].count("DOCTYPE") == 1 and "<main>" not in files["w/index.html"]


def test_post_processor_mode_and_encodings(site):
    (site.root / "templates/main.html").unlink()
    site.write({"site/index.html": "<title>é</title>".encode("latin-1")})
    site.configure("", "generator_mode = false")
    assert "site/index.html:1:8" in site.fails() and "not UTF-8" in site.err
    site.configure("", 'generator_mode = false\npage_character_encoding = "iso-8859-1"')
    assert "<head><title>é</title></head>" in site.build()["index.html"]


@pytest.mark.parametrize("quote", ["", "'", '"'])
def test_file_names_reach_commands_quoted(site, quote):
    name = "a b'\"$(touch made);"
    site.write({f"site/{name}.txt": "page", f"site/d d/{name}.css": "css"})
    command = "cp Q{{source_file_path}}Q Q{{target_dir}}/{{source_file_base_name}}.outQ"
    processor = json.dumps(command.replace("Q", quote))
    site.configure(f'[preprocessors]\ntxt = "cat"\n[asset_processors]\ncss = {processor}')
    assert site.build()[f"d d/{name}.out"] == "css"
    assert site.main(f"{name}/index.html") == "page"
    assert not (site.root / "made").exists()


@pytest.mark.parametrize(
    ("rest", "where", "message"),
    [
        ("clean_url = true", "4:1", "did you mean `clean_urls`?"),
        ("[widget.a]", "4:2", "did you mean `widgets`?"),
        ("[hooks.pre_parse]", "4:8", "did you mean `pre-parse`?"),
        ("x = '''\nsortby = 1'''\n", "4:1", "unknown option `x`"),
        ("[index]\n  sortby = 'a'", "5:3", "did you mean `sort_by`?"),
        ("[widgets]\na = {widget = 'title', apend = ''}", "5:24", "did you mean `append`?"),
        ("[widgets.a]\nwidget = 'toc'\nselecter = 'p'", "6:1", "did you mean `selector`?"),
        ("[widgets.a]\nwidget = 'titel'", "5:1", "did you mean `title`?"),
        ("[widgets.a]\nwidget = 'title'\nselector = 'p['", "6:1", "invalid CSS selector"),
        ("verbose = []", "4:1", "must be true or false"),
        ("soupault_version = '9'", "4:1", "needs soupault 9"),
        ("a = = 1", "4:5", "Invalid value"),
    ],
)
def test_config_faults_are_located(site, rest, where, message):
    site.configure(rest)
    error = site.fails("--error-format", "short")
    assert error.startswith(f"soupault.toml:{where}: error") and message in error


def test_the_site_may_lie_inside_the_build_folder_and_the_other_way_round(site):
    site.build("--build-dir", ".")
    assert "home" in (site.root / "index.html").read_text()
    for _ in range(2):
        assert "site/index.html" in site.build("--site-dir", ".")
    assert not (site.root / "build/build").exists()
    assert "overwrite their sources" in site.fails("--build-dir", "site")


def test_flags(site):
    (site.root / "soupault.toml").rename("soupault.conf")
    site.build("--show-effective-config", "--build-dir", "out/", "--strict", "true")
    assert tomllib.loads(site.out)["settings"]["build_dir"] == "out"
    site.build("--show-default-config")
    site.write({"other.toml": site.out, "src/a.html": ""})
    flags = ["--config", "other.toml", "--site-dir", "src", "--site-url", "//h", "--no-caching"]
    assert list(site.build(*flags, "--dump-index-json", "i.json")) == ["a/index.html"]
    entry = {"url": "//h/a/", "page_file": "src/a.html", "nav_path": []}
    assert json.loads((site.root / "i.json").read_text()) == [entry]
    assert not (site.root / ".soupault-cache").exists()


INDEX = """
[index]
sort_by = "date"
leaf_file = ".leaf"
[index.fields]
title = {selector = ["h1", "h2"], strip_tags = true, default = "none"}
date = {selector = "time", extract_attribute = "datetime", fallback_to_content = true}
tags = {selector = "b", select_all = true}
[index.views.v]
index_selector = "main"
"""
POSTS = {
    "site/index.html": "",
    "site/a.html": "<h1>&lt;A</h1><time>2020-01-09</time><b>x</b><b><i>y</i></b>",
    "site/b/index.html": '<h2>B</h2><time datetime="2020-01-10">then</time>',
    "site/b/.leaf": "",
    "site/c.html": "",
    "site/deep/d.html": "<h1>D</h1>",
}


@pytest.mark.parametrize(
    ("view", "html"),
    [
        ("index_item_template = '{{title}}{{tags | join(\"\")}},'", "B,&lt;Ax<i>y</i>,none,"),
        ("index_template = '{{url}}{{entries | length}}'\nmax_items = 2", "/2"),
        ("index_item_template = '{{title}}'\nsection = 'deep'", "D"),
        (
            "index_item_template = '{{title}}'\ninclude_subsections = true\nsort_by = 'title'\n"
            "sort_type = 'lexicographic'\nsort_descending = false",
            "&lt;ABDnone",
        ),
        ("index_processor = 'cut -c 1-13 | tr -d \"\\\\n\"'", '[{"url":"/b",'),
        (
            """lua_source = '''main = HTML.select_one(page, "main")
            HTML.append_child(main, HTML.parse(size(site_index)))'''""",
            "3",
        ),
    ],
)
def test_index_views(site, view, html):
    site.write(POSTS)
    site.configure(INDEX + view)
    site.build()
    assert site.main() == html


def test_strict_sorting_and_required_fields(site):
    site.write(POSTS)
    view = "index_template = ''\n"
    site.configure(INDEX.replace("leaf_file", "strict_sort = true\nleaf_file") + view)
    assert "`date` of site/deep/d.html is missing" in site.fails()
    site.configure(INDEX.replace('default = "none"', "required = true") + view)
    assert "site/c.html lacks the required index field `title`" in site.fails()


def generating(file):
    code = f"pages[1] = {{page_file = '{file}', page_content = '<h1>Made</h1>'}}"
    view = f'[index.views.v]\nindex_selector = "p"\nlua_source = "{code}"\n'
    return view + '[widgets.t]\nwidget = "title"'


def test_generated_pages_go_through_templates_and_widgets(site):
    site.configure(generating("site/tags/a.html"))
    assert "<title>Made</title>" in site.build()["tags/a/index.html"]


@pytest.mark.parametrize(
    ("files", "rest", "message"),
    [
        ({"site/a.html": "", "site/a/index.html": ""}, "", "site/a.html and site/a/index.html"),
        ({"site/a.html": "", "site/a": ""}, "", "would both be written"),
        ({}, generating("site/index.html"), "would both be written to build/index.html"),
        ({}, generating("site/../../out.html"), "outside the build folder"),
        ({}, "[hooks.pre-process]\nlua_source = 'target_file = \"out\"'", "outside the build"),
    ],
)
def test_pages_cannot_collide_or_leave_the_build_folder(site, files, rest, message):
    site.write(files)
    site.configure(rest)
    assert message in site.fails()
    assert not list(site.root.parent.rglob("out*")) and not site.files()


def test_all_hooks(site):
    site.write(
        {"site/old/index.html": "<h1>WORD</h1>", "site/old/pic": "", "site/p.html": "<h1>a</h1>"}
    )
    hooks = {
        "startup": "global_data.word = config.word",
        "pre-parse": """word = Plugin.get_global_data('word')
            page_source = Regex.replace(page_source, 'WORD', word)""",
        "pre-process": """target_dir = Regex.replace(target_dir, 'old', 'new')
            target_file = target_dir .. '/page.txt'""",
        "post-index": "index_fields.title = index_fields.title .. index_entry.url",
        "render": "page_source = HTML.strip_tags(page) .. site_index[1].title",
        "save": "Sys.write_file(target_file, strupper(page_source))",
        "post-build": """text = Sys.read_file('build/new/page.txt')
            Sys.write_file('build/all', text .. size(site_index))""",
    }
    tables = [
        f'[hooks.{name}]\nword = "w"\nlua_source = """{code}"""' for name, code in hooks.items()
    ]
    site.configure("\n".join([*tables, "[index.fields.title]\nselector = 'h1'"]))
    assert site.build() == {
        "all": "WA/P/1",
        "new/page.txt": "WA/P/",
        "new/pic": "",
        "p/page.txt": "AA/P/",
        "page.txt": "HOMEA/P/",
    }


@pytest.mark.parametrize("keep", ["true", "false"])
def test_pretty_printing_indents_blocks_and_leaves_text_alone(site, keep):
    site.configure("", f"pretty_print_html = true\nkeep_doctype = {keep}")
    site.write({"site/index.html": "<ul><li>a<em>b</em>.</li></ul><pre> x\n  y</pre>"})
    assert site.build()["index.html"].startswith("<!DOCTYPE html>\n<html>\n <head>\n")
    assert (
        site.main() == "\n   <ul>\n    <li>a<em>b</em>.</li>\n   </ul>\n   <pre> x\n  y</pre>\n  "
    )
