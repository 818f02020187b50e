ALTER TABLE reminders ADD COLUMN kind TEXT NOT NULL DEFAULT 'reminder';
ALTER TABLE reminders ADD COLUMN done_at REAL;
-- The user who set it for this one, and the list item that it is the time of. Either may be gone by now.
ALTER TABLE reminders ADD COLUMN sender_id INTEGER;
ALTER TABLE reminders ADD COLUMN item_id INTEGER;
