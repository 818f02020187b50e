"""The record of all that the bot said first. An entry is queued, sent or dropped."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, Literal

from core.notification import Alert
from core.subject import Subject
from storage.codec import SUBJECT, Codec, from_row
from storage.database import Database, Row, instant, marks

Timing = Literal["now", "inject", "defer"]
Response = Literal["accepted", "later", "dismissed", "ignored", "seen"]  # What needs no answer is merely seen.

_SAME_MESSAGE = "id >= ?1 AND (id = ?1 OR sent_with = ?1)"


@dataclass(frozen=True)
class LedgerEntry:
    kind: Literal["reminder", "notice", "nudge"]  # A reminder is anything that the user asked for.
    subject: Subject
    occasion: str  # A key for why it was raised this time, such as one particular deadline.
    at: datetime
    text: str = ""
    priority: int = 1
    reason: str = ""
    wording: str = ""  # The Planner's own, which is sent in place of the candidates' texts.
    way: Timing = "now"
    state: Literal["queued", "sent", "dropped"] = "queued"
    sent_with: int | None = None  # The first entry of a message that has several.
    answer: str | None = None  # The button that was tapped.
    again_at: datetime | None = None  # Set where the user asked to hear of it later.
    outcome: Response | None = None
    judged_at: datetime | None = None
    gist: str = ""
    topic: str = ""  # As its candidate had it.
    alert: Alert | None = None
    menu: tuple[int, ...] | None = None  # The ids of the tasks that it offers by number.
    is_result: bool = False  # It reports what a task found, and needs no answer.
    id: int = 0

    @property
    def message(self) -> int:
        return self.sent_with or self.id


_COLUMNS = [field.name for field in fields(LedgerEntry) if field.name != "id"]
_JSON: dict[str, Codec[Any]] = {"subject": SUBJECT, "alert": Codec(Alert), "menu": Codec(tuple[int, ...])}


def _entry(row: Row) -> LedgerEntry:
    decoded = {name: row[name] and codec.load(row[name]) for name, codec in _JSON.items()}
    return from_row(LedgerEntry, row, **decoded)


async def _select(db: Database, clause: str, *values: object) -> list[LedgerEntry]:
    return [_entry(row) for row in await db.all(f"SELECT * FROM ledger WHERE {clause}", *values)]


async def add(db: Database, user_id: int, entry: LedgerEntry) -> int:
    if entry.sent_with:
        await db.run("UPDATE ledger SET sent_with = id WHERE id = ?", entry.sent_with)
    sql = f"INSERT INTO ledger (user_id, {', '.join(_COLUMNS)}) VALUES (?, {marks(_COLUMNS)}) RETURNING id"
    values = {name: getattr(entry, name) for name in _COLUMNS}
    values |= {name: codec.dump(values[name]) for name, codec in _JSON.items() if values[name] is not None}
    return int(await db.value(sql, user_id, *values.values()))


async def for_occasion(db: Database, user_id: int, occasion: str) -> list[LedgerEntry]:
    return await _select(db, "user_id = ? AND occasion = ? AND state != 'dropped' ORDER BY id", user_id, occasion)


async def for_occasions(db: Database, user_id: int, occasions: Sequence[str]) -> dict[str, list[LedgerEntry]]:
    found: dict[str, list[LedgerEntry]] = {}
    clause = f"user_id = ? AND occasion IN ({marks(occasions)}) AND state != 'dropped' ORDER BY +id"
    for entry in await _select(db, clause, user_id, *occasions) if occasions else ():
        found.setdefault(entry.occasion, []).append(entry)
    return found


async def entries_of_message(db: Database, first_id: int) -> list[LedgerEntry]:
    """Return the entries that were sent, or are queued, as one message."""
    return await _select(db, f"{_SAME_MESSAGE} AND state != 'dropped' ORDER BY id", first_id)


async def waiting(db: Database, user_id: int) -> list[LedgerEntry]:
    """Return one entry of each nudge that waits for a reply to join, or for an idle chat."""
    found = await _select(db, "user_id = ? AND state = 'queued' AND way != 'now'", user_id)
    return sorted({entry.message: entry for entry in found}.values(), key=lambda entry: entry.id)


async def release(db: Database, first_id: int) -> None:
    await db.run(f"UPDATE ledger SET way = 'now' WHERE {_SAME_MESSAGE}", first_id)


async def drop(db: Database, entry: LedgerEntry) -> None:
    await db.run("UPDATE ledger SET state = 'dropped' WHERE id = ?", entry.id)


async def get(db: Database, user_id: int, entry_id: int) -> LedgerEntry | None:
    return next(iter(await _select(db, "user_id = ? AND id = ?", user_id, entry_id)), None)


async def since(db: Database, user_id: int, start: datetime) -> list[LedgerEntry]:
    return await _select(db, "user_id = ? AND at > ? AND state != 'dropped' ORDER BY at, id", user_id, start)


async def nudges_since(db: Database, user_id: int, start: datetime) -> list[LedgerEntry]:
    clause = "user_id = ? AND at > ? AND kind = 'nudge' AND state != 'dropped' ORDER BY at, id"
    return await _select(db, clause, user_id, start)


async def reminded_since(db: Database, user_id: int, start: datetime) -> list[tuple[str, int | None, datetime]]:
    """Return the text, goal and time of each reminder that was sent. It is cheaper than whole entries."""
    goal = "CASE WHEN json_extract(subject, '$.kind') = 'goal' THEN json_extract(subject, '$.id') END"
    clause = "user_id = ? AND at > ? AND kind = 'reminder' AND state != 'dropped'"
    rows = await db.all(f"SELECT text, {goal}, at FROM ledger WHERE {clause}", user_id, start)
    return [(text, goal_id, instant(at)) for text, goal_id, at in rows]


async def last_nudge(db: Database, user_id: int, since: datetime) -> list[LedgerEntry]:
    """Return the entries of the last nudge that was sent, if that was at `since` or later."""
    clause = "user_id = ? AND at >= ? AND kind = 'nudge' AND state = 'sent' ORDER BY at DESC LIMIT 1"
    last = await _select(db, clause, user_id, since)
    return await entries_of_message(db, last[0].message) if last else []


async def close(db: Database, entry_id: int, state: Literal["sent", "dropped"], now: datetime) -> None:
    sql = f"UPDATE ledger SET state = ?2, at = ?3 WHERE {_SAME_MESSAGE} AND state = 'queued'"
    await db.run(sql, entry_id, state, now)


async def answer(db: Database, entry_id: int, answer: str, again_at: datetime | None = None) -> None:
    await db.run("UPDATE ledger SET answer = ?, again_at = ? WHERE id = ?", answer, again_at, entry_id)


async def set_response(db: Database, entry_id: int, outcome: Response, now: datetime) -> None:
    await db.run("UPDATE ledger SET outcome = ?, judged_at = ? WHERE id = ?", outcome, now, entry_id)
