"""Deletes the rows that are past their retention time."""

from datetime import datetime, timedelta

from storage.database import Database

_KEPT_DAYS = {
    # Telegram may offer an update again for a day; its key must outlast that.
    "DELETE FROM inbox WHERE state = 'done' AND at < ?": 3,
    "DELETE FROM outbox WHERE state != 'pending' AND at < ?": 30,
    "DELETE FROM ledger WHERE state != 'queued' AND at < ?": 90,
    "DELETE FROM leads WHERE ends_at < ?": 0,
    "DELETE FROM holds WHERE at < ?": 45,
    "DELETE FROM tasks WHERE at < ?": 14,
    "DELETE FROM diary WHERE at < ?": 365,
    "DELETE FROM questions WHERE at < ?": 30,
    "DELETE FROM addresses WHERE at < ?": 2,
    "DELETE FROM usage WHERE day < date(?, 'unixepoch')": 400,
    "DELETE FROM undo WHERE at < ?": 30,
    "DELETE FROM handled_messages WHERE at < ?": 30,
    "DELETE FROM reminders WHERE series_id IS NOT NULL AND status NOT IN ('pending', 'fired') AND due_at < ?": 90,
    "DELETE FROM knocks WHERE at < ?": 30,
    "DELETE FROM invitations WHERE expires_at < ?": 0,
}


async def prune(db: Database, now: datetime, fix_days: int) -> None:
    cutoff = now - timedelta(days=fix_days)
    # Naming the users lets this use the index, where a bare age would read every fix.
    await db.run("DELETE FROM fixes WHERE user_id IN (SELECT user_id FROM trackers) AND at < ?", cutoff)
    await db.run("DELETE FROM trackers WHERE NOT EXISTS (SELECT 1 FROM fixes WHERE fixes.user_id = trackers.user_id)")
    for sql, days in _KEPT_DAYS.items():
        await db.run(sql, now - timedelta(days=days))
    await db.run(
        "DELETE FROM users WHERE access = 'stranger' AND id NOT IN (SELECT user_id FROM knocks UNION "
        "SELECT user_id FROM inbox) AND NOT EXISTS (SELECT 1 FROM history WHERE user_id = users.id) "
        "AND NOT EXISTS (SELECT 1 FROM fixes WHERE user_id = users.id)"
    )
