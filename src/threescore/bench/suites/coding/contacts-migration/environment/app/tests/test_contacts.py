import unittest

from crm import contacts
from crm.database import connect


class ContactsTest(unittest.TestCase):
    def test_add_and_find(self):
        connection = connect(":memory:")
        self.addCleanup(connection.close)
        added = contacts.add(connection, "Sales", ["sales@example.com", "shop@example.com"])
        self.assertEqual(contacts.find_by_email(connection, "shop@example.com"), added)
        self.assertEqual(contacts.addresses(connection, added), ["sales@example.com", "shop@example.com"])
