-- `key` is the name or text in the form in which it is compared.
CREATE TABLE lists (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    name TEXT NOT NULL,
    key TEXT NOT NULL,
    UNIQUE (user_id, key)
);

-- An item belongs to its list's owner. Who added or ticked it is not stored.
CREATE TABLE list_items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    list_id INTEGER NOT NULL REFERENCES lists ON DELETE CASCADE,
    text TEXT NOT NULL,
    key TEXT NOT NULL,
    done_at REAL,
    attached TEXT
);
CREATE INDEX list_items_by_list ON list_items (list_id, done_at);
CREATE INDEX list_items_by_user ON list_items (user_id);

-- One who has left keeps a row, so that they can undo that only until the owner stops sharing.
CREATE TABLE list_members (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    list_id INTEGER NOT NULL REFERENCES lists ON DELETE CASCADE,
    has_left INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (user_id, list_id)
) WITHOUT ROWID;
CREATE INDEX list_members_by_list ON list_members (list_id);

CREATE INDEX reminders_by_item ON reminders (item_id) WHERE item_id IS NOT NULL;

-- Undo records hold copies of rows. Other people's copies go when a list, or a member's consent, is erased.
CREATE TRIGGER list_erased AFTER DELETE ON lists BEGIN
    DELETE FROM undo WHERE kind = 'lists' AND user_id != OLD.user_id AND instr(detail, '"list_id":' || OLD.id || ',');
END;
CREATE TRIGGER list_member_erased AFTER DELETE ON consents BEGIN
    DELETE FROM undo WHERE user_id = OLD.sender_id AND kind = 'lists' AND instr(detail, '"user_id":' || OLD.user_id || ',');
END;
