"""The algorithms of `programs/embedded/kernels.ml`, for CPython and for Numba."""

from __future__ import annotations

Tree = tuple["Tree", int, "Tree"] | None


def fibonacci(n: int) -> int:
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def collatz(limit: int) -> int:
    steps = 0
    for start in range(1, limit + 1):
        n = start
        while n != 1:
            n = n >> 1 if n & 1 == 0 else 3 * n + 1
            steps += 1
    return steps


def mandelbrot(size: int) -> int:
    inside = 0
    for row in range(size):
        for column in range(size):
            cx, cy = 2.0 * column / size - 1.5, 2.0 * row / size - 1.0
            x, y, rounds = 0.0, 0.0, 0
            while rounds < 100 and x * x + y * y <= 4.0:
                x, y = x * x - y * y + cx, 2.0 * x * y + cy
                rounds += 1
            inside += rounds == 100
    return inside


def edit_distance(size: int) -> int:
    row = list(range(size + 1))
    for i in range(1, size + 1):
        diagonal, row[0] = row[0], i
        for j in range(1, size + 1):
            cost = 0 if (i * i) & 7 == (j * 3) & 7 else 1
            diagonal, row[j] = row[j], min(diagonal + cost, 1 + min(row[j], row[j - 1]))
    return row[size]


def search_tree(count: int) -> int:
    def insert(key: int, tree: Tree) -> Tree:
        if tree is None:
            return None, key, None
        left, here, right = tree
        return (insert(key, left), here, right) if key < here else (left, here, insert(key, right))

    def height(tree: Tree) -> int:
        return 0 if tree is None else 1 + max(height(tree[0]), height(tree[2]))

    total, tree, key = 0, None, 1
    for i in range(1, count + 1):
        key = key * 48271 % 2147483647
        tree = insert(key, tree)
        if i % 1000 == 0:
            total, tree = total + height(tree), None
    return total
