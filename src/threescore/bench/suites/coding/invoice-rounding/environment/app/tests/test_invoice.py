import unittest

from billing.invoice import Line, instalments, total


class InvoiceTest(unittest.TestCase):
    def test_total_includes_tax(self):
        self.assertEqual(total([Line("Desk", "100.00", 2, "20")]), 24000)

    def test_even_instalments(self):
        self.assertEqual(instalments(900, 3), [300, 300, 300])
