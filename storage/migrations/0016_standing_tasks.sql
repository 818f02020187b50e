-- Work that a user has asked to have done on a schedule.
CREATE TABLE standing_tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    instruction TEXT NOT NULL,
    only_if TEXT NOT NULL,
    needs_model INTEGER NOT NULL,
    at REAL NOT NULL,
    due_at REAL NOT NULL,
    repeat TEXT,
    status TEXT NOT NULL,
    was_true INTEGER NOT NULL,
    failures INTEGER NOT NULL,
    unanswered INTEGER NOT NULL,
    touched_at REAL NOT NULL
);
CREATE INDEX standing_tasks_by_user ON standing_tasks (user_id, status);

ALTER TABLE history ADD COLUMN tapped INTEGER NOT NULL DEFAULT 0;
ALTER TABLE history ADD COLUMN vector BLOB;
ALTER TABLE history ADD COLUMN vector_model TEXT;
