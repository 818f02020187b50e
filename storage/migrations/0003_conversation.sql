-- The journal of a turn with a model, from which it is resumed after a crash. It goes when the turn is done.
CREATE TABLE effects (
    inbox_id INTEGER NOT NULL REFERENCES inbox ON DELETE CASCADE,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (inbox_id, key)
) WITHOUT ROWID;
CREATE INDEX inbox_slow ON inbox (channel, user_id, id) WHERE state = 'slow';

-- `day` is the user's local date.
CREATE TABLE usage (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    day TEXT NOT NULL,
    origin TEXT NOT NULL,
    calls INTEGER NOT NULL,
    input_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    PRIMARY KEY (user_id, day, origin)
) WITHOUT ROWID;

-- Web addresses that a search returned to this user, and so may be opened for them.
CREATE TABLE addresses (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    url TEXT NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (user_id, url)
) WITHOUT ROWID;

CREATE TABLE conversations (
    user_id INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    summary TEXT NOT NULL DEFAULT '',
    reflected_id INTEGER NOT NULL DEFAULT 0,
    settles_at REAL,
    erasures INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX conversations_settling ON conversations (settles_at) WHERE settles_at IS NOT NULL;

CREATE TABLE memories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    at REAL NOT NULL,
    due_at REAL,
    source_from INTEGER,
    source_to INTEGER,
    vector BLOB,
    vector_model TEXT
);
CREATE INDEX memories_by_time ON memories (user_id, at);
CREATE INDEX history_by_time ON history (user_id, at);

CREATE TABLE entities (
    id INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    name TEXT NOT NULL,
    UNIQUE (user_id, name)
);

-- Each rests on one memory, and goes with it.
CREATE TABLE relations (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    subject_id INTEGER NOT NULL REFERENCES entities,
    relation TEXT NOT NULL,
    object_id INTEGER NOT NULL REFERENCES entities,
    at REAL NOT NULL
);
CREATE INDEX relations_by_memory ON relations (memory_id);
CREATE INDEX relations_by_subject ON relations (subject_id);
CREATE INDEX relations_by_object ON relations (object_id);

-- The user's id is indexed as a word, so that a search reads only that user's rows. Indexed text never changes.
CREATE VIRTUAL TABLE memories_index USING fts5 (
    user_id, text, content = memories, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE TRIGGER memory_added AFTER INSERT ON memories BEGIN
    INSERT INTO memories_index (rowid, user_id, text) VALUES (new.id, new.user_id, new.text);
END;
CREATE TRIGGER memory_deleted AFTER DELETE ON memories BEGIN
    INSERT INTO memories_index (memories_index, rowid, user_id, text) VALUES ('delete', old.id, old.user_id, old.text);
END;

CREATE VIRTUAL TABLE history_index USING fts5 (
    user_id, text, content = history, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE TRIGGER history_added AFTER INSERT ON history BEGIN
    INSERT INTO history_index (rowid, user_id, text) VALUES (new.id, new.user_id, new.text);
END;
CREATE TRIGGER history_deleted AFTER DELETE ON history BEGIN
    INSERT INTO history_index (history_index, rowid, user_id, text) VALUES ('delete', old.id, old.user_id, old.text);
END;
INSERT INTO history_index (history_index) VALUES ('rebuild');
