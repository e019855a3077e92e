"""Sorting: numbers, names, records by several keys, and a merge sort by hand."""


def merge_sort(items):
    if len(items) < 2:
        return items
    left, right = merge_sort(items[: len(items) // 2]), merge_sort(items[len(items) // 2 :])
    merged = []
    i = j = 0
    while i < len(left) and j < len(right):
        if left[i] <= right[j]:
            merged.append(left[i])
            i += 1
        else:
            merged.append(right[j])
            j += 1
    return merged + left[i:] + right[j:]


def main():
    numbers = [i * i * 7919 % 1_000_003 for i in range(150_000)]
    people = [(f"name{n % 50_021}", n % 90, n / 7) for n in numbers]
    for _ in range(2):
        print(sorted(numbers)[1000], sorted(name for name, _, _ in people)[1000])
        print(sorted(people)[1000], sorted(people, key=lambda p: p[2], reverse=True)[1000])
        print(sorted(people, key=lambda p: (-p[1], p[0]))[1000])
    print(merge_sort(numbers)[1000])


if __name__ == "__main__":
    main()
