-- What decides when and how a commitment that was mentioned in passing is raised.
ALTER TABLE commitments ADD COLUMN expires INTEGER NOT NULL DEFAULT 0;
ALTER TABLE commitments ADD COLUMN matters INTEGER NOT NULL DEFAULT 0;
ALTER TABLE commitments ADD COLUMN lead_days INTEGER NOT NULL DEFAULT 0;
ALTER TABLE commitments ADD COLUMN whole_month INTEGER NOT NULL DEFAULT 0;
ALTER TABLE commitments ADD COLUMN forwarded INTEGER NOT NULL DEFAULT 0;
ALTER TABLE commitments ADD COLUMN held_until REAL;
