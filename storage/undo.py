"""What it takes to reverse a change. Each record can be used once."""

from datetime import datetime

from storage.database import Database


async def add(db: Database, user_id: int, kind: str, detail: str, now: datetime) -> int:
    sql = "INSERT INTO undo (user_id, kind, detail, at) VALUES (?, ?, ?, ?) RETURNING id"
    return int(await db.value(sql, user_id, kind, detail, now))


async def take(db: Database, user_id: int, kind: str, undo_id: int) -> str | None:
    sql = "DELETE FROM undo WHERE user_id = ? AND kind = ? AND id = ? RETURNING detail"
    detail: str | None = await db.value(sql, user_id, kind, undo_id)
    return detail
