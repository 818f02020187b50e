CREATE TABLE geocodes (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    question TEXT NOT NULL,
    places TEXT NOT NULL,
    PRIMARY KEY (user_id, question)
) WITHOUT ROWID;

-- `key` is the name as it is matched.
CREATE TABLE places (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    lat REAL NOT NULL,
    lon REAL NOT NULL,
    PRIMARY KEY (user_id, key)
) WITHOUT ROWID;

-- What is carried from one fix to the next.
CREATE TABLE trackers (user_id INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE, state TEXT NOT NULL);

-- `name` is null until it has been looked for.
CREATE TABLE visits (
    id INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    arrived_at REAL NOT NULL,
    departed_at REAL,
    lat REAL,
    lon REAL,
    name TEXT,
    checked_in INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX visits_by_time ON visits (user_id, arrived_at);
CREATE INDEX visits_by_latitude ON visits (user_id, lat);

CREATE TABLE trips (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    detail TEXT NOT NULL
);
CREATE INDEX trips_by_user ON trips (user_id);

ALTER TABLE reminders ADD COLUMN place TEXT;

-- Rows that tell where the user was, and go when locations are forgotten.
ALTER TABLE history ADD COLUMN located INTEGER NOT NULL DEFAULT 0;

DELETE FROM fixes WHERE rowid NOT IN (SELECT min(rowid) FROM fixes GROUP BY user_id, at, lat, lon);
DROP INDEX fixes_by_time;
CREATE UNIQUE INDEX fixes_by_time ON fixes (user_id, at, lat, lon);
INSERT INTO trackers SELECT DISTINCT user_id, '{}' FROM fixes;
