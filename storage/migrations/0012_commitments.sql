-- What a user has coming up. Ids are drawn from the sequence of `memories`, so none is used twice in either table.
CREATE TABLE commitments (
    id INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    title TEXT NOT NULL,
    kind TEXT NOT NULL,
    at REAL NOT NULL,
    due_at REAL,
    -- Set where there is no time of day. It is then the truth, and `due_at` only serves the index.
    day TEXT,
    repeat TEXT,
    place TEXT NOT NULL DEFAULT '',
    notices TEXT,
    noticed_at REAL,
    status TEXT NOT NULL DEFAULT 'open',
    closed_at REAL,
    asked INTEGER NOT NULL DEFAULT 0,
    said TEXT NOT NULL DEFAULT '',
    earlier_text TEXT NOT NULL DEFAULT '[]',
    key_words TEXT,
    source_from INTEGER,
    source_to INTEGER,
    moves INTEGER NOT NULL DEFAULT 0,
    version INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX commitments_by_date ON commitments (user_id, status, due_at);
CREATE INDEX commitments_by_time ON commitments (user_id, at);

-- Follow-ups keep their ids, which sent buttons and the ledger name. Their kind and key words are worked out later.
INSERT INTO commitments (id, user_id, title, kind, at, due_at, said, earlier_text, source_from, source_to)
    SELECT id, user_id, text, 'promise', at, due_at, text, earlier_text, source_from, source_to
    FROM memories WHERE kind = 'follow-up';
DELETE FROM memories WHERE kind = 'follow-up';

-- What was mentioned in passing is still listed, searched and forgotten along with the memories.
CREATE VIEW remembered AS
    SELECT id, user_id, kind, text, at, due_at, source_from, source_to, earlier_text, 0 AS closed FROM memories
    UNION ALL
    SELECT id, user_id, 'follow-up', said, at, due_at, source_from, source_to, earlier_text, status != 'open'
    FROM commitments WHERE said != '';

DROP TABLE memories_index;
CREATE VIRTUAL TABLE memories_index USING fts5 (
    user_id, text, content = remembered, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
);
INSERT INTO memories_index (memories_index) VALUES ('rebuild');
CREATE TRIGGER mention_added AFTER INSERT ON commitments WHEN new.said != '' BEGIN
    INSERT INTO memories_index (rowid, user_id, text) VALUES (new.id, new.user_id, new.said);
END;
CREATE TRIGGER mention_deleted AFTER DELETE ON commitments WHEN old.said != '' BEGIN
    INSERT INTO memories_index (memories_index, rowid, user_id, text) VALUES ('delete', old.id, old.user_id, old.said);
END;
CREATE TRIGGER mention_edited AFTER UPDATE OF said ON commitments WHEN old.said != new.said BEGIN
    INSERT INTO memories_index (memories_index, rowid, user_id, text) VALUES ('delete', old.id, old.user_id, old.said);
    INSERT INTO memories_index (rowid, user_id, text) VALUES (new.id, new.user_id, new.said);
END;
