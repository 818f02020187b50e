"""The sender's own copies of the reminders that they have set for other users."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from core.schedule import Repeat
from storage.codec import REPEAT, from_row, load_repeat
from storage.database import Database
from storage.reminders import Reminder

# A recipient's row that may still come, or has come and is not ticked off.
_LIVE = "(status = 'pending' OR (status = 'fired' AND series_id IS NULL))"
_OPEN = (
    f"(state = 'waiting' OR (state = 'set' AND EXISTS (SELECT 1 FROM reminders WHERE id = reminder_id AND {_LIVE})))"
)


@dataclass(frozen=True)
class SentReminder:
    user_id: int  # The sender.
    recipient_id: int
    text: str
    due_at: datetime
    repeat: Repeat | None = None
    nag_seconds: int | None = None
    state: Literal["waiting", "set", "withdrawn"] = "waiting"  # It waits for the recipient's consent.
    reminder_id: int | None = None  # The recipient's row, once it is set.
    id: int = 0  # 0 until it is stored.


async def _select(db: Database, where: str, *values: object) -> list[SentReminder]:
    rows = await db.all(f"SELECT * FROM sent_reminders WHERE {where} ORDER BY due_at, id", *values)
    return [from_row(SentReminder, row, repeat=row["repeat"] and load_repeat(row["repeat"])) for row in rows]


async def save(db: Database, sent: SentReminder) -> SentReminder:
    """Store a new row or a changed one, and return it as stored."""
    sent_id = await db.value(
        "INSERT INTO sent_reminders VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
        "due_at = excluded.due_at, state = excluded.state, reminder_id = excluded.reminder_id RETURNING id",
        sent.id or None,
        sent.user_id,
        sent.recipient_id,
        sent.text,
        sent.due_at,
        sent.repeat and REPEAT.dump(sent.repeat),
        sent.nag_seconds,
        sent.state,
        sent.reminder_id,
    )
    [stored] = await _select(db, "id = ?", sent_id)
    return stored


async def get(db: Database, user_id: int, sent_id: int) -> SentReminder | None:
    return next(iter(await _select(db, "user_id = ? AND id = ?", user_id, sent_id)), None)


async def still_open(db: Database, user_id: int) -> list[SentReminder]:
    """Return what a user has sent that is not done, cancelled or taken back."""
    return await _select(db, f"user_id = ? AND {_OPEN}", user_id)


async def waiting(db: Database, user_id: int) -> list[SentReminder]:
    return await _select(db, "user_id = ? AND state = 'waiting'", user_id)


async def open_for(db: Database, recipient_id: int) -> list[SentReminder]:
    return await _select(db, f"recipient_id = ? AND {_OPEN}", recipient_id)


async def behind(db: Database, reminder: Reminder) -> SentReminder | None:
    """Return the sender's copy of a reminder, or of the repeat that it is a turn of."""
    where = "recipient_id = ? AND reminder_id IN (?, ?) AND state = 'set'"
    return next(iter(await _select(db, where, reminder.user_id, reminder.id, reminder.series_id)), None)


async def delete(db: Database, sent_id: int) -> None:
    await db.run("DELETE FROM sent_reminders WHERE id = ?", sent_id)


async def delete_between(db: Database, sender_id: int, recipient_id: int) -> None:
    await db.run("DELETE FROM sent_reminders WHERE user_id = ? AND recipient_id = ?", sender_id, recipient_id)


async def unfinished_ids(db: Database, sender_id: int, recipient_id: int, reminder_id: int | None = None) -> list[int]:
    """Return the ids of a recipient's unfinished reminders from a sender: all, or one and its turns."""
    rows = await db.all(
        "SELECT id FROM reminders WHERE sender_id = ?1 AND user_id = ?2 AND status NOT IN ('done', 'cancelled') "
        "AND (?3 IS NULL OR ?3 IN (id, series_id))",
        sender_id,
        recipient_id,
        reminder_id,
    )
    return [row[0] for row in rows]


async def add_report(db: Database, sent: SentReminder, done: Reminder) -> bool:
    """Record that a reminder is reported as done, and return whether this is the first time.

    A turn that is ticked early, undone and ticked again is a new row with the same time.
    """
    sql = "SELECT 1 FROM done_reports WHERE sent_id = ? AND (? OR reminder_id = ? OR due_at = ?)"
    if await db.value(sql, sent.id, sent.repeat is None, done.id, done.due_at):
        return False
    await db.run("INSERT INTO done_reports VALUES (?, ?, ?, ?)", done.id, done.user_id, sent.id, done.due_at)
    return True


async def remove_report(db: Database, sent: SentReminder, done: Reminder) -> bool:
    """Forget that a reminder was reported as done, and return whether it was."""
    sql = "DELETE FROM done_reports WHERE sent_id = ? AND (? OR reminder_id = ? OR due_at = ?) RETURNING 1"
    return bool(await db.all(sql, sent.id, sent.repeat is None, done.id, done.due_at))
