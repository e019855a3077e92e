# ruff: noqa: E501  (a table of one case to a line)
import pytest

PAGE = '<div id="a" class="x y"><!-- c --><p>one <b>two</b></p><ul><li>1<li>2</ul></div>'
PRELUDE = "function one(css) return HTML.select_one(page, css) end a = one('#a') p = one('p')\n"

QUERIES = [
    ("size(HTML.select(a, 'div')), size(HTML.select(a, 'div p')), size(HTML.select(a, 'p, li'))", "0 0 3"),
    ("size(HTML.select(a, '> p')), HTML.get_tag_name(HTML.select_one(p, '+ *'))", "1 ul"),
    ("one('li:contains(\"2\")'), size(HTML.select(page, 'div:has(p b)')), one('[id=a]') == a", "<li>2</li> 1 t"),
    ("HTML.select(nil, 'p'), HTML.get_attribute(nil, 'a'), HTML.inner_html(nil), 1", "nil nil  1"),
    ("HTML.select_any_of(a, {'i', 'b', 'p'}), HTML.select_all_of(a, {'b', 'li'})[1]", "<b>two</b> <li>1</li>"),
    ("HTML.child_count(a), HTML.is_text(HTML.children(p)[1]), size(HTML.ancestors(p))", "2 t 4"),
    ("size(HTML.siblings(p)), size(HTML.descendants(p)), HTML.parent(one('html'))", "1 3 nil"),
    ("HTML.inner_text(p), HTML.strip_tags(p), HTML.inner_html(p)", "one  two one two one <b>two</b>"),
    ("HTML.has_class(a, 'y'), HTML.get_classes(a)[1], HTML.list_attributes(a)[1]", "t x class"),
    ("HTML.parse('<td>a</td>'), HTML.parse('<title>t</title>')", "<td>a</td> <title>t</title>"),
    ("HTML.parse('<path d=1 /><clipPath/>')", '<path d="1"></path><clipPath></clipPath>'),
    ("HTML.parse(' <p> a </p>') == HTML.parse('<p>a</p>'), HTML.is_root(one('html'))", "t t"),
    ("HTML.matches_selector(page, p, 'div > p'), HTML.is_document(page)", "t t"),
    ("HTML.get_headings_tree(HTML.parse('<h1>a</h1><h3>b</h3>'))[1].children[1].heading", "<h3>b</h3>"),
    ("HTML.create_element('script', 'a</script>'), HTML.create_text('<')", r"<script>a<\/script></script> &lt;"),
    (r"Regex.replace('aXbX', 'X', '\\1'), Regex.replace_all('abc', 'b*', '-')", r"a\1bX -a-c-"),
    (r"Regex.match('a\n', 'a$'), Regex.match(12, '[[:digit:]]'), Regex.find_all('a1b22', '\\d+')[2]", "nil t 22"),
    ("String.join('|', Regex.split(',a,,b,', ',')), Regex.replace_all('é', '.', 'x')", "a||b xx"),
    ("String.length('é'), String.length_ascii('é'), String.truncate('éa', 1), String.trim(' a ')", "1 2 é a"),
    ("String.slugify_ascii('A é'), String.slugify_soft('A  é'), String.capitalize_ascii('ab')", "a--- A-é Ab"),
    ("String.to_number('1.5'), String.to_integer('0x10'), String.to_integer('1.5')", "1.5 16 nil"),
    ("String.base64_decode(String.base64_encode('é')), String.url_encode('a b/', {'/'})", "é a%20b/"),
    ("String.render_template('{{n}} {{l[0]}} {{t.k}}', {n = 3, l = {4}, t = {k = 0.5}})", "3 4 0.5"),
    ("String.trim(String.render_markdown('*a*')), String.is_valid_utf8(strsub('é', 1, 1))", "<p><em>a</em></p> nil"),
    ("JSON.to_string({b = {1, 'é'}, a = {}}), JSON.from_string('[true, false, 2]')[1]", '{"a":[],"b":[1,"é"]} t'),
    ("JSON.unsafe_from_string('{'), TOML.from_string('d = 2020-01-02').d", "nil 2020-01-02"),
    ("JSON.to_string(YAML.from_string('{d: 2020-01-02, t: 12:30, n: 010, on: yes}'))", '{"d":"2020-01-02","n":10,"on":"t","t":"12:30"}'),
    (r"CSV.to_list_of_tables(CSV.from_string('a;b\r\n1;2', ';'))[1].b", "2"),
    ("Date.reformat('2020-01-02', {'%d.%m', '%F'}, '%-d %B %Y %T%:z'), Date.reformat('x', {'%F'}, '%F')", "2 January 2020 00:00:00+00:00 nil"),
    ("Date.to_timestamp('1970-01-02T01:00+01:00', {'%FT%R%:z'}), Date.format_timestamp(0, '%a')", "86400 Thu"),
    ("Digest.md5(''), strlen(Digest.blake2b('a'))", "d41d8cd98f00b204e9800998ecf8427e 128"),
    ("Sys.join_path('a/', '/b'), Sys.basename('a/b/'), Sys.dirname('a/b'), Sys.get_extension('a.tar.gz')", "a/b b a gz"),
    ("Sys.strip_extensions('.a.b.c'), Sys.is_dir('site'), Sys.read_file('none'), Sys.list_dir('site')[1]", ".a t nil site/index.html"),
    ("Sys.get_program_output('cat', 'in'), Sys.run_program_get_exit_code('exit 3'), Sys.getenv('NONE', 'd')", "in 3 d"),
    ("Table.has_key({a = 1}, 'a'), Table.get_nested_value({a = {b = 2}}, {'a', 'b'}), Table.keys({b = 1, a = 1})[1]", "t 2 a"),
    ("Table.chunks({1, 2, 3}, 2)[2][3], Table.fold_values(max, {1, 5, 2}, 0), Table.for_all(Value.is_int, {1, 1.5})", "3 5 nil"),
    ("Value.is_string(1), Value.is_list({1}), Value.is_html(page), Value.repr(nil)", "t t t nil"),
    ("page_file, page_url, target_file, size(nav_path), config.widget, force", "site/index.html / build/index.html 0 p nil"),
    ("soupault_config.settings.clean_urls, Plugin.soupault_version(), build_dir", "t 5.3.0 build"),
]  # fmt: skip


@pytest.mark.parametrize(("expressions", "printed"), QUERIES)
def test_queries(site, expressions, printed):
    assert site.lua(f"{PRELUDE}print({expressions})", PAGE) == printed


@pytest.mark.parametrize(
    ("code", "html"),
    [
        ("HTML.append_child(p, one('i'))", "<p>a<b>b</b><i>c</i></p>"),
        ("HTML.prepend_child(p, HTML.parse('1<br>'))", "<p>1<br>a<b>b</b></p><i>c</i>"),
        ("HTML.insert_after(one('i'), HTML.clone_content(p))", "<p>a<b>b</b></p><i>c</i>a<b>b</b>"),
        ("HTML.replace(p, one('b'))", "<b>b</b><i>c</i>"),
        ("HTML.replace_content(p, HTML.create_text(1))", "<p>1</p><i>c</i>"),
        ("HTML.unwrap(p) HTML.delete(one('i')) HTML.delete(nil)", "a<b>b</b>"),
        ("HTML.wrap(p, HTML.create_element('q', 'lost'))", "<q><p>a<b>b</b></p></q><i>c</i>"),
        ("HTML.swap(p, HTML.create_element('q'))", "<q>a<b>b</b></q><i>c</i>"),
        ("HTML.set_tag_name(p, 'H1') HTML.delete_content(p)", "<h1></h1><i>c</i>"),
        (
            "i = one('i') HTML.delete(p) HTML.add_class(i, 'a') HTML.add_class(i, 'b')"
            " HTML.set_attribute(i, 'n', 6 / 2) HTML.append_attribute(i, 'n', '\"')",
            '<i class="b a" n="3&quot;">c</i>',
        ),
        ("HTML.delete(p) Plugin.exit('done') HTML.delete(one('i'))", "<i>c</i>"),
    ],
)
def test_changes(site, code, html):
    site.lua(PRELUDE + code, "<p>a<b>b</b></p><i>c</i>")
    assert site.main() == html


def test_sorting_is_stable(site):
    code = """function by(a, b) return strlen(a) - strlen(b) end
    print(String.join(',', Table.sort(by, {'bb', 'c', 'aa', 'a'})))"""
    assert site.lua(code) == "c,a,bb,aa"


@pytest.mark.parametrize("version", ["2.5", "5.4"])
def test_a_run_cannot_spoil_the_next(site, version):
    code = """print(count, config.n, site_index[1].url, HTML.mark)
    count = 1 config.n = 2 site_index[1].url = 'x' HTML.mark = 1 Table.take(site_index, 5)"""
    site.write({"site/a.html": ""})
    assert site.lua(code, version=version).split() == ["nil", "nil", "/a/", "nil"] * 2


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("HTML.select(page, 'a[')", "invalid CSS selector `a[`"),
        ("HTML.select('page', 'a')", "bad argument #1 (node) to 'HTML.select': expected html"),
        ("Regex.match('a', '(')", "malformed regex `(`"),
        ("Regex.match(strrep('a', 5000), '(.*a){30}b')", "time limit"),
        ("Plugin.require_version('6.0')", "needs soupault 6.0"),
        ("Table.iter(print, nil)", "expected table, found nil"),
        ("while 1 do end", "time limit"),
    ],
)
def test_errors(site, code, message):
    site.write({"plugins/p.lua": f"\n{code}"})
    site.configure('[widgets.w]\nwidget = "p"')
    error = site.fails("--time-limit", "0.3")
    assert message in error and "plugins/p.lua:2:1" in error
