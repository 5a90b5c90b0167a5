-- All three tables are derived, and are filled again from the events.

-- `turn` is that of `prompts`. `subagent` is empty for the main conversation, as are the standard tier and region.
ALTER TABLE usage ADD COLUMN turn INTEGER;
ALTER TABLE usage ADD COLUMN account TEXT;
ALTER TABLE usage ADD COLUMN subagent TEXT NOT NULL DEFAULT '';
ALTER TABLE usage ADD COLUMN provider TEXT NOT NULL DEFAULT '';
ALTER TABLE usage ADD COLUMN tier TEXT NOT NULL DEFAULT '';
ALTER TABLE usage ADD COLUMN region TEXT NOT NULL DEFAULT '';

-- The tokens of `usage` again, by what they carried. The last three columns are MessagePack lists.
CREATE TABLE spend (
    session INTEGER NOT NULL,
    agent TEXT NOT NULL,
    repo TEXT,
    repo_name TEXT,
    branch TEXT,
    scripted INTEGER NOT NULL,
    account TEXT,
    subagent TEXT NOT NULL,
    model TEXT,
    day TEXT NOT NULL,
    context_over INTEGER NOT NULL,
    provider TEXT NOT NULL,
    tier TEXT NOT NULL,
    region TEXT NOT NULL,
    causes BLOB NOT NULL,
    rebuilds BLOB NOT NULL,
    origins BLOB NOT NULL
);
CREATE INDEX spend_by_session ON spend (session);

-- Dollars per token. NULL rates are an unknown model, and a `floor` may be too low.
DROP TABLE prices;
CREATE TABLE prices (
    model TEXT NOT NULL,
    day TEXT NOT NULL,
    context_over INTEGER NOT NULL,
    provider TEXT NOT NULL,
    tier TEXT NOT NULL,
    region TEXT NOT NULL,
    input_rate REAL,
    cache_read_rate REAL,
    cache_write_rate REAL,
    cache_write_hour_rate REAL,
    output_rate REAL,
    floor INTEGER NOT NULL,
    PRIMARY KEY (model, day, context_over, provider, tier, region)
) WITHOUT ROWID;

UPDATE sessions SET stale_at = 0;
