import unittest

from shipping.checkout import options
from shipping.parcel import Parcel
from shipping.quotes import quote


class QuoteTest(unittest.TestCase):
    def test_small_parcel_by_post(self):
        self.assertEqual(quote("post", Parcel(400), "local"), 350)

    def test_cheapest_first(self):
        self.assertEqual([name for name, _, _ in options(Parcel(400), "local")], ["post", "swift", "freight"])
