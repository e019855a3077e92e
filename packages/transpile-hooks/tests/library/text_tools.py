import base64
import json
import random
import re
import string
import textwrap

from show import show

rng = random.Random("text")


def pattern(depth):
    if depth == 0:
        return rng.choice(["a", "b", ".", r"\w", r"\W", "[ab]", r"[^a\D]", "é", r"\d", "😀", r"\s"])
    inner = lambda: pattern(rng.randrange(depth))
    return rng.choice(
        [
            lambda: inner() + inner(),
            lambda: f"(?:{inner()}|{inner()})",
            lambda: f"({inner()})",
            lambda: f"(?:|{inner()})",
            lambda: (
                f"(?:{inner()})" + rng.choice(["*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}"])
            ),
            lambda: f"({inner()})" + rng.choice(["*", "+", "?"]),
            lambda: f"(?i:{inner()})",
            lambda: f"(?>{inner()})",
            lambda: rng.choice(["^", "$", r"\b", "(?=a)", "(?<!b)"]) + inner(),
            lambda: f"({inner()})?" + rng.choice([r"\1", "(?(1)a|b)"]),
        ]
    )()


for _ in range(500):
    text = "".join(rng.choices("aaabbA 1\né😀", k=rng.randrange(1, 9)))
    try:
        compiled = re.compile(pattern(4), rng.choice([0, 0, re.I, re.M | re.S, re.A]))
    except re.error:
        continue
    spans = [
        ([m.span(i) for i in range(compiled.groups + 1)], m.lastindex)
        for m in compiled.finditer(text)
    ]
    print(
        compiled,
        repr(text),
        spans,
        compiled.fullmatch(text),
        compiled.split(text),
        repr(compiled.sub(r"<\g<0>>", text)),
        compiled.match(text, 1),
    )
for bad in (
    "(",
    "a)",
    "*",
    "a**",
    "[a",
    "[z-a]",
    r"\q",
    "(?P<1>a)",
    r"(a)\2",
    "(?<=a*)",
    "(?z)",
    "a{3,1}",
    "\\",
):
    show(lambda: re.compile(bad))
m = re.search(r"(?P<user>\w+) @ (?P<host>[\w.]+)  # where", "to: zoë@x.org", re.X)
print(
    m,
    m.groupdict(),
    m.lastgroup,
    m["user"],
    m.group(1, 2),
    m.expand(r"\2\n"),
    re.escape("a.b c_é-"),
    re.I | re.M,
    re.findall(rb"(\w)(\d)", b"a1\xe92"),
)
print(
    re.sub(r"\d+", lambda m: str(int(m[0]) * 2), "1 22", count=1),
    re.subn("x*", "-", "axb"),
    re.findall(r"[\w-]+", "a-b c"),
    re.split(r"\s*,\s*", "a , b,c", maxsplit=1),
)

value = {
    "b": [1, 2.0, 10**30, None, True, float("inf")],
    "a": {"é😀\n\x7f": (), "2": {}},
    "1": -1.5e-9,
}
for options in (
    {},
    {"indent": 2, "sort_keys": True},
    {"ensure_ascii": False, "separators": (",", ":")},
):
    print(json.dumps(value, **options), json.loads(json.dumps(value, **options)))
for bad in "", "[1,]x"[:3], '{"a" 1}', "{a}", '"x', "1 2", '"\\q"', "[1\n 2]", "-", "1.e3":
    show(lambda: json.loads(bad))


class Sets(json.JSONEncoder):
    def default(self, o):
        return sorted(o) if isinstance(o, set) else super().default(o)


show(
    lambda: json.dumps({1: {2}, None: 1}, cls=Sets),
    lambda: json.dumps(b""),
    lambda: json.dumps({(): 1}),
    lambda: json.loads('{"a":1.10}', parse_float=str, object_hook=list),
)

for _ in range(150):
    text = "".join(
        rng.choices(
            ["well-known", "a", "Stop.", " ", " ", "  ", "\n", "--", "-", "extraordinarily", "x-1"],
            k=12,
        )
    )
    options = rng.choice(
        [
            {},
            {"max_lines": 2},
            {"break_long_words": False},
            {"initial_indent": "> ", "fix_sentence_endings": True},
            {"drop_whitespace": False},
        ]
    )
    print(textwrap.wrap(text, rng.randrange(8, 30), **options))
print(
    repr(textwrap.dedent("\n    a\n  \n      b\n")),
    textwrap.indent("a\n\nb", "# "),
    textwrap.shorten("one two three four", 12),
)
template = string.Template("$who owes ${n}x $$ $")
show(
    lambda: template.safe_substitute(who="A"),
    lambda: template.substitute(who=1, n=2),
    lambda: string.capwords("a  b"),
    lambda: string.Formatter().format("{}{{{a[0]!r:>{}}", 1, 5, a="z"),
)
for size in range(7):
    data = rng.randbytes(size)
    for encode, decode in (
        (base64.b64encode, base64.b64decode),
        (base64.urlsafe_b64encode, base64.urlsafe_b64decode),
        (base64.b32encode, base64.b32decode),
        (base64.b16encode, base64.b16decode),
        (base64.b85encode, base64.b85decode),
        (base64.a85encode, base64.a85decode),
    ):
        print(encode(data), decode(encode(data)) == data)
show(lambda: base64.b64decode("abc"), lambda: base64.b64decode("a"), lambda: base64.b64encode("a"))
