"""Sets keep CPython's order through removals, growth and every operator."""

seed = 1


def below(limit):
    global seed
    seed = (seed * 1103515245 + 12345) % 2147483648
    return (seed >> 8) % limit


def any_key():
    pair = (below(4), below(5))
    return [below(40), below(5000) - 100, pair, below(9) * 2**40, below(20) / 2, -1][below(6)]


def any_set():
    keys = {any_key() for _ in range(below([4, 12, 90][below(3)]))}
    for _ in range(below(9)):
        keys.discard(any_key())
    return keys


def digest(value):
    total = 0
    for character in repr(value):
        total = (total * 31 + ord(character)) % 1000003
    return total


for _ in range(60):
    a, b = any_set(), [set, frozenset][below(2)](any_set())
    results = [a | b, a & b, b & a, a - b, b - a, a ^ b, a.difference(b, any_set())]
    a -= any_set()
    a &= b | any_set()
    a.add(any_key())
    print([digest(each) for each in [*results, a]], a <= b, any_key() in b)
print({"a", "b", 1} - {"a", 1}, {"a", "b"} & {"b", "c", 2})
