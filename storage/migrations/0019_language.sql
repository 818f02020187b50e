-- Whoever already uses the bot keeps English until they choose. A newcomer's language comes from Telegram.
-- The owner's row exists before the owner does.
UPDATE users SET preferences = json_set(preferences, '$.language', 'en')
WHERE access != 'stranger' AND (telegram_id IS NOT NULL OR zone IS NOT NULL OR id IN (SELECT user_id FROM inbox));
