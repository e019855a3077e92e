"""Recursion: Fibonacci numbers and the queens puzzle."""


def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


def queens(n, placed):
    row = len(placed)
    if row == n:
        return 1
    count = 0
    for column in range(n):
        if all(c != column and abs(c - column) != row - r for r, c in enumerate(placed)):
            count += queens(n, [*placed, column])
    return count


if __name__ == "__main__":
    print(fib(35))
    print(queens(10, []))
