"""A loan calculator in a page. Build it with `transpile-hooks build loan.py -o dist`."""

import asyncio
from decimal import ROUND_HALF_UP, Decimal

from js import document, fetch


def monthly_payment(amount: str, percent: str, months: int) -> Decimal:
    if months < 1:
        raise ValueError("a loan lasts at least a month")
    rate = Decimal(percent) / 1200
    payment = Decimal(amount) * rate / (1 - (1 + rate) ** -months)
    return payment.quantize(Decimal("0.01"), ROUND_HALF_UP)


async def main() -> None:
    form = document.querySelector("form")
    response = await fetch("rate.json")
    percent = (await response.json()).percent

    def update() -> None:
        payment = monthly_payment(form.amount.value, percent, int(form.months.value))
        form.payment.value = f"{payment:,} a month at {percent}%"

    form.addEventListener("input", update)
    update()


asyncio.run(main())
