"""Things a user said they would like, which may become goals."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from storage import tick_schedule
from storage.codec import from_row
from storage.database import Database

SuggestionState = Literal["new", "offered", "closed"]


@dataclass(frozen=True)
class SuggestedGoal:
    id: int
    title: str
    deadline: datetime | None
    at: datetime
    state: SuggestionState


async def add(
    db: Database, user_id: int, title: str, deadline: datetime | None, state: SuggestionState, now: datetime
) -> int:
    await tick_schedule.soon(db, user_id)
    sql = "INSERT INTO wishes (user_id, title, deadline, at, state) VALUES (?, ?, ?, ?, ?) RETURNING id"
    return int(await db.value(sql, user_id, title, deadline, now, state))


async def list_suggestions(db: Database, user_id: int) -> list[SuggestedGoal]:
    rows = await db.all("SELECT * FROM wishes WHERE user_id = ? ORDER BY id", user_id)
    return [from_row(SuggestedGoal, row) for row in rows]


async def close(db: Database, user_id: int, suggestion_id: int) -> None:
    await db.run("UPDATE wishes SET state = 'closed' WHERE user_id = ? AND id = ?", user_id, suggestion_id)


async def delete(db: Database, user_id: int, suggestion_id: int) -> None:
    await db.run("DELETE FROM wishes WHERE user_id = ? AND id = ?", user_id, suggestion_id)
