-- The event that a reminder gives notice of, as JSON, so that the two can move together.
ALTER TABLE reminders ADD COLUMN event TEXT;
