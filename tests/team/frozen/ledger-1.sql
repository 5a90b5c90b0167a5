BEGIN TRANSACTION;
CREATE TABLE acknowledged (
    server TEXT NOT NULL, session TEXT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (server, session)
) WITHOUT ROWID;
INSERT INTO "acknowledged" VALUES('https://scores.example.com','e8bc163c82eee18733288c7d4ac636db3a6deb013ef2d37b68322be20edc45cc','44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a');
CREATE TABLE pauses (server TEXT PRIMARY KEY, until REAL NOT NULL);
COMMIT;
PRAGMA user_version = 1;
