"""Classes: a search tree, and an interpreter of expression trees."""


class Node:
    def __init__(self, key):
        self.key = key
        self.left = None
        self.right = None

    def insert(self, key):
        if key < self.key:
            if self.left is None:
                self.left = Node(key)
            else:
                self.left.insert(key)
        elif self.right is None:
            self.right = Node(key)
        else:
            self.right.insert(key)

    def height(self):
        return 1 + max(child.height() if child else 0 for child in (self.left, self.right))


class Expression:
    def __add__(self, other):
        return Sum(self, other)

    def __mul__(self, other):
        return Product(self, other)


class Number(Expression):
    def __init__(self, value):
        self.value = value

    def evaluate(self, scope):
        return self.value


class Variable(Expression):
    def __init__(self, name):
        self.name = name

    def evaluate(self, scope):
        return scope[self.name]


class Operation(Expression):
    def __init__(self, left, right):
        super().__init__()
        self.left = left
        self.right = right

    def evaluate(self, scope):
        return self.apply(self.left.evaluate(scope), self.right.evaluate(scope)) % 10007


class Sum(Operation):
    def apply(self, a, b):
        return a + b


class Product(Operation):
    def apply(self, a, b):
        return a * b


def main():
    root = Node(50_000)
    for i in range(250_000):
        root.insert(i * 7919 % 100_003)
    print(root.height())
    total = 0
    for x in range(40_000):
        formula = Variable("x")
        for k in range(20):
            formula = formula * Variable("y") + Number(k)
        total += formula.evaluate({"x": x, "y": 3})
    print(total)


if __name__ == "__main__":
    main()
