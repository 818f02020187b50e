"""Reads and writes a commitment's event, in a worker. Whatever else the user has put in the event is left as it is."""

import hashlib
from datetime import UTC, date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import icalendar

from agenda.calendar import expand, repairs
from agenda.calendar.ical_text import instant, plain_rule, unfolded
from agenda.calendar.types import MAX_TITLE_LENGTH, NO_TITLE
from core.calendar_event import SharedFields, Start

_EVENT_LENGTH, _OTHER_LENGTH, _DAY = timedelta(hours=1), timedelta(minutes=15), timedelta(days=1)


def read(text: str, zone: str) -> tuple[bool, SharedFields | None]:
    """Return whether an event can be read, and its fields unless it is marked as cancelled."""
    try:
        calendar = _parsed(text)
        return True, None if _is_cancelled(_main(calendar)) else _fields(calendar, ZoneInfo(zone))
    except Exception:
        return False, None


def write(uid: str, text: str, fields: SharedFields, is_event: bool, zone: str, now: datetime) -> str:
    """Return an event's `text` with these fields, or a new event if there is no text."""
    before = None
    if text:
        event = _main(calendar := _parsed(text))
        before = _fields(calendar, ZoneInfo(zone))
        _set(event, "SEQUENCE", int(event.get("SEQUENCE", 0)) + 1)
        _set(event, "STATUS", None if _is_cancelled(event) else event.get("STATUS"))
    else:
        calendar, event = icalendar.Calendar(version="2.0", prodid="-//Betimes//EN"), icalendar.Event()
        event.add("UID", uid)
        event.add("TRANSP", "OPAQUE" if is_event and "T" in fields.start.first else "TRANSPARENT")
        calendar.add_component(event)
    if not before or before.title != fields.title:
        _set(event, "SUMMARY", fields.title)
    if not before or before.place != fields.place:
        for name in ("GEO", "X-APPLE-STRUCTURED-LOCATION"):
            _set(event, name, None)
        _set(event, "LOCATION", fields.place or None)
    if not before or before.start != fields.start:
        calendar.subcomponents = [each for each in calendar.subcomponents if each is event or each.name != "VEVENT"]
        _set_start(event, fields.start, _EVENT_LENGTH if is_event else _OTHER_LENGTH)
        calendar.add_missing_timezones(first_date=date(min(now.year, event.start.year) - 1, 1, 1))
    for name in ("DTSTAMP", "LAST-MODIFIED"):
        _set(event, name, now.replace(microsecond=0))
    return str(calendar.to_ical().decode())


def _parsed(text: str) -> Any:
    return icalendar.Calendar.from_ical(repairs.with_zones(unfolded(text), [])[0])


def _main(calendar: Any) -> Any:
    return next(each for each in calendar.walk("VEVENT") if "RECURRENCE-ID" not in each)


def _is_cancelled(event: Any) -> bool:
    return str(event.get("STATUS", "")).upper() == "CANCELLED"


def _fields(calendar: Any, zone: ZoneInfo) -> SharedFields:
    event = _main(calendar)
    first = event["DTSTART"].dt
    rule = plain_rule(event["RRULE"].to_ical().decode(), first) if "RRULE" in event else ""
    changed = [
        f"{_named(each['RECURRENCE-ID'].dt, zone)} {_named(each.start, zone)} {each.get('STATUS')}"
        for each in calendar.walk("VEVENT")
        if each is not event
    ]
    exceptions = "\n".join(sorted(changed + _dates(event, "EXDATE", zone)))
    start = Start(
        _named(first, zone),
        rule,
        tuple(_dates(event, "RDATE", zone)[:200]),
        exceptions and hashlib.sha256(exceptions.encode()).hexdigest()[:16],
        getattr(getattr(first, "tzinfo", None), "key", "") if rule else "",
    )
    title = expand.words(event, "SUMMARY", MAX_TITLE_LENGTH) or NO_TITLE
    return SharedFields(title, expand.words(event, "LOCATION"), start)


def _dates(event: Any, name: str, zone: ZoneInfo) -> list[str]:
    given = event.get(name, [])
    found = (each.dt for line in (given if isinstance(given, list) else [given]) for each in line.dts)
    return sorted(_named(each[0] if isinstance(each, tuple) else each, zone) for each in found)


def _named(start: date, zone: ZoneInfo) -> str:
    return (instant(start, zone) if isinstance(start, datetime) else start).isoformat()


def _set_start(event: Any, start: Start, usual_length: timedelta) -> None:
    """Move an event, and keep its length unless it gains or loses its time of day."""

    def moment(text: str) -> date:
        if "T" not in text:
            return date.fromisoformat(text)
        return datetime.fromisoformat(text).astimezone(ZoneInfo(start.zone) if start.zone else UTC)

    first = moment(start.first)
    length = usual_length if isinstance(first, datetime) else _DAY
    if "DTSTART" in event and isinstance(event["DTSTART"].dt, datetime) == isinstance(first, datetime):
        length = max(event.duration, timedelta(0)) or length
    for name in ("DURATION", "EXDATE", "RDATE"):
        _set(event, name, None)
    _set(event, "DTSTART", first)
    _set(event, "DTEND", first + length)  # iCloud refuses an event that has none.
    _set(event, "RRULE", icalendar.vRecur.from_ical(start.rule) if start.rule else None)
    if start.also:
        whole_days = {} if isinstance(first, datetime) else {"VALUE": "DATE"}
        event.add("RDATE", [moment(each) for each in start.also], parameters=whole_days)


def _set(event: Any, name: str, given: object) -> None:
    event.pop(name, None)
    if given is not None:
        event.add(name, given)
