"""A loop that is left closes its generator, unless something else holds it."""


def numbers(tag):
    try:
        yield 1
        yield 2
    finally:
        print("closed", tag)


class Source:
    def __init__(self):
        self.kept = numbers("kept")

    def __enter__(self):
        return self

    def __exit__(self, *details):
        print("exit")

    def items(self):
        with self:
            yield "a", 1
            yield "b", 2

    @classmethod
    def rows(cls):
        try:
            yield cls.__name__
        finally:
            print("closed rows")

    def __iter__(self):
        try:
            yield 1
            yield 2
        finally:
            print("closed __iter__")


class Keeper(Source):
    def rows(self):
        return self.kept

    def __iter__(self):
        return self.kept


def first(iterable):
    for item in iterable:
        return item


def first_row(source):
    for row in source.rows():
        return row


def first_pair(mapping):
    for key, value in mapping.items():
        return key, value


for place, number in enumerate(numbers("enumerate"), 5):
    print(place, number)
    break
try:
    for number in numbers("raise"):
        raise ValueError(number)
except ValueError:
    print("caught")

source, keeper = Source(), Keeper()
print(first(source), first([7]), first("xy"), first_row(Source), first_row(source))
print(first_pair(source), first_pair({"k": 0}))
print(first_row(keeper), first(keeper))
keeper.kept.close()

held = iter(source)
print(first(held), first(held), list(held))
print([(a, b) for a in source for b in source])
