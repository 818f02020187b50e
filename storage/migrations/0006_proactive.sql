-- `way` is how a queued nudge leaves: now, with the next reply, or once the chat is idle.
ALTER TABLE ledger ADD COLUMN way TEXT NOT NULL DEFAULT 'now';
ALTER TABLE ledger ADD COLUMN text TEXT NOT NULL DEFAULT '';
ALTER TABLE ledger ADD COLUMN gist TEXT NOT NULL DEFAULT '';
ALTER TABLE ledger ADD COLUMN wording TEXT NOT NULL DEFAULT '';
ALTER TABLE ledger ADD COLUMN reason TEXT NOT NULL DEFAULT '';
ALTER TABLE ledger ADD COLUMN priority INTEGER NOT NULL DEFAULT 1;
ALTER TABLE ledger ADD COLUMN outcome TEXT;
ALTER TABLE ledger ADD COLUMN judged_at REAL;
CREATE INDEX ledger_waiting ON ledger (user_id) WHERE state = 'queued' AND way != 'now';

-- Candidates that no other row implies: a task's result, a check-in, the Planner's own idea.
CREATE TABLE leads (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    occasion TEXT NOT NULL,
    candidate TEXT NOT NULL,
    ends_at REAL NOT NULL,
    PRIMARY KEY (user_id, occasion)
) WITHOUT ROWID;

-- Candidates that were not raised, and what kept them back.
CREATE TABLE holds (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    occasion TEXT NOT NULL,
    layer TEXT NOT NULL,
    gist TEXT NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (user_id, occasion)
) WITHOUT ROWID;

CREATE TABLE attention (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    subject TEXT
);
CREATE INDEX attention_by_user ON attention (user_id);

-- What is carried from one look at a user to the next.
CREATE TABLE minds (user_id INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE, state TEXT NOT NULL);
INSERT INTO minds SELECT user_id, json_object('noticed_id', max(id), 'weighed_id', max(id)) FROM history GROUP BY user_id;

CREATE TABLE routines (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    detail TEXT NOT NULL
);
CREATE INDEX routines_by_user ON routines (user_id);

CREATE TABLE tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    state TEXT NOT NULL,
    at REAL NOT NULL,
    detail TEXT NOT NULL
);
CREATE INDEX tasks_by_user ON tasks (user_id, state);

CREATE TABLE diary (
    id INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    at REAL NOT NULL,
    entry TEXT NOT NULL
);
CREATE INDEX diary_by_user ON diary (user_id, at);
