"""Tuples as keys: the game of life, and shortest paths through a maze."""

import heapq
from collections import Counter

STEPS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if (dx, dy) != (0, 0)]


def generation(alive):
    counts = Counter((x + dx, y + dy) for x, y in alive for dx, dy in STEPS)
    return {cell for cell, count in counts.items() if count == 3 or (count == 2 and cell in alive)}


def cheapest(size):
    cost = {(x, y): 1 + (x * 7 + y * 13 + x * y) % 9 for x in range(size) for y in range(size)}
    best = {(0, 0): 0}
    queue = [(0, (0, 0))]
    while queue:
        spent, (x, y) = heapq.heappop(queue)
        if spent > best[x, y]:
            continue
        for neighbour in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
            if neighbour in cost:
                total = spent + cost[neighbour]
                if total < best.get(neighbour, 10**9):
                    best[neighbour] = total
                    heapq.heappush(queue, (total, neighbour))
    return best[size - 1, size - 1]


def main():
    alive = {(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)}
    for _ in range(2500):
        alive = generation(alive)
    print(len(alive))
    print(cheapest(500))


if __name__ == "__main__":
    main()
