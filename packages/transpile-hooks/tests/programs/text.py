def show(f):
    try:
        print(repr(f()))
    except Exception as e:
        print(type(e).__name__, e)


show(
    lambda: (
        "a\U0001f600b"[1],
        len("a\U0001f600b"),
        "a\U0001f600b"[::-1],
        "\U0001f600b".find("b"),
        sorted(["\U0001f600", "\uffff"]),
        "\U0001f600".center(3, "*"),
    )
)
show(
    lambda: (
        "it's",
        'say "x"',
        "both ' \"",
        "\n\t\x00\x7f\xa0é\u200b",
        ascii("é\U0001f600"),
        str(b"a"),
        "a\\b",
    )
)
show(
    lambda: (
        " a  b\tc ".split(),
        "a,b,,c".split(","),
        "a b c".split(None, 1),
        "a,b,c".rsplit(",", 1),
        "a\r\nb\n".splitlines(True),
        "".split(","),
    )
)
show(
    lambda: (
        "xxaxx".strip("x"),
        " a ".lstrip(),
        "a=b=c".partition("="),
        "a=b=c".rpartition("="),
        "abc".removeprefix("a"),
        "-5".zfill(4),
    )
)
show(
    lambda: (
        "hello wORLD it's".title(),
        "hELLO".capitalize(),
        "aB".swapcase(),
        "Straße".casefold(),
        "ß".upper(),
        "Ab Cd".istitle(),
    )
)
show(
    lambda: (
        "aaa".replace("a", "$&", 2),
        "ab".replace("", "-"),
        "banana".count("an"),
        "banana".rfind("a", 0, -1),
        "abc".startswith(("x", "b"), 1),
    )
)
show(
    lambda: (
        [
            (s.isalpha(), s.isdigit(), s.isalnum(), s.isspace(), s.isidentifier(), s.isnumeric())
            for s in ("", "a", "é1", "12", "²", " ", "½")
        ]
    )
)
show(lambda: "abc".index("z"))
show(lambda: "abc"[3])
show(lambda: "abc"["a"])
show(lambda: ",".join([1]))
show(lambda: "a".split(""))
show(
    lambda: (
        "abc".translate(str.maketrans("ab", "xy", "c")),
        "a\tb".expandtabs(4),
        "ab" * 2,
        2 * "c",
        "b" in "abc",
        chr(233),
        ord("é"),
    )
)
show(
    lambda: (
        "{} {}".format(1, "a"),
        "{1}{0}{x!r:>5}".format(1, 2, x="k"),
        "{0[0]} {0[1].real:{w}}".format([1, 2], w=3),
        "{{}}".format(),
        "{a}".format_map({"a": 2}),
    )
)
show(lambda: "{} {}".format(1))
show(lambda: f"{'a':<3}|{'a':^4}|{'abc':.2}|{None}|{[1, 'a']}|{'x'!r}|{3.0}|{1+1=}|{5:{'0'}>{3}}")
show(lambda: f"{None:>5}")
show(
    lambda: (
        "é€".encode(),
        "é".encode("latin-1"),
        b"\xc3\xa9".decode(),
        b"\xff".decode("utf-8", "replace"),
        "é".encode("ascii", "ignore"),
        "a".encode("utf-16"),
    )
)
show(lambda: "é".encode("ascii"))
show(lambda: b"a\xff".decode())
show(
    lambda: (
        b"abc"[0],
        b"abc"[1:],
        b"a b".split(),
        b"a" + b"b",
        bytes(2),
        bytes([65]),
        b"ab".hex(),
        bytes.fromhex("41 42"),
        b"\xe9a".upper(),
        97 in b"a",
        b"a" == "a",
    )
)
show(
    lambda: (
        bytearray(b"ab") + b"c",
        list(bytearray(2)),
        bytearray(b"a") == b"a",
        b"%d %s" % (1, b"x"),
        b",".join([b"a", b"b"]),
        {b"k": 1}[b"k"],
    )
)
show(
    lambda: (
        sorted(["b", "A", "a"], key=str.lower),
        list(map(str.strip, [" a"])),
        str.join("-", "ab"),
        max("abc"),
    )
)
