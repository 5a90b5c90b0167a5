import unittest

from signup.postcodes import tidy


class PostcodeTest(unittest.TestCase):
    def test_adds_the_space(self):
        self.assertEqual(tidy("m11ae"), "M1 1AE")
