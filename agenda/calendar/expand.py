"""The subprocess that `parse.read` starts. Each event is parsed alone, so that a broken one loses no other."""

import hashlib
import re
import signal
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

import icalendar
import recurring_ical_events

from agenda.calendar import repairs
from agenda.calendar.parse import CONTENTS, PARSE_JOB, Contents, ParseJob
from agenda.calendar.repairs import FLAGS, value
from core.message import clip
from core.place import Point
from storage.calendars import CalendarEvent

BACK, AHEAD = timedelta(days=31), timedelta(days=370)
MAX_OCCURRENCES = 2500
MAX_EVENTS = 30_000

_SECONDS_EACH = 1.5
# Outlook marks only the title.
_CANCELLED = re.compile(r"(?:cancell?ed(?: event)?|abgesagt|annulé|cancelado|geannuleerd) ?:", re.IGNORECASE)


class _Endless(BaseException):
    """An event repeats too often to list. It is not an Exception, which the libraries might catch."""


def expand(job: ParseJob) -> Contents:
    old = _unfolded(job.earlier)
    new, zones, unknown = _with_zones(_unfolded(job.text), _blocks(old, "VTIMEZONE"))
    series, incoming = _series(_blocks(old, "VEVENT")), _incoming_series(new)
    cancelling = value(new, "METHOD").upper() == "CANCEL"
    for uid, parts in incoming.items():
        known = series.get(uid, {})
        if cancelling:
            parts = {key: _as_cancelled(known.get(key, each)) for key, each in parts.items()}
        # A change to one occurrence comes without its series, and an old invitation may come after a newer one.
        newer = {key: each for key, each in parts.items() if _version(each) >= _version(known.get(key, ""))}
        series[uid] = newer if "" in newer else known | newer
    events, keys, kept, tally = list[CalendarEvent](), set[int](), [], Counter[str]()
    for uid, parts in series.items():
        verdict, found = _expanded(uid, parts, job)
        if verdict == "read" and not _is_long_past(text := "".join(parts.values()), job.now - BACK):
            kept.append(text)
        events += found
        if uid in incoming:
            tally["read" if cancelling else verdict] += 1
            keys |= {event.key for event in found}
        if len(events) > MAX_EVENTS or tally["endless"] > 5:
            return Contents(problem=f"That calendar has too many repeats: I keep up to {MAX_EVENTS:,} events a year.")
    tally["broken"] += len(re.findall(r"^BEGIN:VEVENT", new, FLAGS)) - len(_blocks(new, "VEVENT"))
    name, whole = clip(value(new, "X-WR-CALNAME").replace("\\", ""), 60), _wrapped("".join(zones + kept))
    counts = tally["read"], tally["broken"], tally["endless"]
    return Contents(name, whole, tuple(events), frozenset(keys), *counts, unknown, cancelling)


def _with_zones(text: str, known: list[str]) -> tuple[str, list[str], tuple[str, ...]]:
    """Register the text's zones with icalendar. Returns the text with names repaired, all zones, and unknown names."""
    for zone in _blocks(text, "VTIMEZONE"):
        name = value(zone, "TZID")
        if name.casefold().startswith("custom") or (
            any(value(each, "TZID") == name and each != zone for each in known) and name not in available_timezones()
        ):
            text = repairs.renamed(text, name.replace("\\", ""), repairs.unique_name(zone))
    zones, unknown = list(dict.fromkeys(known + _blocks(text, "VTIMEZONE"))), []
    for zone in zones:
        with suppress(Exception):
            icalendar.Calendar.from_ical(_wrapped(zone))
    for name in repairs.zones_in(text):
        with suppress(Exception):
            if icalendar.timezone.tzp.timezone(name):
                continue
        if likely := repairs.likely_zone(name):
            text = repairs.renamed(text, name, likely)
        else:
            unknown.append(clip(name, 60))
    return text, zones, tuple(sorted(unknown)[:3])


def _incoming_series(text: str) -> dict[str, dict[str, str]]:
    zone = value(text, "X-WR-TIMEZONE")
    zone = zone if zone in available_timezones() else ""
    return _series([repairs.mended(block, zone) for block in _blocks(text, "VEVENT")])


def _expanded(uid: str, parts: dict[str, str], job: ParseJob) -> tuple[str, list[CalendarEvent]]:
    text = "".join(parts.values())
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
    query = recurring_ical_events.of(icalendar.Calendar.from_ical(_wrapped(text)))
    found = query.between((job.now - BACK).astimezone(zone), (job.now + AHEAD).astimezone(zone))
    if len(found) > MAX_OCCURRENCES:
        raise _Endless
    return [_event(uid, each, zone) for each in found if not _is_cancelled(each)]


def _is_cancelled(component: Any) -> bool:
    status = str(component.get("STATUS", ""))
    return status.upper() == "CANCELLED" or bool(_CANCELLED.match(_words(component, "SUMMARY")))


def _event(uid: str, component: Any, zone: ZoneInfo) -> CalendarEvent:
    start, end = component["DTSTART"].dt, component["DTEND"].dt
    starts_at, location = _instant(start, zone), _words(component, "LOCATION")
    # Six bytes, so that it fits a button.
    key = int.from_bytes(hashlib.sha256(f"{uid} {starts_at} {location}".encode()).digest()[:6])
    point = None
    with suppress(Exception):
        if geo := component.get("GEO"):
            lat, lon = geo.latitude, geo.longitude
        else:
            uri = str(component["X-APPLE-STRUCTURED-LOCATION"])
            lat, lon = map(float, uri.removeprefix("geo:").replace("\\", "").split(","))
        point = Point(lat, lon) if abs(lat) <= 90 and abs(lon) <= 180 and (lat or lon) else None
    all_day = not isinstance(start, datetime)
    busy = not all_day and str(component.get("TRANSP", "")).upper() != "TRANSPARENT"
    title = _words(component, "SUMMARY") or "Untitled event"
    return CalendarEvent(key, title, starts_at, max(starts_at, _instant(end, zone)), all_day, busy, location, point)


def _words(component: Any, name: str) -> str:
    given = component.get(name, "")
    lines = str(given[0] if isinstance(given, list) else given).splitlines()
    return clip(", ".join(" ".join(line.split()) for line in lines if line.strip()), 200)


def _instant(given: date, zone: ZoneInfo) -> datetime:
    moment = given if isinstance(given, datetime) else datetime.combine(given, time(0))
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)


def _unfolded(text: str) -> str:
    lines = re.sub(r"\n[ \t]", "", text.replace("\0", "")).split("\n")
    return "".join(f"{line.rstrip()}\n" for line in lines if line.strip())


def _blocks(text: str, name: str) -> list[str]:
    """Return the text of each component with this name. One that has no END line is left out."""
    pieces = re.split(rf"^BEGIN:{name}\n", text, flags=FLAGS)[1:]
    ends = (re.search(rf"^END:{name}\n", piece, FLAGS) for piece in pieces)
    return [f"BEGIN:{name}\n{end.string[: end.end()]}" for end in ends if end]


def _series(blocks: list[str]) -> dict[str, dict[str, str]]:
    """Group event blocks by UID, then by the occurrence that each overrides. Of two versions, the later counts."""
    series: dict[str, dict[str, str]] = {}
    for block in sorted(blocks, key=_version):
        uid = value(block, "UID") or hashlib.sha256(block.encode()).hexdigest()
        series.setdefault(uid, {})[value(block, "RECURRENCE-ID")] = block
    return series


def _version(block: str) -> str:
    return value(block, "SEQUENCE").zfill(9)


def _as_cancelled(block: str) -> str:
    return re.sub(r"^STATUS.*\n", "", block, flags=FLAGS).replace("\n", "\nSTATUS:CANCELLED\n", 1)


def _is_long_past(text: str, before: datetime) -> bool:
    """Whether a one-off event ended before a date. Most of a real feed did, and skipping it saves most of the time."""
    if re.search(r"^(?:RRULE|RDATE|DURATION)", text, FLAGS):
        return False
    days = re.findall(r"^DT(?:START|END).*:(\d{8})(?:T\d{6}Z?)?$", text, FLAGS)
    return bool(days) and max(days) < f"{before:%Y%m%d}"


def _wrapped(text: str) -> str:
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{text}END:VCALENDAR\n"


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Raise _Endless after so much CPU time. Windows has no such timer, and relies on the overall time limit."""

    def stop(*_: object) -> None:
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


if __name__ == "__main__":
    sys.stdout.buffer.write(CONTENTS.dump(expand(PARSE_JOB.load(sys.stdin.buffer.read().decode()))).encode())
