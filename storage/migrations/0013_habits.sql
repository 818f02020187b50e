-- `detail` is JSON: the target, the ticks by local day, the pauses and the earlier targets. A streak needs them all.
CREATE TABLE habits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    name TEXT NOT NULL,
    detail TEXT NOT NULL,
    touched_at REAL NOT NULL
);
CREATE INDEX habits_by_user ON habits (user_id);
