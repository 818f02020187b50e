-- Whether a user takes lists and reminders from a sender: 'asked', 'agreed' or 'refused'.
CREATE TABLE consents (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    sender_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    state TEXT NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (user_id, sender_id)
) WITHOUT ROWID;
