"""Timed work for one user that may wait for the network, and so runs apart from the reminders."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from storage.database import Database, instant, maybe_instant
from storage.users import REACHABLE

JobKind = Literal[
    "brief",
    "trips",
    "arrivals",
    "visits",
    "share",
    "silence",
    "tasks",
    "calendars",
    "departures",
    "commitments",
    "household",
    "standing",
    "alarms",
    "caldav",
]

_WANTED = f"errands JOIN users ON users.id = user_id WHERE {REACHABLE}"


@dataclass(frozen=True)
class ScheduledJob:
    user_id: int
    kind: JobKind
    due_at: datetime
    version: int  # Rises with every request, so that one made while the job runs is not lost.


async def put(db: Database, user_id: int, kind: JobKind, due_at: datetime | None) -> None:
    if due_at is None:
        await db.run("DELETE FROM errands WHERE user_id = ? AND kind = ?", user_id, kind)
    else:
        await _upsert(db, user_id, kind, due_at, "excluded.due_at")


async def no_later_than(db: Database, user_id: int, kind: JobKind, due_at: datetime) -> None:
    await _upsert(db, user_id, kind, due_at, "min(due_at, excluded.due_at)")


async def _upsert(db: Database, user_id: int, kind: JobKind, due_at: datetime, winner: str) -> None:
    sql = f"INSERT INTO errands VALUES (?, ?, ?, 0) ON CONFLICT DO UPDATE SET due_at = {winner}, version = version + 1"
    await db.run(sql, user_id, kind, due_at)
    db.notify("reminders", user_id)


async def get(db: Database, user_id: int, kind: JobKind) -> ScheduledJob | None:
    row = await db.one("SELECT due_at, version FROM errands WHERE user_id = ? AND kind = ?", user_id, kind)
    return ScheduledJob(user_id, kind, instant(row[0]), row[1]) if row else None


async def finish(db: Database, done: ScheduledJob, again_at: datetime | None) -> None:
    async with db.transaction():
        if await get(db, done.user_id, done.kind) == done:
            await put(db, done.user_id, done.kind, again_at)


async def due(db: Database, now: datetime) -> list[tuple[int, JobKind]]:
    return [(row[0], row[1]) for row in await db.all(f"SELECT user_id, kind FROM {_WANTED} AND due_at <= ?", now)]


async def next_due(db: Database, after: datetime) -> datetime | None:
    return maybe_instant(await db.value(f"SELECT due_at FROM {_WANTED} AND due_at > ? ORDER BY due_at LIMIT 1", after))
