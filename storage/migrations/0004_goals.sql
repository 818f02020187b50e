ALTER TABLE goals ADD COLUMN description TEXT NOT NULL DEFAULT '';
ALTER TABLE goals ADD COLUMN motivation TEXT NOT NULL DEFAULT '';
ALTER TABLE goals ADD COLUMN priority INTEGER NOT NULL DEFAULT 3;
ALTER TABLE goals ADD COLUMN source TEXT NOT NULL DEFAULT 'user';
ALTER TABLE goals ADD COLUMN risks TEXT NOT NULL DEFAULT '[]';
ALTER TABLE goals ADD COLUMN first_action TEXT NOT NULL DEFAULT '';
ALTER TABLE goals ADD COLUMN planned_by TEXT NOT NULL DEFAULT 'general';
ALTER TABLE goals ADD COLUMN touched_at REAL NOT NULL DEFAULT 0;
UPDATE goals SET touched_at = created_at;

ALTER TABLE steps ADD COLUMN reason TEXT NOT NULL DEFAULT '';
ALTER TABLE steps ADD COLUMN effort_days REAL NOT NULL DEFAULT 1;
ALTER TABLE steps ADD COLUMN notes TEXT NOT NULL DEFAULT '';

CREATE TABLE goal_events (
    id INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    goal_id INTEGER NOT NULL REFERENCES goals ON DELETE CASCADE,
    at REAL NOT NULL,
    text TEXT NOT NULL,
    progress REAL NOT NULL
);
CREATE INDEX goal_events_by_goal ON goal_events (goal_id, id);

-- Every attempt has a row, so that one which found nothing is not made again at once.
CREATE TABLE research (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    goal_id INTEGER NOT NULL REFERENCES goals ON DELETE CASCADE,
    at REAL NOT NULL,
    occasion TEXT NOT NULL,
    digest TEXT NOT NULL,
    sources TEXT NOT NULL,
    problem TEXT
);
CREATE INDEX research_by_goal ON research (goal_id, id);

-- With a `channel`, the user is waiting there for the result.
CREATE TABLE research_queue (
    goal_id INTEGER PRIMARY KEY REFERENCES goals ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    occasion TEXT NOT NULL,
    channel TEXT
);

-- Something the user said they would like, to be proposed as a goal once.
CREATE TABLE wishes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    title TEXT NOT NULL,
    deadline REAL,
    at REAL NOT NULL,
    state TEXT NOT NULL
);
CREATE INDEX wishes_by_user ON wishes (user_id);

-- When the tick next needs to look at a user. With no row, nothing of theirs can become worth a nudge.
CREATE TABLE looks (user_id INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE, at REAL NOT NULL);
CREATE INDEX looks_due ON looks (at);
INSERT INTO looks SELECT DISTINCT user_id, 0 FROM goals;
DROP INDEX goals_by_deadline;

CREATE TABLE errands (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    kind TEXT NOT NULL,
    due_at REAL NOT NULL,
    version INTEGER NOT NULL,
    PRIMARY KEY (user_id, kind)
) WITHOUT ROWID;
CREATE INDEX errands_due ON errands (due_at);

-- Nudges that went out as one message name the first of them.
ALTER TABLE ledger ADD COLUMN sent_with INTEGER;
CREATE INDEX ledger_by_occasion ON ledger (user_id, occasion);

ALTER TABLE entities ADD COLUMN goal_id INTEGER REFERENCES goals ON DELETE SET NULL;
CREATE INDEX reminders_by_goal ON reminders (goal_id) WHERE goal_id IS NOT NULL;
