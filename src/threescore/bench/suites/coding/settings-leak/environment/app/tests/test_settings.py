import unittest

from relay import settings


class SettingsTest(unittest.TestCase):
    def test_default_port(self):
        self.assertEqual(settings.load()["smtp"]["port"], 25)

    def test_override(self):
        self.assertEqual(settings.load(overrides={"retries": 1})["retries"], 1)
