"""Calendars, and the occurrences of their events."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from core.place import Point
from storage import scheduled_jobs, tick_schedule
from storage.codec import Codec, from_row, point_of
from storage.database import Database


@dataclass(frozen=True)
class CalendarEvent:
    key: int
    title: str
    starts_at: datetime
    ends_at: datetime
    all_day: bool = False
    busy: bool = True
    location: str = ""
    point: Point | None = None


@dataclass(frozen=True)
class Calendar:
    name: str
    checked_at: datetime
    expanded_at: datetime
    zone: str  # The one in which floating and all-day events were placed.
    url: str | None = field(default=None, repr=False)  # A secret.
    validators: dict[str, str] = field(default_factory=dict)  # Headers that make the next request conditional.
    digest: str = ""
    problem: str | None = None  # Why the last refresh failed.
    told: bool = False  # The user has been told of the problem.
    id: int = 0


_CALENDAR = Codec[Calendar](Calendar)


async def list_calendars(db: Database, user_id: int) -> list[Calendar]:
    rows = await db.all("SELECT id, url, detail FROM calendars WHERE user_id = ? ORDER BY id", user_id)
    return [replace(_CALENDAR.load(row[2]), id=row[0], url=row[1]) for row in rows]


async def body(db: Database, calendar: Calendar) -> str:
    stored = await db.value("SELECT body FROM calendars WHERE id = ?", calendar.id)
    return zlib.decompress(stored).decode() if stored else ""


async def save_details(db: Database, calendar: Calendar) -> None:
    detail = _CALENDAR.dump(replace(calendar, url=None))
    await db.run("UPDATE calendars SET detail = ? WHERE id = ?", detail, calendar.id)


async def save(db: Database, user_id: int, calendar: Calendar, text: str, events: Sequence[CalendarEvent]) -> Calendar:
    """Store a new or changed calendar with its text, and replace its events."""
    if not calendar.id:
        sql = "INSERT INTO calendars VALUES (NULL, ?, ?, '', x'') RETURNING id"
        calendar = replace(calendar, id=await db.value(sql, user_id, calendar.url))
    await save_details(db, calendar)
    await db.run("UPDATE calendars SET body = ? WHERE id = ?", zlib.compress(text.encode(), 1), calendar.id)
    await db.run("DELETE FROM events WHERE calendar_id = ?", calendar.id)
    columns = ", ".join(f"json_extract(value, '$[{index}]')" for index in range(9))
    sql = f"INSERT OR IGNORE INTO events SELECT ?, ?, {columns} FROM json_each(?)"
    await db.run(sql, user_id, calendar.id, json.dumps([_event_columns(event) for event in events]))
    await scheduled_jobs.no_later_than(db, user_id, "departures", calendar.expanded_at)
    await tick_schedule.soon(db, user_id)
    return calendar


def _event_columns(event: CalendarEvent) -> list[object]:
    start, end = event.starts_at.timestamp(), event.ends_at.timestamp()
    lat, lon = (event.point.lat, event.point.lon) if event.point else (None, None)
    return [event.key, event.title, start, end, event.all_day, event.busy, event.location, lat, lon]


async def delete(db: Database, user_id: int, calendar: Calendar) -> None:
    await db.run("DELETE FROM calendars WHERE user_id = ? AND id = ?", user_id, calendar.id)
    await tick_schedule.soon(db, user_id)


async def between(db: Database, user_id: int, start: datetime, end: datetime, limit: int = 200) -> list[CalendarEvent]:
    """Return the events that overlap a period. One that two calendars share comes once."""
    sql = (
        "SELECT * FROM events WHERE user_id = ? AND starts_at < ? AND (ends_at > ? OR starts_at >= ?) "
        "GROUP BY starts_at, title ORDER BY starts_at, title LIMIT ?"
    )
    rows = await db.all(sql, user_id, end, start, start, limit)
    return [from_row(CalendarEvent, row, point=point_of(row)) for row in rows]
