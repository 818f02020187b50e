ALTER TABLE reminders ADD COLUMN kind TEXT NOT NULL DEFAULT 'reminder';
ALTER TABLE reminders ADD COLUMN done_at REAL;
-- The user who set it for this one, and the list item that it is the time of. Either may be gone by now.
ALTER TABLE reminders ADD COLUMN sender_id INTEGER;
ALTER TABLE reminders ADD COLUMN item_id INTEGER;
-- The file and links that it brings back.
ALTER TABLE reminders ADD COLUMN attached TEXT;
-- When its pause ends, and when it was due before the pause.
ALTER TABLE reminders ADD COLUMN resumes_at REAL;
ALTER TABLE reminders ADD COLUMN was_due_at REAL;

DROP INDEX reminders_of_series;
CREATE INDEX reminders_of_series ON reminders (series_id, status, due_at) WHERE series_id IS NOT NULL;

-- Of a repeat's unticked turns, only the last one that came is still open.
UPDATE reminders SET status = 'missed'
WHERE status = 'fired' AND series_id IS NOT NULL AND id NOT IN (
    SELECT max(id) FROM reminders
    WHERE series_id IS NOT NULL AND (status IN ('fired', 'done') OR delivered_at IS NOT NULL) GROUP BY series_id
);
