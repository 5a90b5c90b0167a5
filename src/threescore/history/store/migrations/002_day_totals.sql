-- The rows of `days` added up over agents, repositories and branches, for a Pulse that filters by none.
CREATE TABLE day_totals (
    day TEXT NOT NULL,
    scripted INTEGER NOT NULL,
    tally BLOB NOT NULL,
    PRIMARY KEY (day, scripted)
);
INSERT OR IGNORE INTO stale_days SELECT day FROM days;
