# ruff: noqa: E501  (a table of one case to a line)
import pytest

from compilerkit_core.diagnostics import DiagnosticError
from lua_embed.site.config import Settings
from lua_embed.site.markdown import render_markdown
from lua_embed.site.templates import Templates
from lua_embed.site.values import PlainText

DATA = {
    "n": 3.0,
    "nothing": None,
    "text": PlainText("a<b"),
    "items": [{"k": 2, "items": "x"}, {"k": 1}],
}


@pytest.mark.parametrize(
    ("template", "output"),
    [
        ("{{n}} {{n / 2}} {{7 / 2}} {{n == 3}} [{{nothing}}{{no.such.name}}]\n", "3 1.5 3 true []\n"),
        ("{{text}} {{text | upper}} {{text | e}} {{text | safe}}", "a&lt;b A&lt;B a&lt;b a<b"),
        ("{{'<i>' + text + n}}", "<i>a&lt;b3"),
        ("{% if !n || null %}a{% elseif n > 1 && n != 2 %}b{% endif %}", "b"),
        ("{{n > 5 ? 'big?' : 'small!'}}", "small!"),
        ("{{join(',', map(e => e.k * n, items))}} {{items | map(attr('k')) | sum}}", "6,3 3"),
        ("{{fold((a, e) => a + e.k, 0, items)}} {{map(upper, ['a']) | join('')}}", "3 A"),
        ("{% for e in sublist(0, 1, sort(items, attribute='k')) %}{{e.k}}{% endfor %}", "1"),
        ("{% for e in items %}{{e.items | default('-')}}{{loop.index}}{% endfor %}", "x1-2"),
        ("{% for e in nothing %}no{% endfor %}{% for k, v in items[1] %}{{k}}{{v}}{% endfor %}", "k1"),
        ("{% set s = namespace(n=0) %}{% for i in range(1, 3) %}{% set s.n += i %}{% endfor %}{{s.n}}", "6"),
        ("{% switch n %}{% case 1 || 3 %}odd{% default %}even{% endswitch %}", "odd"),
        (r"{{'a-b(c' | replace('\(a\)-', '\1 ') | replace('(', '')}}", "a bc"),
        ("{% if title %}set{% endif %}{{title('ab cd')}} {{nothing is defined}}", "Ab Cd false"),
        ("{% function f(x) %}<{{x}}>{% endfunction %}{{f(1)}}{% %}{% include 'part' %}", "<1>part 3"),
    ],
)  # fmt: skip
def test_jingoo(template, output):
    assert Templates(lambda path: path + " {{n}}").compile(template)(DATA) == output


def test_faults_are_diagnostics():
    templates = Templates(str)
    with pytest.raises(DiagnosticError, match="line 2 of the template"):
        templates.compile("\n{% fro x %}")
    with pytest.raises(DiagnosticError, match="division by zero"):
        templates.compile("{{1 / 0}}")({})


@pytest.mark.parametrize(
    ("source", "html"),
    [
        ('"*a*" --- it\'s `"--"`...', '<p>“<em>a</em>” — it\u2019s <code>"--"</code>…</p>'),
        ("&lt;b&gt; <i>x</i>", "<p>&lt;b&gt; <i>x</i></p>"),
        ("<div>a--b</div>", "<div>a--b</div>"),
        ("```py x\n<\n```", '<pre><code class="language-py">&lt;\n</code></pre>'),
        ("~~a~~ ~b~ $x<1$", r"<p><del>a</del> ~b~ \(x&lt;1\)</p>"),
        ('![a "*b*"](<é b.png>)', '<p><img src="%C3%A9%20b.png" alt="a &quot;b&quot;"></p>'),
        ("|a|\n|-:|\n|b|", '<tr>\n<th class="right">a</th>\n</tr>\n<tr>\n<td class="right">b</td>'),
        ("- [x] a", '<li><div class="task"><input type="checkbox" disabled checked><div>a</div>'),
        ("a[^n]\n\n[^n]: b", '<li id="fn-n">\n<p>b</p>\n<span><a href="#ref-1-fn-n"'),
    ],
)
def test_markdown(source, html):
    assert html in render_markdown(source, Settings())


def test_markdown_settings():
    plain = Settings(markdown_strict_commonmark=True, markdown_smart_punctuation=False)
    assert render_markdown('~~a~~ "--"', plain) == '<p>~~a~~ "--"</p>\n'
    as_html = Settings(markdown_math_delimiters_html=True)
    assert '<span class="math-display">x</span>' in render_markdown("$$x$$", as_html)
