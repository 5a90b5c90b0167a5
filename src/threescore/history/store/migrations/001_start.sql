-- Times are Unix milliseconds. A day is an ISO date in the user's time zone.

CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- What was read. Only forgetting deletes from these tables.

CREATE TABLE sources (
    key INTEGER PRIMARY KEY,
    agent TEXT NOT NULL,
    path BLOB NOT NULL,
    part TEXT NOT NULL,
    stamp TEXT NOT NULL,
    bookmark BLOB,
    broken INTEGER NOT NULL,
    unknown_types TEXT NOT NULL,
    UNIQUE (agent, path, part)
);

CREATE TABLE sessions (
    key INTEGER PRIMARY KEY,
    agent TEXT NOT NULL,
    id TEXT NOT NULL,
    -- Sessions that share events, through a resume or a fork, have one family and are derived together.
    family INTEGER,
    -- When the derived rows go out of date: 0 for at once, NULL for never.
    stale_at INTEGER,
    UNIQUE (id, agent)
);
CREATE INDEX sessions_by_family ON sessions (family) WHERE family IS NOT NULL;
CREATE INDEX sessions_going_stale ON sessions (stale_at) WHERE stale_at IS NOT NULL;

CREATE TABLE session_sources (
    session INTEGER NOT NULL,
    source INTEGER NOT NULL,
    PRIMARY KEY (session, source)
) WITHOUT ROWID;

-- A MessagePack list of events for each read. A session's are joined into one when they overlap or pile up.
CREATE TABLE chunks (key INTEGER PRIMARY KEY, session INTEGER NOT NULL, events BLOB NOT NULL);
CREATE INDEX chunks_by_session ON chunks (session);

-- Hashes of event ids: who first had each prompt and response, and what must never be stored again.
CREATE TABLE claims (hash INTEGER PRIMARY KEY, session INTEGER NOT NULL);
CREATE TABLE forgotten (hash INTEGER PRIMARY KEY);

-- Whose saving it lowers when raw output is fetched back.
CREATE TABLE raw_outputs (raw_id TEXT PRIMARY KEY, session INTEGER NOT NULL) WITHOUT ROWID;

-- What is derived from the chunks, again whenever they, the rules or the time zone change.

CREATE TABLE overviews (
    session INTEGER PRIMARY KEY,
    agent TEXT NOT NULL,
    day TEXT NOT NULL,
    repo TEXT,
    repo_name TEXT,
    branch TEXT,
    scripted INTEGER NOT NULL,
    started INTEGER NOT NULL,
    ended INTEGER NOT NULL,
    commands INTEGER NOT NULL,
    live_commands INTEGER NOT NULL
);
CREATE INDEX overviews_by_end ON overviews (ended);

CREATE TABLE tasks (
    session INTEGER NOT NULL,
    number INTEGER NOT NULL,
    agent TEXT NOT NULL,
    day TEXT NOT NULL,
    repo TEXT,
    repo_name TEXT,
    branch TEXT,
    scripted INTEGER NOT NULL,
    started INTEGER NOT NULL,
    ended INTEGER NOT NULL,
    asks INTEGER NOT NULL,
    corrections INTEGER NOT NULL,
    score INTEGER,
    first_try_win INTEGER NOT NULL,
    rework_loop INTEGER NOT NULL,
    open INTEGER NOT NULL,
    undated INTEGER NOT NULL,
    answered INTEGER NOT NULL,
    interrupted INTEGER NOT NULL,
    changed_files INTEGER NOT NULL,
    rules_version INTEGER NOT NULL,
    title TEXT NOT NULL,
    PRIMARY KEY (session, number)
) WITHOUT ROWID;
CREATE INDEX tasks_by_start ON tasks (started);
CREATE INDEX tasks_looping
    ON tasks (day, agent, repo, repo_name, branch, scripted, open, rework_loop, started, score, asks)
    WHERE rework_loop;

-- Apart from the tasks, so that lists scan narrow rows.
CREATE TABLE task_figures (
    session INTEGER NOT NULL,
    number INTEGER NOT NULL,
    day TEXT NOT NULL,
    figures BLOB NOT NULL,
    tally BLOB NOT NULL,
    PRIMARY KEY (session, number)
);
CREATE INDEX task_figures_by_day ON task_figures (day);

CREATE TABLE prompts (
    session INTEGER NOT NULL,
    task INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    at INTEGER NOT NULL,
    kind TEXT NOT NULL,
    score INTEGER,
    habit TEXT,
    scripted INTEGER NOT NULL,
    length INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (session, task, turn)
);
CREATE INDEX prompts_by_habit ON prompts (habit, at);
CREATE INDEX prompts_by_score ON prompts (score, at);

-- Responses added up. A NULL count is unknown; `task` is NULL for work outside any task.
CREATE TABLE usage (
    session INTEGER NOT NULL,
    task INTEGER,
    agent TEXT NOT NULL,
    day TEXT NOT NULL,
    repo TEXT,
    repo_name TEXT,
    branch TEXT,
    scripted INTEGER NOT NULL,
    model TEXT,
    context_over INTEGER NOT NULL,
    responses INTEGER NOT NULL,
    input INTEGER,
    cache_read INTEGER,
    cache_write INTEGER,
    cache_write_hour INTEGER NOT NULL,
    output INTEGER,
    estimated INTEGER NOT NULL
);
CREATE INDEX usage_by_task ON usage (session, task);

-- Tasks' tallies added up, so that Pulse reads a few rows a day however long the history is.
CREATE TABLE days (
    agent TEXT NOT NULL,
    day TEXT NOT NULL,
    repo TEXT,
    repo_name TEXT,
    branch TEXT,
    scripted INTEGER NOT NULL,
    tally BLOB NOT NULL
);
CREATE INDEX days_by_day ON days (day);
CREATE TABLE stale_days (day TEXT PRIMARY KEY) WITHOUT ROWID;

-- Dollars per token, kept because the price list is slow to load. NULL rates are an unknown model.
CREATE TABLE prices (
    model TEXT NOT NULL,
    day TEXT NOT NULL,
    context_over INTEGER NOT NULL,
    input_rate REAL,
    cache_read_rate REAL,
    cache_write_rate REAL,
    cache_write_hour_rate REAL,
    output_rate REAL,
    PRIMARY KEY (model, day, context_over)
) WITHOUT ROWID;

-- Filled in when a report first needs them.

-- What a logged command would have given with summaries, and how large a file read was. They are made
-- from the log's output, which is not stored, so they cannot be derived again.
CREATE TABLE projections (
    session INTEGER NOT NULL,
    event TEXT NOT NULL,
    projection BLOB NOT NULL,
    PRIMARY KEY (session, event)
);

-- A NULL score is unknown: the log was gone, or held no output.
CREATE TABLE session_scores (
    session INTEGER PRIMARY KEY,
    projected INTEGER NOT NULL,
    score INTEGER,
    rules_version INTEGER NOT NULL,
    summary BLOB NOT NULL
);
