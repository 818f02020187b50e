"""Each chat's rolling summary, and how far reflection has read."""

from dataclasses import dataclass
from datetime import datetime

from storage.codec import from_row
from storage.database import Database, maybe_instant
from storage.users import REACHABLE


@dataclass(frozen=True)
class Conversation:
    summary: str = ""
    reflected_id: int = 0  # The last history row that reflection has read.
    reflect_at: datetime | None = None  # When reflection is due. None if there is nothing to reflect on.
    erasures: int = 0  # Lets a reflection notice that something was deleted while it thought.


async def get(db: Database, user_id: int) -> Conversation:
    row = await db.one("SELECT * FROM conversations WHERE user_id = ?", user_id)
    return from_row(Conversation, row, reflect_at=maybe_instant(row["settles_at"])) if row else Conversation()


async def save(db: Database, user_id: int, state: Conversation) -> None:
    sql = "INSERT OR REPLACE INTO conversations VALUES (?, ?, ?, ?, ?)"
    await db.run(sql, user_id, state.summary, state.reflected_id, state.reflect_at, state.erasures)


async def due_for_reflection(db: Database, now: datetime) -> list[int]:
    sql = f"SELECT user_id FROM conversations JOIN users ON users.id = user_id WHERE settles_at <= ? AND {REACHABLE}"
    return [row[0] for row in await db.all(sql, now)]


async def next_reflection_at(db: Database) -> datetime | None:
    return maybe_instant(await db.value("SELECT min(settles_at) FROM conversations"))


async def erasures(db: Database, user_id: int) -> int:
    """Count the user's erasures. A button that erases carries this, so that an old one can't erase newer data."""
    return (await get(db, user_id)).erasures
