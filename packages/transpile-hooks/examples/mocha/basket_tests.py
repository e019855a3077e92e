import unittest

import pytest
from basket import Basket


class BasketCase(unittest.TestCase):
    def setUp(self):
        self.basket = Basket()

    def test_starts_empty(self):
        self.assertEqual(self.basket.total(), 0)

    def test_refuses_a_negative_price(self):
        with self.assertRaises(ValueError):
            self.basket.add("tea", -1)

    @unittest.skip("not decided yet")
    def test_discounts(self):
        self.fail()


@pytest.fixture
def basket():
    made = Basket()
    made.add("tea", 0.1)
    return made


@pytest.mark.parametrize("price, total", [(0.2, 0.3), (2, 2.1)])
def test_adds_up(basket, price, total):
    basket.add("jam", price)
    assert basket.total() == pytest.approx(total)


class TestErrors:
    def test_names_the_item(self, basket):
        with pytest.raises(ValueError, match="of jam"):
            basket.add("jam", -1)
