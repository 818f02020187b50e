"""What the bot has asked its users and not yet heard back on."""

from dataclasses import dataclass
from datetime import datetime

from storage.database import Database, Row, instant


@dataclass(frozen=True)
class Question:
    id: int
    kind: str
    detail: str
    at: datetime


def _question(row: Row | None) -> Question | None:
    return Question(row["id"], row["kind"], row["detail"], instant(row["at"])) if row else None


async def ask(db: Database, user_id: int, kind: str, detail: str, now: datetime) -> int:
    sql = "INSERT INTO questions (user_id, kind, detail, at) VALUES (?, ?, ?, ?) RETURNING id"
    return int(await db.value(sql, user_id, kind, detail, now))


async def latest(db: Database, user_id: int, kind: str) -> Question | None:
    sql = "SELECT * FROM questions WHERE user_id = ? AND kind = ? AND open ORDER BY id DESC LIMIT 1"
    return _question(await db.one(sql, user_id, kind))


async def close_all(db: Database, user_id: int, kind: str) -> None:
    await db.run(
        "UPDATE questions SET open = 0, detail = '' WHERE user_id = ? AND kind = ? AND open", user_id, kind
    )
