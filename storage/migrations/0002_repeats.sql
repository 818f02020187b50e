-- A row with a rule is a series. It never fires itself: each occurrence becomes a row that points back to it.
ALTER TABLE reminders ADD COLUMN repeat TEXT;
ALTER TABLE reminders ADD COLUMN series_id INTEGER REFERENCES reminders ON DELETE SET NULL;
ALTER TABLE reminders ADD COLUMN missed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE reminders ADD COLUMN nag_seconds INTEGER;
ALTER TABLE reminders ADD COLUMN alerts INTEGER NOT NULL DEFAULT 0;
ALTER TABLE reminders ADD COLUMN delivered_at REAL;
ALTER TABLE reminders ADD COLUMN channel TEXT NOT NULL DEFAULT 'chat';
ALTER TABLE reminders ADD COLUMN goal_id INTEGER REFERENCES goals ON DELETE SET NULL;
ALTER TABLE reminders ADD COLUMN step_id INTEGER REFERENCES steps ON DELETE SET NULL;
CREATE INDEX reminders_of_series ON reminders (series_id, id) WHERE series_id IS NOT NULL;
CREATE INDEX reminders_delivered ON reminders (user_id, delivered_at) WHERE delivered_at IS NOT NULL;

-- Whether the user's next message may answer it. Its buttons work for as long as it is open.
ALTER TABLE questions ADD COLUMN listening INTEGER NOT NULL DEFAULT 1;

-- What it takes to reverse a change.
CREATE TABLE undo (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    kind TEXT NOT NULL,
    detail TEXT NOT NULL,
    at REAL NOT NULL
);

CREATE INDEX outbox_by_user ON outbox (user_id, id);
