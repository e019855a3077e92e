"""Dicts: grouping and totalling records."""

from collections import defaultdict

REGIONS = ["north", "south", "east", "west", "centre"]


def make_orders(count):
    return [
        {
            "id": i,
            "customer": f"c{i * 7919 % 5003}",
            "region": REGIONS[i % 5],
            "product": i * 31 % 997,
            "quantity": 1 + i % 4,
            "price": 250 + i * 17 % 1000,
        }
        for i in range(count)
    ]


def report(orders):
    by_customer = {}
    by_region = defaultdict(list)
    sold = defaultdict(int)
    for order in orders:
        amount = order["quantity"] * order["price"]
        by_customer[order["customer"]] = by_customer.get(order["customer"], 0) + amount
        by_region[order["region"]].append(amount)
        sold[order["product"]] += order["quantity"]
    best = max(by_customer, key=by_customer.get)
    totals = {region: sum(amounts) for region, amounts in by_region.items()}
    return best, totals, max(sold.values())


def main():
    orders = make_orders(100_000)
    for _ in range(40):
        result = report(orders)
    print(result)


if __name__ == "__main__":
    main()
