-- Instants are Unix seconds. Ids that travel in buttons are AUTOINCREMENT, so that none is ever reused.

CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- Rows belong to an id of our own, since the owner has data before they have a Telegram account here.
CREATE TABLE users (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    telegram_id INTEGER UNIQUE,
    name TEXT NOT NULL DEFAULT '',
    access TEXT NOT NULL,
    zone TEXT,
    preferences TEXT NOT NULL DEFAULT '{}',
    blocked INTEGER NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX one_owner ON users (access) WHERE access = 'owner';
INSERT INTO users (access) VALUES ('owner');

CREATE TABLE invitations (digest TEXT PRIMARY KEY, access TEXT NOT NULL, expires_at REAL) WITHOUT ROWID;

-- Recent refusals and wrong codes of people who have no access.
CREATE TABLE knocks (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    kind TEXT NOT NULL,
    at REAL NOT NULL
);
CREATE INDEX knocks_by_user ON knocks (user_id, kind, at);

CREATE TABLE inbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    channel TEXT NOT NULL,
    at REAL NOT NULL,
    event TEXT,
    state TEXT NOT NULL DEFAULT 'pending',
    attempts INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX inbox_pending ON inbox (channel, user_id, id) WHERE state = 'pending';
CREATE INDEX inbox_held ON inbox (user_id) WHERE state = 'held';

-- Everything that the bot said first, asked for or not.
CREATE TABLE ledger (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    kind TEXT NOT NULL,
    topic TEXT NOT NULL,
    occasion TEXT NOT NULL,
    at REAL NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued',
    answer TEXT,
    again_at REAL
);
CREATE INDEX ledger_by_time ON ledger (user_id, at);

CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    channel TEXT NOT NULL,
    kind TEXT NOT NULL,
    message TEXT,
    about TEXT,
    ledger_id INTEGER,
    message_id INTEGER,
    at REAL NOT NULL,
    state TEXT NOT NULL DEFAULT 'pending',
    parts_sent INTEGER NOT NULL DEFAULT 0,
    attempts INTEGER NOT NULL DEFAULT 0,
    not_before REAL
);
CREATE INDEX outbox_pending ON outbox (user_id, id) WHERE state = 'pending';

CREATE TABLE history (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    role TEXT NOT NULL,
    origin TEXT NOT NULL,
    text TEXT NOT NULL,
    at REAL NOT NULL
);
CREATE INDEX history_by_user ON history (user_id, id);

-- What the bot has asked and is waiting to hear.
CREATE TABLE questions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    kind TEXT NOT NULL,
    detail TEXT NOT NULL,
    at REAL NOT NULL,
    open INTEGER NOT NULL DEFAULT 1
);
CREATE INDEX questions_by_user ON questions (user_id, id);

CREATE TABLE goals (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    number INTEGER NOT NULL,
    title TEXT NOT NULL,
    deadline REAL,
    status TEXT NOT NULL DEFAULT 'active',
    created_at REAL NOT NULL,
    UNIQUE (user_id, number)
);
CREATE INDEX goals_by_deadline ON goals (deadline) WHERE status = 'active';

CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    goal_id INTEGER NOT NULL REFERENCES goals ON DELETE CASCADE,
    position INTEGER NOT NULL,
    title TEXT NOT NULL,
    due_at REAL NOT NULL,
    status TEXT NOT NULL DEFAULT 'todo',
    changed_at REAL
);
CREATE INDEX steps_by_goal ON steps (goal_id, position);

CREATE TABLE reminders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    text TEXT NOT NULL,
    due_at REAL NOT NULL,
    status TEXT NOT NULL DEFAULT 'pending',
    version INTEGER NOT NULL DEFAULT 0,
    created_at REAL NOT NULL
);
CREATE INDEX reminders_due ON reminders (due_at) WHERE status = 'pending';
CREATE INDEX reminders_by_user ON reminders (user_id, status, due_at);

CREATE TABLE fixes (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    at REAL NOT NULL,
    lat REAL NOT NULL,
    lon REAL NOT NULL,
    accuracy REAL,
    live INTEGER NOT NULL
);
CREATE INDEX fixes_by_time ON fixes (user_id, at);

-- A live share under way. With no `until` it runs until it is stopped.
CREATE TABLE shares (user_id INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE, until REAL);
