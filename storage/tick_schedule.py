"""When each user's next tick is due, so that an idle tick is one indexed query."""

from datetime import datetime

from storage.database import Database, maybe_instant
from storage.users import REACHABLE


async def soon(db: Database, user_id: int) -> None:
    """Include the user in the next tick."""
    await db.run("INSERT OR REPLACE INTO looks VALUES (?, 0)", user_id)


async def at_once(db: Database, user_id: int) -> None:
    """Run a tick for the user now, without waiting for the next one."""
    await soon(db, user_id)
    db.notify("tick_schedule", user_id)


async def reconsider_held(db: Database) -> None:
    """Include all users with held candidates in the next tick. For start-up, when settings may have changed."""
    await db.run("UPDATE looks SET at = 0 WHERE user_id IN (SELECT user_id FROM holds)")


async def put(db: Database, user_id: int, at: datetime | None) -> None:
    if at is None:
        await db.run("DELETE FROM looks WHERE user_id = ?", user_id)
    else:
        await db.run("INSERT OR REPLACE INTO looks VALUES (?, ?)", user_id, at)


async def due(db: Database, now: datetime) -> list[int]:
    sql = f"SELECT user_id FROM looks JOIN users ON users.id = user_id WHERE at <= ? AND {REACHABLE}"
    return [row[0] for row in await db.all(sql, now)]


async def earliest(db: Database) -> datetime | None:
    return maybe_instant(await db.value("SELECT min(at) FROM looks"))
