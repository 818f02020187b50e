"""A calendar's events: their occurrences, packed for the database, and what one shares with a commitment."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from core.place import Point

_CHUNK = 300  # Events. Storing so many holds the database for a few milliseconds.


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
    own_uid: str = ""  # Its UID, if a Betimes wrote it.
    alarms: tuple[datetime, ...] = ()  # Only on the way to the database.


@dataclass(frozen=True)
class Start:
    """When an event begins, in a form that stays equal however a server spells it."""

    first: str  # A date, or an instant in UTC, in ISO format.
    rule: str = ""  # Its parts are sorted, and those with their default value left out.
    also: tuple[str, ...] = ()  # Further starts.
    exceptions: str = ""  # A digest of the occurrences that were removed or changed. Betimes writes none.
    zone: str = field(default="", compare=False)  # In which a rule keeps its time of day.

    @property
    def repeats(self) -> bool:
        return bool(self.rule or self.also or self.exceptions)


@dataclass(frozen=True)
class SharedFields:
    """What a commitment and its event on a CalDAV server have in common."""

    title: str
    place: str
    start: Start


def packed(events: Sequence[CalendarEvent]) -> tuple[str, ...]:
    """Return events as JSON arrays of rows, in the order of the table's columns and with the alarms last."""
    rows = [_row(each) for each in sorted(events, key=lambda each: each.starts_at)]
    return tuple(json.dumps(rows[start : start + _CHUNK]) for start in range(0, len(rows), _CHUNK))


def unpacked(chunks: Sequence[str]) -> list[CalendarEvent]:
    """Return packed events, as far as they are shown."""
    rows = (row[:7] for chunk in chunks for row in json.loads(chunk))
    return [
        CalendarEvent(key, title, datetime.fromtimestamp(start, UTC), datetime.fromtimestamp(end, UTC), *rest)
        for key, title, start, end, *rest in rows
    ]


def _row(event: CalendarEvent) -> list[object]:
    start, end = event.starts_at.timestamp(), event.ends_at.timestamp()
    lat, lon = (event.point.lat, event.point.lon) if event.point else (None, None)
    alarms = [each.timestamp() for each in event.alarms]
    return [
        event.key,
        event.title,
        start,
        end,
        event.all_day,
        event.busy,
        event.location,
        lat,
        lon,
        event.own_uid,
        alarms,
    ]
