"""Turns iCalendar text into occurrences, in a worker. Each event is parsed alone, so a broken one loses no other."""

import hashlib
import heapq
import re
import signal
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import icalendar
import recurring_ical_events

from agenda.calendar import alarms, repairs, series
from agenda.calendar.ical_text import (
    FLAGS,
    MAX_WORDS_LENGTH,
    blocks,
    instant,
    one_line,
    unfolded,
    value,
    without,
    wrapped,
)
from agenda.calendar.types import AHEAD, BACK, OWN_UID_PREFIX, Contents, ParseJob
from core.calendar_event import CalendarEvent, packed
from core.files import decode
from core.i18n import _, lazy, ngettext
from core.place import Point

MAX_OCCURRENCES = 2500
MAX_EVENTS = 30_000

_NEXT = 3
_SECONDS_EACH = 1.5
_MAX_UID_LENGTH = 64
_NOT_A_CALENDAR = lazy("That is not a calendar in iCalendar format.")
# Outlook marks only the title.
_CANCELLED = re.compile(
    r"(?:cancell?ed(?: event)?|declined|abgesagt|abgelehnt|annulé|cancelado|geannuleerd) ?:", re.IGNORECASE
)


class _Endless(BaseException):
    """An event repeats too often to list. It is not an Exception, which the libraries might catch."""


def read(job: ParseJob) -> Contents:
    """Read a feed or a file."""
    # A line may be folded in the middle of a character, so UTF-8 is unfolded there before it is decoded.
    text = decode(re.sub(rb"\r?\n[ \t](?=[\x80-\xbf])", b"", job.data))
    if text.lstrip().startswith("<"):
        advice = _("It is a web page: look for the address that ends in .ics.")
        return Contents(problem=f"{_(_NOT_A_CALENDAR)} {advice}", is_page=True)
    if "BEGIN:VCALENDAR" not in text[:10_000].upper():
        return Contents(problem=_(_NOT_A_CALENDAR))
    if job.must_be_whole and "END:VCALENDAR" not in text[-1000:].upper():
        return Contents(problem=_("The calendar was cut off before its end."))
    # Google sets each DTSTAMP to the time of the request.
    digest = hashlib.sha256(without(text, "DTSTAMP").encode()).hexdigest()
    if digest == job.known_digest:
        return Contents(digest=digest, unchanged=True)
    return replace(expand(text, job), digest=digest)


def read_again(job: ParseJob) -> Contents:
    """Read only the stored text, for another zone or a later year."""
    return expand("", job)


def expand(text: str, job: ParseJob) -> Contents:
    old = zlib.decompress(job.earlier).decode() if job.earlier else ""
    new, zones, unknown = repairs.with_zones(unfolded(text), blocks(old, "VTIMEZONE"))
    incoming, cancelling = series.incoming(new, job.owners), value(new, "METHOD").upper() == "CANCEL"
    events, fresh, kept, tally = list[CalendarEvent](), list[CalendarEvent](), [], Counter[str]()
    for uid, parts in series.merged(series.stored(old), incoming, cancelling=cancelling).items():
        verdict, found = _expanded(uid, parts, job)
        if verdict == "read" and not _is_long_past(whole := "".join(parts.values()), job.now - BACK):
            kept.append(whole)
        events += found
        if uid in incoming:
            tally["read" if cancelling else verdict] += 1
            fresh += [each for each in found if each.ends_at > job.now or each.starts_at == job.now]
        if len(events) > MAX_EVENTS or tally["endless"] > 5:
            problem = ngettext(
                "That calendar has too many repeats: I keep up to {count} event a year.",
                "That calendar has too many repeats: I keep up to {count} events a year.",
                MAX_EVENTS,
            )
            return Contents(problem=problem)
    return Contents(
        name=one_line(value(new, "X-WR-CALNAME").replace("\\", ""), 60),
        body=zlib.compress(wrapped("".join(zones + kept)).encode(), 1),
        chunks=packed(events),
        coming=tuple(heapq.nsmallest(_NEXT, fresh, key=lambda each: each.starts_at)),
        has_alarms=any(each.alarms for each in fresh),
        read=tally["read"],
        broken=tally["broken"] + len(re.findall(r"^BEGIN:VEVENT", new, FLAGS)) - len(blocks(new, "VEVENT")),
        endless=tally["endless"],
        unknown_zones=tuple(one_line(name, 60) for name in unknown[:3]),
        cancelling=cancelling,
    )


def _expanded(uid: str, parts: dict[str, str], job: ParseJob) -> tuple[str, list[CalendarEvent]]:
    text = "".join(map(alarms.as_properties, series.with_head(parts).values()))
    if _is_long_past(text, job.now - BACK):
        return "read", []
    zone = value(text, repairs.ZONE_OF_FILE)
    try:
        with _time_limit(_SECONDS_EACH):
            return "read", _occurrences(uid, f"X-WR-TIMEZONE:{zone}\n{text}" if zone else text, job)
    except _Endless:
        return "endless", []
    except Exception:
        if len(parts) < 2:
            return "broken", []
        sound = {key: each for key, each in parts.items() if _expanded(uid, {key: each}, job)[0] == "read"}
        return _expanded(uid, sound, job) if 0 < len(sound) < len(parts) else ("broken", [])


def _occurrences(uid: str, text: str, job: ParseJob) -> list[CalendarEvent]:
    if re.search(r"^RRULE(?!.*(?:COUNT|UNTIL)=).*FREQ=(?:SECOND|MINUTE)LY", text, FLAGS):
        raise _Endless
    zone = ZoneInfo(job.zone)
    query = recurring_ical_events.of(icalendar.Calendar.from_ical(wrapped(text)))
    found = query.between((job.now - BACK).astimezone(zone), (job.now + AHEAD).astimezone(zone))
    if len(found) > MAX_OCCURRENCES:
        raise _Endless
    return [_event(uid, each, zone, job.alarms_after) for each in found if not _is_cancelled(each)]


def _is_cancelled(component: Any) -> bool:
    status = str(component.get("STATUS", ""))
    return status.upper() == "CANCELLED" or bool(_CANCELLED.match(words(component, "SUMMARY")))


def _event(uid: str, component: Any, zone: ZoneInfo, alarms_after: datetime) -> CalendarEvent:
    start, end = component["DTSTART"].dt, component["DTEND"].dt
    all_day = not isinstance(start, datetime)
    starts_at, location = instant(start, zone), words(component, "LOCATION")
    ends_at = max(instant(start + timedelta(days=1), zone) if all_day else starts_at, instant(end, zone))
    return CalendarEvent(
        # Six bytes, so that it fits a button.
        key=int.from_bytes(hashlib.sha256(f"{uid} {starts_at} {location}".encode()).digest()[:6]),
        title=words(component, "SUMMARY") or _("Untitled event"),
        starts_at=starts_at,
        ends_at=ends_at,
        all_day=all_day,
        busy=not all_day and str(component.get("TRANSP", "")).upper() != "TRANSPARENT",
        location=location,
        point=_point(component),
        own_uid=uid if is_own(uid) else "",
        alarms=tuple({each for each in alarms.times(component, starts_at, ends_at, zone) if each > alarms_after}),
    )


def is_own(uid: str) -> bool:
    """Whether a Betimes gave an event its UID."""
    return uid.startswith(OWN_UID_PREFIX) and len(uid) <= _MAX_UID_LENGTH


def _point(component: Any) -> Point | None:
    with suppress(Exception):
        if geo := component.get("GEO"):
            lat, lon = geo.latitude, geo.longitude
        else:
            uri = str(component["X-APPLE-STRUCTURED-LOCATION"])
            lat, lon = map(float, uri.removeprefix("geo:").replace("\\", "").split(","))
        return Point(lat, lon) if abs(lat) <= 90 and abs(lon) <= 180 and (lat or lon) else None
    return None


def words(component: Any, name: str, length: int = MAX_WORDS_LENGTH) -> str:
    given = component.get(name, "")
    return one_line(str(given[0] if isinstance(given, list) else given), length)


def _is_long_past(text: str, before: datetime) -> bool:
    """Whether a one-off event ended before a date. Most of a real feed did, and skipping it saves most of the time."""
    if re.search(r"^(?:RRULE|RDATE|DURATION)", text, FLAGS):
        return False
    days = re.findall(r"^DT(?:START|END).*:(\d{8})(?:T\d{6}Z?)?$", text, FLAGS)
    return bool(days) and max(days) < f"{before:%Y%m%d}"


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Raise _Endless after so much CPU time. Windows has no such timer, and relies on the overall time limit."""

    def stop(*_signal: object) -> None:
        raise _Endless

    if not hasattr(signal, "setitimer"):
        yield
        return
    signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
