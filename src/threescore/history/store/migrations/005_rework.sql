-- The turn of the correction that a turn's work went to, and NULL for work that is no rework.
ALTER TABLE prompts ADD COLUMN rework_of INTEGER;
CREATE INDEX prompts_reworked ON prompts (session, task, turn, rework_of) WHERE rework_of NOT NULL;
DROP INDEX usage_by_task;
CREATE INDEX usage_by_task ON usage (session, task, turn);

-- How many of the asks may or may not be corrections.
ALTER TABLE tasks ADD COLUMN unknown_roles INTEGER NOT NULL DEFAULT 0;

UPDATE sessions SET stale_at = 0;
