class Basket:
    def __init__(self):
        self.prices = {}

    def add(self, name, price):
        if price < 0:
            raise ValueError(f"the price of {name} is negative")
        self.prices[name] = price

    def total(self):
        return sum(self.prices.values())
