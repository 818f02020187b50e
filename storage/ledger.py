"""The one record of reminders and nudges. An entry is queued, sent or dropped."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from storage.database import Database, Row, instant, maybe_instant


@dataclass(frozen=True)
class Entry:
    id: int
    kind: Literal["reminder", "nudge"]
    topic: str  # What it is about, such as "goal:3".
    occasion: str  # Why it was raised this time, such as one particular deadline.
    at: datetime
    answer: str | None
    again_at: datetime | None  # Set where the user asked to hear of it later.


def _entry(row: Row) -> Entry:
    at, again_at = instant(row["at"]), maybe_instant(row["again_at"])
    return Entry(row["id"], row["kind"], row["topic"], row["occasion"], at, row["answer"], again_at)


async def add(
    db: Database, user_id: int, kind: Literal["reminder", "nudge"], topic: str, occasion: str, now: datetime
) -> int:
    sql = "INSERT INTO ledger (user_id, kind, topic, occasion, at) VALUES (?, ?, ?, ?, ?) RETURNING id"
    return int(await db.value(sql, user_id, kind, topic, occasion, now))


async def get(db: Database, user_id: int, entry_id: int) -> Entry | None:
    row = await db.one("SELECT * FROM ledger WHERE user_id = ? AND id = ?", user_id, entry_id)
    return _entry(row) if row else None


async def since(db: Database, user_id: int, start: datetime) -> list[Entry]:
    sql = "SELECT * FROM ledger WHERE user_id = ? AND at > ? AND state != 'dropped' ORDER BY at"
    return [_entry(row) for row in await db.all(sql, user_id, start)]


async def close(db: Database, entry_id: int, state: Literal["sent", "dropped"], now: datetime) -> None:
    await db.run("UPDATE ledger SET state = ?, at = ? WHERE id = ?", state, now, entry_id)


async def answer(db: Database, entry_id: int, answer: str, again_at: datetime | None = None) -> None:
    await db.run("UPDATE ledger SET answer = ?, again_at = ? WHERE id = ?", answer, again_at, entry_id)
