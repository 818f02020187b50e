-- The user name and password, for a calendar on a CalDAV server.
ALTER TABLE calendars ADD COLUMN login TEXT;

-- One reading of a calendar. A large one is written in many short transactions, and counts once it has its calendar.
-- One without a calendar is deleted after `keep_until`, likewise bit by bit.
CREATE TABLE calendar_copies (
    id INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    calendar_id INTEGER UNIQUE REFERENCES calendars ON DELETE SET NULL,
    keep_until REAL NOT NULL DEFAULT 0
);
CREATE INDEX calendar_copies_by_user ON calendar_copies (user_id);
INSERT INTO calendar_copies (id, user_id, calendar_id) SELECT id, user_id, id FROM calendars;

-- A copy's compressed text, in pieces.
CREATE TABLE calendar_texts (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    copy_id INTEGER NOT NULL REFERENCES calendar_copies ON DELETE CASCADE,
    number INTEGER NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (copy_id, number)
);
INSERT INTO calendar_texts SELECT user_id, id, 0, body FROM calendars;
ALTER TABLE calendars DROP COLUMN body;

ALTER TABLE events RENAME TO old_events;
CREATE TABLE events (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    copy_id INTEGER NOT NULL REFERENCES calendar_copies ON DELETE CASCADE,
    key INTEGER NOT NULL,
    title TEXT NOT NULL,
    starts_at REAL NOT NULL,
    ends_at REAL NOT NULL,
    all_day INTEGER NOT NULL,
    busy INTEGER NOT NULL,
    location TEXT NOT NULL,
    lat REAL,
    lon REAL,
    -- Its UID, if a Betimes wrote it.
    own_uid TEXT NOT NULL
);
INSERT INTO events SELECT *, '' FROM old_events;
DROP TABLE old_events;
CREATE UNIQUE INDEX events_by_key ON events (copy_id, key);
CREATE INDEX events_by_time ON events (user_id, starts_at, title);

-- The alarms of events that have yet to ring.
CREATE TABLE event_alarms (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    copy_id INTEGER NOT NULL REFERENCES calendar_copies ON DELETE CASCADE,
    at REAL NOT NULL,
    key INTEGER NOT NULL,
    PRIMARY KEY (copy_id, at, key)
);

-- A commitment's event on a CalDAV server.
CREATE TABLE calendar_links (
    commitment_id INTEGER PRIMARY KEY REFERENCES commitments ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    calendar_id INTEGER NOT NULL REFERENCES calendars ON DELETE CASCADE,
    uid TEXT NOT NULL,
    detail TEXT NOT NULL
);
CREATE INDEX calendar_links_by_user ON calendar_links (user_id, uid);
CREATE INDEX calendar_links_by_calendar ON calendar_links (calendar_id);

-- Every calendar is read afresh at its next turn, for its alarms and its declined events.
UPDATE calendars SET detail = json_set(detail, '$.digest', '', '$.validators', json('{}'));
UPDATE calendars SET detail = json_set(detail, '$.expanded_at', '2000-01-01T00:00:00Z') WHERE url IS NULL;
UPDATE errands SET due_at = 0 WHERE kind = 'calendars' AND user_id IN (SELECT user_id FROM calendars WHERE url IS NULL);
