"""Floats in lists: multiplying matrices and solving a linear system."""


def multiply(a, b):
    columns = list(zip(*b, strict=True))
    return [
        [sum(x * y for x, y in zip(row, column, strict=False)) for column in columns] for row in a
    ]


def solve(matrix, right):
    n = len(matrix)
    rows = [[*row, value] for row, value in zip(matrix, right, strict=True)]
    for i in range(n):
        pivot = max(range(i, n), key=lambda r: abs(rows[r][i]))
        rows[i], rows[pivot] = rows[pivot], rows[i]
        for r in range(i + 1, n):
            factor = rows[r][i] / rows[i][i]
            for c in range(i, n + 1):
                rows[r][c] -= factor * rows[i][c]
    result = [0.0] * n
    for i in reversed(range(n)):
        known = sum(rows[i][j] * result[j] for j in range(i + 1, n))
        result[i] = (rows[i][n] - known) / rows[i][i]
    return result


def main():
    n = 300
    a = [[1.0 / (1 + abs(i - j)) + (i * j % 7) / 13 for j in range(n)] for i in range(n)]
    x = solve(multiply(a, a), [float(i) for i in range(n)])
    print(f"{x[0]:.4f} {x[-1]:.4f}")


if __name__ == "__main__":
    main()
