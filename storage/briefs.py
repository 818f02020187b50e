"""When each user's next daily brief is due."""

from datetime import datetime

from storage.database import Database, instant, maybe_instant
from storage.users import REACHABLE

_WANTED = f"briefs JOIN users ON users.id = user_id WHERE {REACHABLE}"


async def put(db: Database, user_id: int, due_at: datetime | None) -> None:
    if due_at is None:
        await db.run("DELETE FROM briefs WHERE user_id = ?", user_id)
    else:
        await db.run("INSERT OR REPLACE INTO briefs VALUES (?, ?)", user_id, due_at)
    db.notify("reminders", user_id)


async def first_due(db: Database, now: datetime) -> tuple[int, datetime] | None:
    row = await db.one(f"SELECT user_id, due_at FROM {_WANTED} AND due_at <= ? ORDER BY due_at LIMIT 1", now)
    return (row[0], instant(row[1])) if row else None


async def next_due(db: Database) -> datetime | None:
    return maybe_instant(await db.value(f"SELECT due_at FROM {_WANTED} ORDER BY due_at LIMIT 1"))
