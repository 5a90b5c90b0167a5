def add(connection, name, emails=(), phone=None):
    """Add a contact with a list of addresses, and return its id."""
    with connection:
        row = (name, ", ".join(emails), phone)
        return connection.execute(
            "INSERT INTO contacts (name, emails, phone) VALUES (?, ?, ?)", row
        ).lastrowid


def addresses(connection, contact_id):
    (text,) = connection.execute("SELECT emails FROM contacts WHERE id = ?", (contact_id,)).fetchone()
    return [part.strip() for part in (text or "").split(",") if part.strip()]


def find_by_email(connection, address):
    """The id of the contact with this address, or None."""
    row = connection.execute("SELECT id FROM contacts WHERE emails LIKE ?", (f"%{address}%",)).fetchone()
    return row and row[0]
