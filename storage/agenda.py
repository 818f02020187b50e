"""Reads what the agenda shows, in bounded queries that build no more than it needs."""

from datetime import datetime
from typing import NamedTuple

from core.schedule import Repeat
from storage.codec import load_repeat
from storage.database import Database, instant

# It came and was never ticked, its repeat was not paused since, and any goal and step of it are still open.
_OVERDUE = (
    "reminders WHERE user_id = ? AND status = 'fired' AND kind = 'reminder' AND delivered_at <= ? "
    "AND NOT EXISTS (SELECT 1 FROM reminders AS series WHERE series.id = reminders.series_id "
    "AND series.resumes_at > reminders.delivered_at) "
    "AND NOT EXISTS (SELECT 1 FROM goals WHERE goals.id = goal_id AND goals.status != 'active') "
    "AND NOT EXISTS (SELECT 1 FROM steps WHERE steps.id = step_id AND steps.status IN ('done', 'skipped'))"
)


class ReminderLine(NamedTuple):
    id: int
    text: str
    due_at: datetime
    status: str
    channel: str
    kind: str
    sender_id: int | None
    repeat: Repeat | None


class StepLine(NamedTuple):
    goal: str
    title: str
    due_at: datetime


async def _reminders(db: Database, clause: str, *values: object) -> list[ReminderLine]:
    rows = await db.all(f"SELECT id, text, due_at, status, channel, kind, sender_id, repeat FROM {clause}", *values)
    return [ReminderLine(r[0], r[1], instant(r[2]), r[3], r[4], r[5], r[6], r[7] and load_repeat(r[7])) for r in rows]


async def waiting(db: Database, user_id: int, start: datetime, end: datetime, limit: int) -> list[ReminderLine]:
    """Return the first reminders that are next due in a period."""
    clause = (
        "reminders WHERE user_id = ? AND status = 'pending' AND due_at >= ? AND due_at < ? ORDER BY due_at, id LIMIT ?"
    )
    return await _reminders(db, clause, user_id, start, end, limit)


async def repeats_before(db: Database, user_id: int, start: datetime) -> list[ReminderLine]:
    """Return the repeats that are next due before a period, and so may have later turns in it."""
    return await _reminders(
        db, "reminders WHERE user_id = ? AND status = 'pending' AND due_at < ? AND repeat IS NOT NULL", user_id, start
    )


async def past(db: Database, user_id: int, start: datetime, end: datetime, limit: int) -> list[ReminderLine]:
    """Return the reminders of a period that have come or were ticked."""
    clause = (
        "reminders WHERE user_id = ? AND status IN ('fired', 'done', 'missed') AND due_at >= ? AND due_at < ? "
        "AND repeat IS NULL ORDER BY due_at, id LIMIT ?"
    )
    return await _reminders(db, clause, user_id, start, end, limit)


async def overdue(db: Database, user_id: int, as_of: datetime, limit: int) -> list[ReminderLine]:
    """Return the reminders that had come by a time and are still not ticked, the latest first."""
    return await _reminders(db, f"{_OVERDUE} ORDER BY due_at DESC, id DESC LIMIT ?", user_id, as_of, limit)


async def count_overdue(db: Database, user_id: int, as_of: datetime) -> int:
    return int(await db.value(f"SELECT count(*) FROM {_OVERDUE}", user_id, as_of))


async def steps(db: Database, user_id: int, start: datetime, end: datetime, limit: int) -> list[StepLine]:
    """Return the open steps of active goals that are due in a period."""
    rows = await db.all(
        "SELECT goals.title, steps.title, due_at FROM goals JOIN steps ON goal_id = goals.id "
        "WHERE goals.user_id = ? AND goals.status = 'active' AND steps.status IN ('todo', 'in progress') "
        "AND due_at >= ? AND due_at < ? ORDER BY due_at, steps.id LIMIT ?",
        user_id,
        start,
        end,
        limit,
    )
    return [StepLine(row[0], row[1], instant(row[2])) for row in rows]
