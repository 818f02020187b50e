"""What the bot has asked its users and not yet heard back on."""

from dataclasses import dataclass
from datetime import datetime

from storage.codec import from_row
from storage.database import Database


@dataclass(frozen=True)
class Question:
    id: int
    kind: str
    detail: str
    at: datetime


async def ask(db: Database, user_id: int, kind: str, detail: str, now: datetime) -> int:
    await stop_listening(db, user_id, kind)
    sql = "INSERT INTO questions (user_id, kind, detail, at) VALUES (?, ?, ?, ?) RETURNING id"
    return int(await db.value(sql, user_id, kind, detail, now))


async def latest(db: Database, user_id: int, kind: str) -> Question | None:
    """Return the question that the user's next message may answer."""
    sql = "SELECT * FROM questions WHERE user_id = ? AND kind = ? AND open AND listening ORDER BY id DESC LIMIT 1"
    row = await db.one(sql, user_id, kind)
    return from_row(Question, row) if row else None


async def close_all(db: Database, user_id: int, kind: str) -> None:
    await db.run("UPDATE questions SET open = 0, detail = '' WHERE user_id = ? AND kind = ? AND open", user_id, kind)


async def get(db: Database, user_id: int, kind: str, question_id: int) -> Question | None:
    sql = "SELECT * FROM questions WHERE user_id = ? AND kind = ? AND id = ? AND open"
    row = await db.one(sql, user_id, kind, question_id)
    return from_row(Question, row) if row else None


async def close(db: Database, question_id: int) -> None:
    await db.run("UPDATE questions SET open = 0, detail = '' WHERE id = ?", question_id)


async def stop_listening(db: Database, user_id: int, kind: str, *, up_to: int = 2**62) -> None:
    sql = "UPDATE questions SET listening = 0 WHERE user_id = ? AND kind = ? AND id <= ? AND listening"
    await db.run(sql, user_id, kind, up_to)
