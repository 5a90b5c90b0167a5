-- So that a report on a period costs what the period holds, however long history is.
CREATE INDEX tasks_by_day ON tasks (day, scripted);
CREATE INDEX usage_by_day ON usage (day, scripted, responses);
CREATE INDEX spend_by_day ON spend (day);

-- When the session's rows were last made, by which sums that were kept know that they still hold.
ALTER TABLE overviews ADD COLUMN derived_at INTEGER NOT NULL DEFAULT 0;
