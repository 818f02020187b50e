-- 0 for replies and reminders that are on time, 1 for late reminders, 2 for the rest.
ALTER TABLE outbox ADD COLUMN priority INTEGER NOT NULL DEFAULT 0;
-- A reminder that the channel keeps refusing. It is tried again now and then, and holds up nothing.
ALTER TABLE outbox ADD COLUMN aside INTEGER NOT NULL DEFAULT 0;
-- The topic of a private chat.
ALTER TABLE outbox ADD COLUMN thread_id INTEGER;
ALTER TABLE inbox ADD COLUMN thread_id INTEGER;
