"""Undo records: what it takes to reverse a change. Each can be used once."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from storage import current_message
from storage.codec import from_row
from storage.database import Database

# Reminders and goals keep their rows before and after. A barrier marks a change that can't be undone.
# The other kinds hold a call of the opposite action.
UndoKind = Literal[
    "reminders",
    "goals",
    "barrier",
    "new goal",
    "notes",
    "places",
    "settings",
    "lists",
    "commitments",
    "habits",
    "household",
    "several",
]


@dataclass(frozen=True)
class UndoRecord:
    id: int
    kind: UndoKind
    detail: str
    at: datetime


async def add(db: Database, user_id: int, kind: UndoKind, detail: str, now: datetime, key: str | None = None) -> int:
    """Store a record. While a later one has the same `key`, this one can't be used."""
    sql = "INSERT INTO undo (user_id, kind, detail, at, key, inbox_id) VALUES (?, ?, ?, ?, ?, ?) RETURNING id"
    return int(await db.value(sql, user_id, kind, detail, now, key, current_message.inbox_id()))


async def add_barrier(db: Database, user_id: int, now: datetime) -> None:
    """Keep "undo the last change" from silently reaching past one that can't be undone."""
    current_message.note_change_for_good()
    if await latest(db, user_id):
        await add(db, user_id, "barrier", "{}", now)


async def latest(db: Database, user_id: int) -> UndoRecord | None:
    row = await db.one("SELECT * FROM undo WHERE user_id = ? ORDER BY id DESC LIMIT 1", user_id)
    return from_row(UndoRecord, row) if row else None


async def ids_after(db: Database, user_id: int, undo_id: int) -> list[int]:
    """Return the ids of the later records that take something back."""
    sql = "SELECT id FROM undo WHERE user_id = ? AND id > ? AND kind != 'barrier' ORDER BY id"
    return [row[0] for row in await db.all(sql, user_id, undo_id)]


async def usable(db: Database, user_id: int, undo_id: int) -> UndoRecord | None:
    overtaken = "SELECT 1 FROM undo AS later WHERE later.user_id = ?1 AND later.id > ?2 AND later.key = undo.key"
    sql = f"SELECT * FROM undo WHERE user_id = ?1 AND id = ?2 AND NOT EXISTS ({overtaken})"
    row = await db.one(sql, user_id, undo_id)
    return from_row(UndoRecord, row) if row else None


async def made_by(db: Database, inbox_id: int) -> list[UndoRecord]:
    """Return the records that are left of those that one message made, oldest first."""
    rows = await db.all("SELECT * FROM undo WHERE inbox_id = ? ORDER BY id", inbox_id)
    return [from_row(UndoRecord, row) for row in rows]


async def discard(db: Database, user_id: int, undo_id: int, *, and_after: int) -> None:
    current_message.note_change_for_good()  # There is no redo.
    await db.run("DELETE FROM undo WHERE user_id = ? AND (id = ? OR id > ?)", user_id, undo_id, and_after)
