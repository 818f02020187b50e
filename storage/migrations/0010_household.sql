-- Whether a user takes lists and reminders from a sender: 'asked', 'agreed' or 'refused'.
CREATE TABLE consents (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    sender_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    state TEXT NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (user_id, sender_id)
) WITHOUT ROWID;
CREATE INDEX consents_by_sender ON consents (sender_id);

-- Whose name a user has been shown, and since when, so that erasing that person can find it again.
CREATE TABLE contacts (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    person_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    name TEXT NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (person_id, user_id, name)
) WITHOUT ROWID;

-- The sender's own copy of a reminder for someone else: 'waiting' for their consent, 'set' or 'withdrawn'.
CREATE TABLE sent_reminders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    recipient_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    text TEXT NOT NULL,
    due_at REAL NOT NULL,
    repeat TEXT,
    nag_seconds INTEGER,
    state TEXT NOT NULL,
    reminder_id INTEGER
);
CREATE INDEX sent_reminders_by_user ON sent_reminders (user_id, state);
CREATE INDEX sent_reminders_by_recipient ON sent_reminders (recipient_id, reminder_id);
CREATE INDEX reminders_by_sender ON reminders (sender_id, user_id, status) WHERE sender_id IS NOT NULL;

-- The reminders, and turns of a repeat, whose sender has been told that they are done.
CREATE TABLE done_reports (
    reminder_id INTEGER PRIMARY KEY REFERENCES reminders ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    sent_id INTEGER NOT NULL REFERENCES sent_reminders ON DELETE CASCADE,
    due_at REAL NOT NULL
);
CREATE INDEX done_reports_by_sent ON done_reports (sent_id);
