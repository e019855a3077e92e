"""heapq, a named tuple and tuple keys: A* for a van that pays to turn."""

import heapq
from typing import NamedTuple

HEADINGS = [(1, 0), (0, 1), (-1, 0), (0, -1)]


class Stop(NamedTuple):
    x: int
    y: int


class City:
    def __init__(self, size):
        self.size = size
        self.rows = [
            "".join("#" if (x * x + 3 * y * y + x * y) % 11 == 1 else "." for x in range(size))
            for y in range(size)
        ]

    def is_open(self, x, y):
        return 0 <= x < self.size and 0 <= y < self.size and self.rows[y][x] == "."

    def drive(self, start, goal):
        best = {(start.x, start.y, 0): 0}
        frontier = [(0, 0, start.x, start.y, 0)]
        while frontier:
            _, cost, x, y, heading = heapq.heappop(frontier)
            if (x, y) == goal:
                return cost
            for turned, (dx, dy) in enumerate(HEADINGS):
                state = (x + dx, y + dy, turned)
                total = cost + (1 if turned == heading else 4)
                if self.is_open(x + dx, y + dy) and total < best.get(state, float("inf")):
                    best[state] = total
                    guess = abs(goal.x - x - dx) + abs(goal.y - y - dy)
                    heapq.heappush(frontier, (total + guess, total, *state))
        return None


def main():
    city = City(90)
    stops = [Stop(i * 37 % 90, i * 59 % 90) for i in range(170)]
    stops = [stop for stop in stops if city.is_open(*stop)]
    legs = [city.drive(stops[i], stops[i + 1]) for i in range(len(stops) - 1)]
    print(len(legs), sum(leg for leg in legs if leg is not None))


if __name__ == "__main__":
    main()
