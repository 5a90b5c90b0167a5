def create_contacts(connection):
    connection.executescript("""
        CREATE TABLE contacts (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL,
            emails TEXT,
            phone TEXT,
            referred_by INTEGER REFERENCES contacts(id) ON DELETE SET NULL
        );
        CREATE INDEX contacts_by_name ON contacts(name);
        CREATE TABLE notes (
            id INTEGER PRIMARY KEY,
            contact_id INTEGER NOT NULL REFERENCES contacts(id) ON DELETE CASCADE,
            body TEXT NOT NULL
        );
    """)


def add_mailing_lists(connection):
    connection.executescript("""
        CREATE TABLE memberships (
            list TEXT NOT NULL,
            contact_id INTEGER NOT NULL REFERENCES contacts(id) ON DELETE CASCADE,
            joined TEXT NOT NULL,
            PRIMARY KEY (list, contact_id)
        );
        CREATE INDEX contacts_by_email ON contacts(emails);
    """)


STEPS = [create_contacts, add_mailing_lists]


def upgrade(connection):
    (current,) = connection.execute("PRAGMA user_version").fetchone()
    for version, step in enumerate(STEPS[current:], current + 1):
        step(connection)
        connection.execute(f"PRAGMA user_version = {version}")
        connection.commit()
