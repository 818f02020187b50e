"""The one record of reminders and nudges. An entry is queued, sent or dropped."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from storage.database import Database, Row, instant, maybe_instant

_TOGETHER = "id >= ? AND (id = ? OR sent_with = ?) AND state = 'queued'"


@dataclass(frozen=True)
class Entry:
    id: int
    kind: Literal["reminder", "nudge"]
    topic: str  # What it is about, such as "goal:3".
    occasion: str  # Why it was raised this time, such as one particular deadline.
    at: datetime
    answer: str | None
    again_at: datetime | None  # Set where the user asked to hear of it later.
    among_others: bool  # Its message has more entries.


def _entry(row: Row) -> Entry:
    at, again_at = instant(row["at"]), maybe_instant(row["again_at"])
    return Entry(
        row["id"], row["kind"], row["topic"], row["occasion"], at, row["answer"], again_at, bool(row["sent_with"])
    )


async def add(
    db: Database,
    user_id: int,
    kind: Literal["reminder", "nudge"],
    topic: str,
    occasion: str,
    now: datetime,
    sent_with: int | None = None,
) -> int:
    """`sent_with` is the first entry of the same message."""
    if sent_with:
        await db.run("UPDATE ledger SET sent_with = id WHERE id = ?", sent_with)
    sql = "INSERT INTO ledger (user_id, kind, topic, occasion, at, sent_with) VALUES (?, ?, ?, ?, ?, ?) RETURNING id"
    return int(await db.value(sql, user_id, kind, topic, occasion, now, sent_with))


async def on(db: Database, user_id: int, occasion: str) -> list[Entry]:
    sql = "SELECT * FROM ledger WHERE user_id = ? AND occasion = ? AND state != 'dropped' ORDER BY id"
    return [_entry(row) for row in await db.all(sql, user_id, occasion)]


async def sent_together(db: Database, first_id: int) -> list[Entry]:
    """The entries of one message that are still queued."""
    return [_entry(row) for row in await db.all(f"SELECT * FROM ledger WHERE {_TOGETHER} ORDER BY id", *[first_id] * 3)]


async def drop(db: Database, entry_id: int) -> None:
    await db.run("UPDATE ledger SET state = 'dropped' WHERE id = ?", entry_id)


async def get(db: Database, user_id: int, entry_id: int) -> Entry | None:
    row = await db.one("SELECT * FROM ledger WHERE user_id = ? AND id = ?", user_id, entry_id)
    return _entry(row) if row else None


async def since(db: Database, user_id: int, start: datetime) -> list[Entry]:
    sql = "SELECT * FROM ledger WHERE user_id = ? AND at > ? AND state != 'dropped' ORDER BY at"
    return [_entry(row) for row in await db.all(sql, user_id, start)]


async def close(db: Database, entry_id: int, state: Literal["sent", "dropped"], now: datetime) -> None:
    await db.run(f"UPDATE ledger SET state = ?, at = ? WHERE {_TOGETHER}", state, now, *[entry_id] * 3)


async def answer(db: Database, entry_id: int, answer: str, again_at: datetime | None = None) -> None:
    await db.run("UPDATE ledger SET answer = ?, again_at = ? WHERE id = ?", answer, again_at, entry_id)
