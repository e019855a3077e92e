"""Floats: escape times over a grid."""


def escape_time(cx, cy, limit):
    x = y = 0.0
    for step in range(limit):
        if x * x + y * y > 4.0:
            return step
        x, y = x * x - y * y + cx, 2.0 * x * y + cy
    return limit


def main():
    size = 700
    total = 0
    for row in range(size):
        for column in range(size):
            total += escape_time(3.0 * column / size - 2.0, 2.0 * row / size - 1.0, 150)
    print(total)


if __name__ == "__main__":
    main()
