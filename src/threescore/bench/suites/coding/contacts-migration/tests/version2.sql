CREATE TABLE contacts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    emails TEXT,
    phone TEXT,
    referred_by INTEGER REFERENCES contacts(id) ON DELETE SET NULL
);
CREATE INDEX contacts_by_name ON contacts(name);
CREATE INDEX contacts_by_email ON contacts(emails);
CREATE TABLE notes (
    id INTEGER PRIMARY KEY,
    contact_id INTEGER NOT NULL REFERENCES contacts(id) ON DELETE CASCADE,
    body TEXT NOT NULL
);
CREATE TABLE memberships (
    list TEXT NOT NULL,
    contact_id INTEGER NOT NULL REFERENCES contacts(id) ON DELETE CASCADE,
    joined TEXT NOT NULL,
    PRIMARY KEY (list, contact_id)
);
PRAGMA user_version = 2;

INSERT INTO contacts VALUES
    (1, 'Sales', ' Sales@Example.com ;; Shop <shop@example.com>, sales@example.com,', '100', NULL),
    (2, 'Walk-in', NULL, NULL, 6),
    (3, 'Press', 'press@example.com', '', 5),
    (4, 'Media', 'media@example.com; N/A', NULL, 1),
    (5, 'News', 'news@example.com, MEDIA@example.com', '500', NULL),
    (6, 'Press office', 'desk@example.com; news@example.com; Press <PRESS@example.com>', '600', NULL),
    (7, 'Supplier', 'N/A; a@b@example.com , Orders <@example.com>; ÉCOLE@example.com', NULL, 1),
    (40, 'Deleted', NULL, NULL, NULL);
DELETE FROM contacts WHERE id = 40;
INSERT INTO notes VALUES (1, 1, 'Called'), (2, 5, 'Sent samples'), (3, 6, 'Moved'), (4, 2, 'Paid cash');
INSERT INTO memberships VALUES
    ('offers', 1, '2020-01-01'), ('offers', 3, '2023-01-01'), ('offers', 5, '2021-01-01'),
    ('events', 4, '2024-01-01'), ('events', 6, '2022-01-01');
