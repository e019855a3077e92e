"""Ints in lists: edit distance and a knapsack."""


def edit_distance(a: str, b: str) -> int:
    table = [[0] * (len(b) + 1) for _ in range(len(a) + 1)]
    for i in range(len(a) + 1):
        for j in range(len(b) + 1):
            if i == 0 or j == 0:
                table[i][j] = i + j
            elif a[i - 1] == b[j - 1]:
                table[i][j] = table[i - 1][j - 1]
            else:
                table[i][j] = 1 + min(table[i - 1][j], table[i][j - 1], table[i - 1][j - 1])
    return table[-1][-1]


def knapsack(items: list[tuple[int, int]], capacity: int) -> int:
    best = [0] * (capacity + 1)
    for weight, value in items:
        for room in range(capacity, weight - 1, -1):
            best[room] = max(best[room], best[room - weight] + value)
    return best[capacity]


def main() -> None:
    a = "".join("acgt"[i * i % 7 % 4] for i in range(2000))
    b = "".join("acgt"[i * i % 11 % 4] for i in range(2000))
    print(edit_distance(a, b))
    print(knapsack([(i * 37 % 91 + 1, i * 53 % 97) for i in range(500)], 15000))


if __name__ == "__main__":
    main()
