-- What each text message did, so that an edit of it can take that back. The text itself is not kept.
-- `changes` counts the undo records with its `inbox_id`, and `for_good` marks a change that left none.
CREATE TABLE handled_messages (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    message_id INTEGER NOT NULL,
    checksum INTEGER NOT NULL,
    at REAL NOT NULL,
    inbox_id INTEGER NOT NULL,
    changes INTEGER NOT NULL,
    for_good INTEGER NOT NULL,
    PRIMARY KEY (user_id, message_id)
) WITHOUT ROWID;

-- Each names the inbox row of a message. They outlast that row, so they are no foreign keys.
ALTER TABLE undo ADD COLUMN inbox_id INTEGER;
ALTER TABLE questions ADD COLUMN asked_by INTEGER;
ALTER TABLE questions ADD COLUMN answered_by INTEGER;
CREATE INDEX undo_by_message ON undo (inbox_id) WHERE inbox_id IS NOT NULL;
