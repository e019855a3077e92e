"""Runs in the page: adds up the prices."""

from decimal import Decimal

from js import document

prices = [Decimal(cell.textContent) for cell in document.querySelectorAll("td.price")]
document.getElementById("total").textContent = f"{sum(prices)} for {len(prices)} teas"
