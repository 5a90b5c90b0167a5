import unittest

from dosing import pool, table


class DosingTest(unittest.TestCase):
    def test_volume(self):
        self.assertEqual(pool.litres(10, 5, 1, 2), 75_000)

    def test_grams(self):
        self.assertEqual(pool.grams({"ph-up": 9}, "ph-up", 2000), 18)

    def test_table_has_the_whole_range(self):
        self.assertEqual(len(table.load()), 12)
