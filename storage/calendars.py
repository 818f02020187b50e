"""Calendars, the occurrences of their events, and those events' alarms."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from core.calendar_event import CalendarEvent as CalendarEvent
from storage import calendar_copies, scheduled_jobs, tick_schedule
from storage.calendar_copies import StagedCopy
from storage.codec import Codec, from_row, point_of
from storage.database import Database, Row, instant, maybe_instant


@dataclass(frozen=True)
class Login:
    user_name: str = field(repr=False)
    password: str = field(repr=False)
    addresses: tuple[str, ...] = field(default=(), repr=False)  # The account's mail addresses.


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
    alarms: bool = True  # Its events' own alarms bring a message.
    # The rest is for a calendar on a CalDAV server.
    login: Login | None = field(default=None, repr=False)
    writable: bool = False
    receives: bool = False  # New commitments go to it.
    change_tag: str = ""  # Stays the same until something in it changes. Empty if the server has none.
    own_files: dict[str, tuple[str, str]] = field(default_factory=dict)  # Name and ETag by UID, of what Betimes wrote.


_CALENDAR, _LOGIN = Codec[Calendar](Calendar), Codec[Login](Login)
_IN_USE = "SELECT id FROM calendar_copies WHERE user_id = ?1 AND calendar_id IS NOT NULL"
_RINGING = (
    "SELECT copy.id FROM calendar_copies AS copy JOIN calendars ON calendars.id = calendar_id "
    "WHERE copy.user_id = ?1 AND json_extract(detail, '$.alarms') IS NOT 0"
)


async def list_calendars(db: Database, user_id: int) -> list[Calendar]:
    rows = await db.all("SELECT id, url, detail, login FROM calendars WHERE user_id = ? ORDER BY id", user_id)
    return [
        replace(_CALENDAR.load(row[2]), id=row[0], url=row[1], login=row[3] and _LOGIN.load(row[3])) for row in rows
    ]


async def get(db: Database, user_id: int, calendar_id: int) -> Calendar | None:
    return next((each for each in await list_calendars(db, user_id) if each.id == calendar_id), None)


async def save_details(db: Database, calendar: Calendar) -> None:
    detail, login = _CALENDAR.dump(replace(calendar, url=None, login=None)), calendar.login
    await db.run(
        "UPDATE calendars SET detail = ?, login = ? WHERE id = ?", detail, login and _LOGIN.dump(login), calendar.id
    )


async def save(db: Database, user_id: int, calendar: Calendar, staged: StagedCopy) -> Calendar:
    """Store a new or changed calendar, and replace its text and its events."""
    now = calendar.expanded_at
    if not calendar.id:
        sql = "INSERT INTO calendars (user_id, url, detail) VALUES (?, ?, '') RETURNING id"
        calendar = replace(calendar, id=await db.value(sql, user_id, calendar.url))
    await save_details(db, calendar)
    await calendar_copies.publish(db, user_id, calendar.id, staged, now)
    await scheduled_jobs.no_later_than(db, user_id, "departures", now)
    await schedule_alarms(db, user_id)
    await _after_change(db, user_id, now)
    return calendar


async def delete(db: Database, user_id: int, calendar: Calendar, now: datetime) -> None:
    await db.run("DELETE FROM calendars WHERE user_id = ? AND id = ?", user_id, calendar.id)
    await _after_change(db, user_id, now)
    if calendar.login:
        db.scrub()


async def _after_change(db: Database, user_id: int, now: datetime) -> None:
    if await calendar_copies.delete_some_unused(db, user_id, now):
        await scheduled_jobs.no_later_than(db, user_id, "calendars", now)
    await tick_schedule.soon(db, user_id)


async def between(db: Database, user_id: int, start: datetime, end: datetime, limit: int = 200) -> list[CalendarEvent]:
    """Return the events that overlap a period. One that two calendars share comes once, and a commitment's never."""
    sql = (
        "SELECT * FROM events WHERE user_id = ?1 AND starts_at < ?3 AND (ends_at > ?2 OR starts_at >= ?2) "
        f"AND +copy_id IN ({_IN_USE}) "
        "AND (own_uid = '' OR own_uid NOT IN (SELECT uid FROM calendar_links WHERE user_id = ?1)) "
        "GROUP BY starts_at, title ORDER BY starts_at, title LIMIT ?4"
    )
    return [_event(row) for row in await db.all(sql, user_id, start, end, limit)]


async def has_event(db: Database, user_id: int, title: str, start: datetime, other_than_uid: str) -> bool:
    """Whether a calendar has an event of this title and start."""
    sql = (
        f"SELECT title FROM events WHERE user_id = ?1 AND starts_at = ?2 AND own_uid != ?3 AND +copy_id IN ({_IN_USE})"
    )
    return any(row[0].casefold() == title.casefold() for row in await db.all(sql, user_id, start, other_than_uid))


async def next_alarm(db: Database, user_id: int) -> datetime | None:
    first = "SELECT min(at) FROM event_alarms WHERE copy_id = ringing.id"
    return maybe_instant(await db.value(f"SELECT min(({first})) FROM ({_RINGING}) AS ringing", user_id))


async def schedule_alarms(db: Database, user_id: int) -> None:
    if due := await next_alarm(db, user_id):
        await scheduled_jobs.no_later_than(db, user_id, "alarms", due)


async def take_due_alarms(
    db: Database, user_id: int, now: datetime, limit: int
) -> list[tuple[datetime, CalendarEvent, int]]:
    """Delete the alarms that are due, and return the last `limit`: each one's time, event and calendar's id."""
    due = f"event_alarms.copy_id IN ({_RINGING}) AND at <= ?2"
    tables = "event_alarms CROSS JOIN events USING (copy_id, key) JOIN calendar_copies ON id = copy_id"
    sql = f"SELECT at, calendar_id, events.* FROM {tables} WHERE {due} ORDER BY at DESC LIMIT ?3"
    rows = await db.all(sql, user_id, now, limit)
    await db.run(f"DELETE FROM event_alarms WHERE {due}", user_id, now)
    return [(instant(row["at"]), _event(row), row["calendar_id"]) for row in rows]


async def drop_past_alarms(db: Database, calendar_id: int, now: datetime) -> None:
    copy = "SELECT id FROM calendar_copies WHERE calendar_id = ?"
    await db.run(f"DELETE FROM event_alarms WHERE copy_id = ({copy}) AND at <= ?", calendar_id, now)


def _event(row: Row) -> CalendarEvent:
    return from_row(CalendarEvent, row, point=point_of(row), alarms=())
