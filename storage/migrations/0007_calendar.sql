-- With no `url`, it holds the files that the user has sent. `body` is the last good copy, compressed.
CREATE TABLE calendars (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    url TEXT,
    detail TEXT NOT NULL,
    body BLOB NOT NULL
);
CREATE INDEX calendars_by_user ON calendars (user_id);

-- Each occurrence from a month ago to a year ahead. `key` changes with its time or place.
CREATE TABLE events (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    calendar_id INTEGER NOT NULL REFERENCES calendars ON DELETE CASCADE,
    key INTEGER NOT NULL,
    title TEXT NOT NULL,
    starts_at REAL NOT NULL,
    ends_at REAL NOT NULL,
    all_day INTEGER NOT NULL,
    busy INTEGER NOT NULL,
    location TEXT NOT NULL,
    lat REAL,
    lon REAL,
    PRIMARY KEY (calendar_id, key)
) WITHOUT ROWID;
CREATE INDEX events_by_time ON events (user_id, starts_at);
CREATE INDEX reminders_by_step ON reminders (step_id) WHERE step_id IS NOT NULL;
