"""Candidates for a nudge that no other row implies. They are opaque here."""

from datetime import datetime

from storage import tick_schedule
from storage.database import Database


async def add(db: Database, user_id: int, occasion: str, candidate: str, ends_at: datetime) -> None:
    await db.run("INSERT OR REPLACE INTO leads VALUES (?, ?, ?, ?)", user_id, occasion, candidate, ends_at)
    await tick_schedule.soon(db, user_id)


async def current(db: Database, user_id: int, now: datetime) -> list[str]:
    rows = await db.all("SELECT candidate FROM leads WHERE user_id = ? AND ends_at > ?", user_id, now)
    return [row[0] for row in rows]


async def delete(db: Database, user_id: int, occasion: str) -> None:
    await db.run("DELETE FROM leads WHERE user_id = ? AND occasion = ?", user_id, occasion)
