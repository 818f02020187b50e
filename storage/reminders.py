"""Reminders. This table is the schedule."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Literal

from core.message import RemoteFile
from core.place import PlaceTrigger
from core.schedule import EventTime, Repeat
from core.subject import Subject, SubjectKind
from storage.codec import REPEAT, Codec, from_row, load_repeat
from storage.database import Database, Row, instant, marks, maybe_instant
from storage.users import REACHABLE

# Fired: it came and is not ticked off. Missed: it still wasn't when its repeat came again.
# Silenced: along with its goal or step.
ReminderStatus = Literal["pending", "fired", "missed", "done", "cancelled", "silenced"]
ReminderKind = Literal["reminder", "timer", "alarm"]
ReminderChannel = Literal["chat", "desktop", "brief"]

_PENDING = f"reminders JOIN users ON users.id = user_id WHERE status = 'pending' AND channel != 'brief' AND {REACHABLE}"
_EVENT = Codec[EventTime](EventTime)
_TRIGGER = Codec[PlaceTrigger](PlaceTrigger)

UNTIMED = datetime(9000, 1, 1, tzinfo=UTC)  # The due time of one that waits for a place, or for its last turn's tick.


@dataclass(frozen=True)
class Attached:
    """What a reminder was set on, and brings back."""

    file: RemoteFile | None = None
    links: tuple[str, ...] = ()


ATTACHED = Codec[Attached](Attached)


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
    kind: ReminderKind = "reminder"
    done_at: datetime | None = None
    sender_id: int | None = None  # The user who set it for this one.
    item_id: int | None = None  # The list item that it is the time of.
    attached: Attached | None = None
    resumes_at: datetime | None = None  # The end of a pause. `due_at` is already past it.
    was_due_at: datetime | None = None  # Its due time before that pause.
    event: EventTime | None = None

    @property
    def subject(self) -> Subject:
        return Subject(SubjectKind.REMINDER, self.id)

    @property
    def awaits(self) -> PlaceTrigger | None:
        return self.place if self.due_at == UNTIMED else None

    @property
    def timed(self) -> bool:
        return self.due_at != UNTIMED

    @property
    def is_series(self) -> bool:
        """Whether it repeats, by the clock or at a place. Each of its turns is then a row of its own."""
        return bool(self.repeat or (self.place and self.place.every_time))

    @property
    def is_open(self) -> bool:
        return self.status in ("pending", "fired", "missed")

    @property
    def ends_in_pause(self) -> bool:
        """Whether it is a paused repeat with no turn left after the pause."""
        rule = self.repeat
        return bool(self.resumes_at and self.timed and rule and rule.until and self.due_at > rule.until)

    def is_paused(self, now: datetime) -> bool:
        return self.status == "pending" and self.resumes_at is not None and self.resumes_at > now


_COLUMNS = [field.name for field in fields(Reminder) if field.name != "id"]


def _reminder(row: Row) -> Reminder:
    repeat, place = row["repeat"] and load_repeat(row["repeat"]), row["place"] and _TRIGGER.load(row["place"])
    attached = row["attached"] and ATTACHED.load(row["attached"])
    event = row["event"] and _EVENT.load(row["event"])
    return from_row(Reminder, row, repeat=repeat, place=place, attached=attached, event=event)


def _values(reminder: Reminder) -> list[object]:
    encoded = {
        "repeat": reminder.repeat and REPEAT.dump(reminder.repeat),
        "place": reminder.place and _TRIGGER.dump(reminder.place),
        "event": reminder.event and _EVENT.dump(reminder.event),
        "attached": reminder.attached and ATTACHED.dump(reminder.attached),
    }
    return [encoded.get(name, getattr(reminder, name)) for name in _COLUMNS]


async def _select(db: Database, clause: str, *values: object) -> list[Reminder]:
    return [_reminder(row) for row in await db.all(f"SELECT reminders.* FROM {clause}", *values)]


async def add(db: Database, reminder: Reminder, now: datetime) -> Reminder:
    sql = f"INSERT INTO reminders ({', '.join(_COLUMNS)}, created_at) VALUES ({marks(_COLUMNS)}, ?) RETURNING *"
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


async def texts_before(db: Database, user_id: int, end: datetime) -> list[tuple[str, int | None, datetime]]:
    """Return the text, goal and time of each reminder that will ring before `end`. It is cheaper than whole rows."""
    clause = "user_id = ? AND status = 'pending' AND due_at < ? AND channel != 'brief'"
    rows = await db.all(f"SELECT text, goal_id, due_at FROM reminders WHERE {clause}", user_id, end)
    return [(text, goal_id, instant(due_at)) for text, goal_id, due_at in rows]


async def at_places(db: Database, user_id: int) -> list[Reminder]:
    clause = "reminders WHERE user_id = ? AND status = 'pending' AND due_at = ? AND place IS NOT NULL"
    return await _select(db, clause, user_id, UNTIMED)


async def of_kind(db: Database, user_id: int, kind: ReminderKind, limit: int) -> list[Reminder]:
    clause = "reminders WHERE user_id = ? AND status = 'pending' AND kind = ? ORDER BY due_at, id LIMIT ?"
    return await _select(db, clause, user_id, kind, limit)


async def count_paused(db: Database, user_id: int, now: datetime) -> int:
    sql = "SELECT count(*) FROM reminders WHERE user_id = ? AND status = 'pending' AND resumes_at > ?"
    return int(await db.value(sql, user_id, now))


async def open_texts(db: Database, user_id: int, rang_since: datetime) -> dict[int, str]:
    """Return by id the texts of reminders that wait or are unticked, without timers and alarms that rang long ago."""
    rows = await db.all(
        "SELECT id, text FROM reminders WHERE user_id = ? AND status IN ('pending', 'fired') "
        "AND (status = 'pending' OR kind = 'reminder' OR due_at > ?) ORDER BY status DESC, due_at DESC LIMIT 2000",
        user_id,
        rang_since,
    )
    return {row[0]: row[1] for row in rows}


async def done_texts(db: Database, user_id: int) -> dict[int, str]:
    """Return by id the texts of the latest reminders that were ticked off, each text once."""
    latest = "SELECT id, text FROM reminders WHERE user_id = ? AND status = 'done' ORDER BY due_at DESC LIMIT 2000"
    return {row[0]: row[1] for row in await db.all(f"SELECT max(id), text FROM ({latest}) GROUP BY text", user_id)}


async def by_ids(db: Database, user_id: int, ids: Sequence[int]) -> list[Reminder]:
    clause = f"reminders WHERE +user_id = ? AND id IN ({marks(ids)}) ORDER BY due_at, id"
    return await _select(db, clause, user_id, *ids)


async def record(db: Database, reminder: Reminder, limit: int) -> list[Reminder]:
    """Return the turns of a reminder that came or were ticked, latest first. Those with the same text count too."""
    clause = (
        "reminders WHERE user_id = ? AND (status IN ('done', 'fired', 'missed') OR (status = 'pending' AND alerts)) "
        "AND repeat IS NULL AND (series_id = ? OR text = ? COLLATE NOCASE) "
        "ORDER BY coalesce(done_at, delivered_at, due_at) DESC, id DESC LIMIT ?"
    )
    return await _select(db, clause, reminder.user_id, reminder.series_id or reminder.id, reminder.text, limit)


async def open_turns(db: Database, series_id: int) -> list[Reminder]:
    """Return the turns of a series that are unticked, snoozed or moved, soonest first."""
    clause = "reminders WHERE series_id = ? AND status IN ('pending', 'fired') ORDER BY due_at, id"
    return await _select(db, clause, series_id)


async def last_done_turn(db: Database, series_id: int) -> Reminder | None:
    clause = "reminders WHERE series_id = ? AND status = 'done' ORDER BY due_at DESC LIMIT 1"
    return next(iter(await _select(db, clause, series_id)), None)


async def mark_missed(db: Database, series_id: int) -> None:
    """Mark a series' unticked turns as missed. They keep their versions, so their buttons still work."""
    await db.run("UPDATE reminders SET status = 'missed' WHERE series_id = ? AND status = 'fired'", series_id)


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


async def last_unticked(db: Database, user_id: int, since: datetime) -> Reminder | None:
    """Return the reminder that came last and is not ticked off. One that is snoozed has been answered."""
    clause = (
        "reminders WHERE user_id = ? AND delivered_at >= ? AND (status = 'fired' OR (status = 'pending' AND alerts)) "
        "ORDER BY delivered_at DESC, id DESC LIMIT 1"
    )
    return next(iter(await _select(db, clause, user_id, since)), None)


async def mark_delivered(db: Database, reminder_id: int, now: datetime) -> None:
    await db.run("UPDATE reminders SET delivered_at = ? WHERE id = ?", now, reminder_id)


async def due(db: Database, now: datetime, limit: int, *, since: datetime | None = None) -> list[Reminder]:
    clause = f"{_PENDING} AND due_at BETWEEN ? AND ? ORDER BY due_at, reminders.id LIMIT ?"
    return await _select(db, clause, since or float("-inf"), now, limit)


async def next_due(db: Database) -> datetime | None:
    sql = f"SELECT due_at FROM {_PENDING} AND due_at < ? ORDER BY due_at LIMIT 1"
    return maybe_instant(await db.value(sql, UNTIMED))
