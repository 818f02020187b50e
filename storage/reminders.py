"""Reminders. This table is the schedule."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from storage.database import Database, Row, instant, maybe_instant
from storage.users import REACHABLE

Status = Literal["pending", "fired", "done", "cancelled"]

_PENDING = f"reminders JOIN users ON users.id = user_id WHERE status = 'pending' AND {REACHABLE}"


@dataclass(frozen=True)
class Reminder:
    id: int
    user_id: int
    text: str
    due_at: datetime
    status: Status
    version: int  # Rises with every change by the user, which makes the buttons sent before it stale.


def _reminder(row: Row) -> Reminder:
    return Reminder(
        row["id"], row["user_id"], row["text"], instant(row["due_at"]), row["status"], row["version"]
    )


async def add(db: Database, user_id: int, text: str, due_at: datetime, now: datetime) -> Reminder:
    sql = "INSERT INTO reminders (user_id, text, due_at, created_at) VALUES (?, ?, ?, ?) RETURNING *"
    [row] = await db.all(sql, user_id, text, due_at, now)
    db.notify("reminders", user_id)
    return _reminder(row)


async def get(db: Database, user_id: int, reminder_id: int) -> Reminder | None:
    row = await db.one("SELECT * FROM reminders WHERE user_id = ? AND id = ?", user_id, reminder_id)
    return _reminder(row) if row else None


async def save(db: Database, reminder: Reminder) -> Reminder:
    [row] = await db.all(
        "UPDATE reminders SET text = ?, due_at = ?, status = ?, version = ? WHERE id = ? RETURNING *",
        reminder.text,
        reminder.due_at,
        reminder.status,
        reminder.version,
        reminder.id,
    )
    db.notify("reminders", reminder.user_id)
    return _reminder(row)


async def due(db: Database, now: datetime, limit: int) -> list[Reminder]:
    sql = f"SELECT reminders.* FROM {_PENDING} AND due_at <= ? ORDER BY due_at, reminders.id LIMIT ?"
    return [_reminder(row) for row in await db.all(sql, now, limit)]


async def next_due(db: Database) -> datetime | None:
    return maybe_instant(await db.value(f"SELECT due_at FROM {_PENDING} ORDER BY due_at LIMIT 1"))
