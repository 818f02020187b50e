"""What the bot has asked its users and not yet heard back on."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from storage import current_message
from storage.codec import from_row
from storage.database import Database, marks


@dataclass(frozen=True)
class Question:
    id: int
    kind: str
    detail: str
    at: datetime


async def ask(db: Database, user_id: int, kind: str, detail: str, now: datetime) -> int:
    await stop_listening(db, user_id, kind)
    sql = "INSERT INTO questions (user_id, kind, detail, at, asked_by) VALUES (?, ?, ?, ?, ?) RETURNING id"
    return int(await db.value(sql, user_id, kind, detail, now, current_message.inbox_id()))


async def latest(db: Database, user_id: int, kind: str) -> Question | None:
    """Return the question that the user's next message may answer."""
    sql = "SELECT * FROM questions WHERE user_id = ? AND kind = ? AND open AND listening ORDER BY id DESC LIMIT 1"
    row = await db.one(sql, user_id, kind)
    return from_row(Question, row) if row else None


async def latest_among(db: Database, user_id: int, kinds: Sequence[str]) -> Question | None:
    sql = f"SELECT * FROM questions WHERE user_id = ? AND kind IN ({marks(kinds)}) AND open AND listening"
    row = await db.one(f"{sql} ORDER BY id DESC LIMIT 1", user_id, *kinds)
    return from_row(Question, row) if row else None


async def close_all(db: Database, user_id: int, kind: str) -> None:
    await db.run("UPDATE questions SET open = 0, detail = '' WHERE user_id = ? AND kind = ? AND open", user_id, kind)


async def get(db: Database, user_id: int, kind: str, question_id: int) -> Question | None:
    sql = "SELECT * FROM questions WHERE user_id = ? AND kind = ? AND id = ? AND open"
    row = await db.one(sql, user_id, kind, question_id)
    return from_row(Question, row) if row else None


async def close(db: Database, question_id: int) -> None:
    """Close a question. One that a message answers keeps its detail, since an edit of the answer opens it again."""
    detail = "CASE WHEN ?2 IS NULL THEN '' ELSE detail END"
    sql = f"UPDATE questions SET open = 0, answered_by = ?2, detail = {detail} WHERE id = ?1 AND open"
    await db.run(sql, question_id, current_message.inbox_id())


async def asked_by(db: Database, user_id: int, inbox_id: int, *, but_not: str) -> dict[int, bool]:
    """Return the ids of the questions that a message led to, except of one kind, and whether each is still open."""
    sql = "SELECT id, open FROM questions WHERE user_id = ?1 AND asked_by = ?2 AND answered_by IS NOT ?2 AND kind != ?3"
    return {row["id"]: bool(row["open"]) for row in await db.all(sql, user_id, inbox_id, but_not)}


async def reopen_answered_by(db: Database, user_id: int, inbox_id: int) -> bool:
    """Listen again for answers to the questions that a message answered. Returns whether there were any."""
    sql = "SELECT id, kind FROM questions WHERE user_id = ?1 AND answered_by = ?2 AND asked_by IS NOT ?2 ORDER BY id"
    answered = await db.all(sql, user_id, inbox_id)
    for question_id, kind in answered:
        await stop_listening(db, user_id, kind)
        await db.run("UPDATE questions SET open = 1, listening = 1, answered_by = NULL WHERE id = ?", question_id)
    return bool(answered)


async def stop_listening(db: Database, user_id: int, kind: str, *, up_to: int = 2**62) -> None:
    sql = "UPDATE questions SET listening = 0 WHERE user_id = ? AND kind = ? AND id <= ? AND listening"
    await db.run(sql, user_id, kind, up_to)
