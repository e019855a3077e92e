import pytest

from lua_embed.site.widgets.order import ocaml_hash


@pytest.mark.parametrize(
    ("action", "html"),
    [
        ("append_child", "<p>a<b></b></p>"),
        ("prepend_child", "<p><b></b>a</p>"),
        ("insert_before", "<b></b><p>a</p>"),
        ("insert_after", "<p>a</p><b></b>"),
        ("replace_content", "<p><b></b></p>"),
        ("replace_element", "<b></b>"),
        ("ignore_output", "<p>a</p>"),
    ],
)
def test_actions(site, action, html):
    options = {"selector": ["q", "p"], "html": "<b></b>", "action": action}
    assert site.widget("<p>a</p>", widget="insert_html", **options) == html


def test_include_and_exec(site):
    site.write({"part.html": "\ufeff<td>a\r\nb</td>"})
    options = {"widget": "include", "selector": "p", "file": "part.html"}
    assert site.widget("<p></p>", **options) == "<p><td>a\nb</td></p>"
    assert site.widget("<p></p>", **options, parse=False) == "<p>&lt;td&gt;a\nb&lt;/td&gt;</p>"
    options = {"widget": "exec", "selector": "p", "command": "printf $PAGE_FILE,$TARGET_DIR"}
    assert site.widget("<p></p>", **options) == "<p>site/index.html,build</p>"
    assert site.widget("<p></p>", **options, os_family="windows") == "<p></p>"


def test_preprocess_element(site):
    options = {"selector": "pre", "command": "printf $TAG_NAME$ATTR_ID; cat", "parse": False}
    html = site.widget(
        '<pre id="1">a&lt;</pre><pre id="2">a&lt;</pre>', widget="preprocess_element", **options
    )
    assert html == '<pre id="1">pre1a&lt;</pre><pre id="2">pre2a&lt;</pre>'


def test_element_template_keeps_attributes_as_text(site):
    options = {"selector": "note", "template": '<p title="{{who}}">{{who}}: {{content}}</p>'}
    html = site.widget("<note who='\"<b>'><i>x</i></note>", widget="element_template", **options)
    assert html == '<p title="&quot;&lt;b&gt;">"&lt;b&gt;: <i>x</i></p>'


def test_delete_and_wrap(site):
    content = "<p> <!-- c --></p><p>a</p><p><b></b></p>"
    options = {"widget": "delete_element", "selector": "p"}
    assert site.widget(content, **options, only_if_empty=True) == "<p>a</p><p><b></b></p>"
    assert site.widget(content, **options, when_no_child="b") == "<p><b></b></p>"
    assert site.widget("<p>1</p><p>2</p>", **options, delete_all=False) == "<p>2</p>"
    options = {"selector": "p", "wrapper": "<div><q></q></div>", "wrapper_selector": "q"}
    assert site.widget("<p></p>", widget="wrap", **options) == "<div><q><p></p></q></div>"


def test_title(site):
    site.widget("<h1>&lt;/title&gt; <i>&amp;lt;</i></h1>", widget="title", append=" &mdash; S")
    assert "<title>&lt;/title&gt; &amp;lt; — S</title>" in site.files()["index.html"]
    site.widget("", widget="title", append="!", default="Home")
    assert "<title>Home</title>" in site.files()["index.html"]


def test_breadcrumbs(site):
    site.write({"site/a/b&c/page.html": "<nav></nav>"})
    assert (
        site.widget("<nav></nav>", widget="breadcrumbs", selector="nav", between=" / ")
        == "<nav></nav>"
    )
    expected = '<nav><a href="/a">a</a> / <a href="/a/b&amp;c">b&amp;c</a></nav>'
    assert site.main("a/b&c/page/index.html") == expected


def test_footnotes_reuse_ids(site):
    content = '<fn>a</fn><fn id="x"><i>b</i></fn><div></div>'
    options = {"selector": "div", "footnote_selector": "fn", "link_id_prepend": "n-"}
    assert site.widget(content, widget="footnotes", **options) == (
        '<a href="#footnote-1"><sup id="footnote-ref-1">1</sup></a>'
        '<a href="#n-x"><sup id="n-x-ref">2</sup></a><div>'
        '<p id="footnote-1"><sup><a href="#footnote-ref-1">1</a></sup>a</p>'
        '<p id="n-x"><sup><a href="#n-x-ref">2</a></sup><i>b</i></p></div>'
    )


def test_toc(site):
    content = '<nav></nav><h1>T</h1><h2 id="k">A</h2><h3><i>B</i> &lt;</h3><h4>C</h4>'
    content += '<h2 class="no">D</h2>'
    options = {"widget": "toc", "selector": "nav", "min_level": 2, "max_level": 3}
    options["ignore_heading_selectors"] = [".no"]
    assert site.widget(content, **options).startswith(
        '<nav><ul><li><a href="#k">A</a></li><ul><li><a href="#2"><i>B</i> &lt;</a></li></ul></ul>'
        '</nav><h1 id="1">T</h1>'
    )
    options |= {"valid_html": True, "strip_tags": True, "use_heading_slug": True}
    options |= {"numbered_list": True, "toc_list_class": "t", "toc_class_levels": True}
    assert site.widget(content, **options, heading_links=True).startswith(
        '<nav><ol class="t-1"><li><a href="#k">A</a><ol class="t-2"><li><a href="#b--">B &lt;</a>'
        '</li></ol></li></ol></nav><h1 id="t">T</h1><h2 id="k"><a href="#k">#</a>A</h2>'
    )


def test_links(site):
    content = '<a href="/x"></a><a href="#y"></a><img src="i.png" srcset="/a 1x, //b 2x">'
    site.write({"site/a/index.html": content, "site/a/i.png": ""})
    site.widget("", widget="relative_links")
    expected = '<a href="../x"></a><a href="#y"></a><img src="./i.png" srcset="../a 1x, //b 2x">'
    assert site.main("a/index.html") == expected
    site.widget("", widget="absolute_links", prefix="//h/", check_file=True)
    assert 'href="//h/x"' in site.main("a/index.html")
    assert 'src="//h/a/i.png"' in site.main("a/index.html")


def marks(**widgets):
    table = '[widgets.{0}]\nwidget = "insert_html"\nselector = "main"\nhtml = "{0}"\n{1}\n'
    return "".join(table.format(name, options) for name, options in widgets.items())


def test_order_and_limits(site):
    site.write({f"site/{name}.html": "" for name in ("index", "s/p", "s/t/p")})
    site.configure(
        marks(
            a='after = "b"\nexclude_page = "index.html"',
            b='after = ["c"]\nsection = "s/"',
            c='after = "d"\nsection = "s"\ninclude_subsections = true',
            d='after = "e"\npath_regex = "^site/i"',
            e='profile = "live"',
            f="disabled = true",
        )
    )
    site.build()
    assert [site.main(f"{n}index.html") for n in ("", "s/p/", "s/t/p/")] == ["d", "cba", "ca"]
    site.build("--profile", "live")
    assert site.main() == "ed"
    site.configure(marks(a='after = "b"', b='after = "a"'))
    assert "wait for each other: a, b" in site.fails()


def test_ties_use_the_hash_that_ocaml_prints():
    hashes = [ocaml_hash(name, wrapped=w) for name in ("a", "toc-x", "abcd") for w in (False, True)]
    assert hashes == [721651713, 883093936, 324647754, 138158867, 65890154, 439877105]
