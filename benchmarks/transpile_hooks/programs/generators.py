"""Generators: a pipeline of stages, and a walk over a tree."""


def readings(count):
    value = 7
    for _ in range(count):
        value = (value * 31 + 11) % 1009
        yield value


def windows(items, size):
    window = []
    for item in items:
        window.append(item)
        if len(window) == size:
            yield window
            window = []


def leaves(depth, label):
    if depth == 0:
        yield label
    else:
        yield from leaves(depth - 1, label * 2)
        yield from leaves(depth - 1, label * 2 + 1)


def main():
    odd = (value for value in readings(8_000_000) if value % 2)
    print(sum(max(window) - min(window) for window in windows(odd, 5)))
    print(sum(leaves(19, 1)))


if __name__ == "__main__":
    main()
