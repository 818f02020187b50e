-- What decides when and how a commitment that was mentioned in passing is raised.
ALTER TABLE commitments ADD COLUMN expires INTEGER NOT NULL DEFAULT 0;
ALTER TABLE commitments ADD COLUMN matters INTEGER NOT NULL DEFAULT 0;
ALTER TABLE commitments ADD COLUMN lead_days INTEGER NOT NULL DEFAULT 0;
ALTER TABLE commitments ADD COLUMN whole_month INTEGER NOT NULL DEFAULT 0;
ALTER TABLE commitments ADD COLUMN forwarded INTEGER NOT NULL DEFAULT 0;
ALTER TABLE commitments ADD COLUMN held_until REAL;

-- Only what a model said can be advice to follow up. Of earlier lines that is not known.
ALTER TABLE history ADD COLUMN by_model INTEGER NOT NULL DEFAULT 0;

-- A tick reads two weeks of nudges, which may lie among thousands of reminders.
CREATE INDEX ledger_nudges ON ledger (user_id, at) WHERE kind = 'nudge';
