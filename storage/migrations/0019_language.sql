-- The language that a user has until they choose one. A newcomer's comes from Telegram.
ALTER TABLE users ADD COLUMN first_language TEXT;

-- Whoever already uses the bot keeps English. The owner's row exists before the owner does.
UPDATE users SET first_language = 'en'
WHERE access != 'stranger' AND (telegram_id IS NOT NULL OR zone IS NOT NULL OR id IN (SELECT user_id FROM inbox));

-- The ids of the pieces that went before a message's last, as a JSON array. A reply may be to any of them.
ALTER TABLE outbox ADD COLUMN earlier_ids TEXT;
