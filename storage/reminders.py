"""Reminders. This table is the schedule."""

from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Literal

from core.place import PlaceTrigger
from core.schedule import Repeat
from core.subject import Subject, SubjectKind
from storage.codec import Codec, from_row
from storage.database import Database, Row, maybe_instant
from storage.users import REACHABLE

ReminderStatus = Literal["pending", "fired", "done", "cancelled", "silenced"]  # Silenced along with its goal or step.
ReminderChannel = Literal["chat", "desktop", "brief"]

_PENDING = f"reminders JOIN users ON users.id = user_id WHERE status = 'pending' AND channel != 'brief' AND {REACHABLE}"
_REPEAT = Codec[Repeat](Repeat)
_TRIGGER = Codec[PlaceTrigger](PlaceTrigger)

UNTIMED = datetime(9000, 1, 1, tzinfo=UTC)  # The due time of one that waits for a place.


@dataclass(frozen=True)
class Reminder:
    user_id: int
    text: str
    due_at: datetime
    id: int = 0  # 0 until it is stored.
    status: ReminderStatus = "pending"
    version: int = 0  # Rises with every change by the user, which makes the alerts sent before it stale.
    repeat: Repeat | None = None
    series_id: int | None = None  # Set on one occurrence of a repeat.
    missed: int = 0  # Earlier occurrences that this one stands in for.
    nag_seconds: int | None = None
    alerts: int = 0  # How often it has fired since it was set or snoozed.
    delivered_at: datetime | None = None
    channel: ReminderChannel = "chat"
    goal_id: int | None = None
    step_id: int | None = None
    place: PlaceTrigger | None = None
    kind: Literal["reminder", "timer", "alarm"] = "reminder"
    done_at: datetime | None = None
    sender_id: int | None = None  # The user who set it for this one.
    item_id: int | None = None  # The list item that it is the time of.

    @property
    def subject(self) -> Subject:
        return Subject(SubjectKind.REMINDER, self.id)

    @property
    def awaits(self) -> PlaceTrigger | None:
        return self.place if self.due_at == UNTIMED else None


_COLUMNS = [field.name for field in fields(Reminder) if field.name != "id"]


def _reminder(row: Row) -> Reminder:
    repeat, place = row["repeat"] and _REPEAT.load(row["repeat"]), row["place"] and _TRIGGER.load(row["place"])
    return from_row(Reminder, row, repeat=repeat, place=place)


def _values(reminder: Reminder) -> list[object]:
    encoded = {
        "repeat": reminder.repeat and _REPEAT.dump(reminder.repeat),
        "place": reminder.place and _TRIGGER.dump(reminder.place),
    }
    return [encoded.get(name, getattr(reminder, name)) for name in _COLUMNS]


async def _select(db: Database, clause: str, *values: object) -> list[Reminder]:
    return [_reminder(row) for row in await db.all(f"SELECT reminders.* FROM {clause}", *values)]


async def add(db: Database, reminder: Reminder, now: datetime) -> Reminder:
    sql = f"INSERT INTO reminders ({', '.join(_COLUMNS)}, created_at) VALUES ({'?, ' * len(_COLUMNS)}?) RETURNING *"
    [row] = await db.all(sql, *_values(reminder), now)
    db.notify("reminders", reminder.user_id)
    return _reminder(row)


async def save(db: Database, reminder: Reminder) -> Reminder:
    sql = f"UPDATE reminders SET {' = ?, '.join(_COLUMNS)} = ? WHERE id = ? RETURNING *"
    [row] = await db.all(sql, *_values(reminder), reminder.id)
    db.notify("reminders", reminder.user_id)
    return _reminder(row)


async def get(db: Database, user_id: int, reminder_id: int) -> Reminder | None:
    return next(iter(await _select(db, "reminders WHERE user_id = ? AND id = ?", user_id, reminder_id)), None)


async def pending(db: Database, user_id: int, limit: int = -1, offset: int = 0) -> list[Reminder]:
    """Return the user's pending reminders, soonest first."""
    clause = "reminders WHERE user_id = ? AND status = 'pending' ORDER BY due_at, id LIMIT ? OFFSET ?"
    return await _select(db, clause, user_id, limit, offset)


async def pending_before(db: Database, user_id: int, end: datetime) -> list[Reminder]:
    clause = "reminders WHERE user_id = ? AND status = 'pending' AND due_at < ? ORDER BY due_at, id"
    return await _select(db, clause, user_id, end)


async def at_places(db: Database, user_id: int) -> list[Reminder]:
    return await _select(db, "reminders WHERE user_id = ? AND status = 'pending' AND due_at = ?", user_id, UNTIMED)


async def of_goal(db: Database, goal_id: int) -> list[Reminder]:
    """Return a goal's reminders that are pending, silenced, or fired and not yet delivered."""
    live = "status IN ('pending', 'silenced') OR (status = 'fired' AND delivered_at IS NULL)"
    return await _select(db, f"reminders WHERE goal_id = ? AND ({live}) ORDER BY due_at", goal_id)


async def count_pending(db: Database, user_id: int) -> int:
    return int(await db.value("SELECT count(*) FROM reminders WHERE user_id = ? AND status = 'pending'", user_id))


async def unfinished_occurrences(db: Database, series_id: int) -> list[Reminder]:
    """Return the occurrences of a series that will still fire, or whose alert is not yet delivered."""
    clause = "reminders WHERE series_id = ? AND (status = 'pending' OR (status = 'fired' AND delivered_at IS NULL))"
    return await _select(db, clause, series_id)


async def last_delivered(db: Database, user_id: int, series_id: int | None = None) -> Reminder | None:
    clause = (
        "reminders WHERE user_id = ? AND delivered_at IS NOT NULL AND (? OR series_id = ?) "
        "ORDER BY delivered_at DESC, id DESC LIMIT 1"
    )
    return next(iter(await _select(db, clause, user_id, series_id is None, series_id)), None)


async def unanswered(db: Database, user_id: int, since: datetime) -> list[Reminder]:
    """Return the reminders that were delivered after `since` and never marked done."""
    return await _select(db, "reminders WHERE user_id = ? AND delivered_at > ? AND status = 'fired'", user_id, since)


async def mark_delivered(db: Database, reminder_id: int, now: datetime) -> None:
    await db.run("UPDATE reminders SET delivered_at = ? WHERE id = ?", now, reminder_id)


async def due(db: Database, now: datetime, limit: int) -> list[Reminder]:
    return await _select(db, f"{_PENDING} AND due_at <= ? ORDER BY due_at, reminders.id LIMIT ?", now, limit)


async def next_due(db: Database) -> datetime | None:
    sql = f"SELECT due_at FROM {_PENDING} AND due_at < ? ORDER BY due_at LIMIT 1"
    return maybe_instant(await db.value(sql, UNTIMED))
