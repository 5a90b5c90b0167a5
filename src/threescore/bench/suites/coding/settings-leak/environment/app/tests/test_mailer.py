import unittest

from relay import settings
from relay.mailer import Mailer


class MailerTest(unittest.TestCase):
    def test_uses_the_tenants_server(self):
        mailer = Mailer(settings.load(overrides={"smtp": {"port": 587}}))
        self.assertEqual(mailer.envelope(["a@example.com"], "Hello")["server"], "localhost:587")
