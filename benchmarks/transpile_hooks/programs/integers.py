"""Ints: Collatz chains, a sieve, and a congruential generator."""


def chain_length(n):
    steps = 1
    while n != 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        steps += 1
    return steps


def count_primes(limit):
    is_prime = [True] * (limit + 1)
    is_prime[0] = is_prime[1] = False
    for i in range(2, int(limit**0.5) + 1):
        if is_prime[i]:
            for j in range(i * i, limit + 1, i):
                is_prime[j] = False
    return sum(1 for flag in is_prime if flag)


def checksum(count):
    state, total = 42, 0
    for _ in range(count):
        state = (state * 1103515245 + 12345) % 2147483648
        total ^= state >> 8
    return total


def main():
    print(max(range(1, 200_000), key=chain_length))
    print(count_primes(3_000_000))
    print(checksum(2_000_000))


if __name__ == "__main__":
    main()
