"""Removes the bookkeeping that has done its job."""

from datetime import datetime, timedelta

from storage.database import Database

_KEPT_DAYS = {
    # Telegram may offer an update again for a day; its key must outlast that.
    "DELETE FROM inbox WHERE state = 'done' AND at < ?": 3,
    "DELETE FROM outbox WHERE state != 'pending' AND at < ?": 30,
    "DELETE FROM ledger WHERE state != 'queued' AND at < ?": 90,
    "DELETE FROM questions WHERE at < ?": 30,
    "DELETE FROM addresses WHERE at < ?": 2,
    "DELETE FROM usage WHERE day < date(?, 'unixepoch')": 400,
    "DELETE FROM undo WHERE at < ?": 30,
    "DELETE FROM reminders WHERE series_id IS NOT NULL AND status != 'pending' AND due_at < ?": 90,
    "DELETE FROM knocks WHERE at < ?": 30,
    "DELETE FROM invitations WHERE expires_at < ?": 0,
}


async def prune(db: Database, now: datetime) -> None:
    for sql, days in _KEPT_DAYS.items():
        await db.run(sql, now - timedelta(days=days))
    await db.run(
        "DELETE FROM users WHERE access = 'stranger' AND id NOT IN (SELECT user_id FROM knocks UNION "
        "SELECT user_id FROM inbox UNION SELECT user_id FROM history UNION SELECT user_id FROM fixes)"
    )
