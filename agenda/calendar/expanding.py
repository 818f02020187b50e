"""The process that `reading` starts. Each event is parsed alone, so that a broken one loses no other."""

import hashlib
import re
import signal
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import icalendar
import recurring_ical_events

from agenda.calendar.reading import CONTENTS, ORDER, Contents, Order
from core.message import clip
from core.place import Point
from storage.calendars import Event

BACK, AHEAD = timedelta(days=31), timedelta(days=370)
MOST_OF_ONE = 2500
MOST = 30_000

_SECONDS_EACH = 1.5
_FLAGS = re.IGNORECASE | re.MULTILINE
_CANCELLED = re.compile(r"cancell?ed(?: event)?:", re.IGNORECASE)  # Outlook marks only the title.


class _Endless(BaseException):
    """Not an Exception, which the libraries might catch."""


def expand(order: Order) -> Contents:
    new, old = _unfolded(order.text), _unfolded(order.earlier)
    zones = list(dict.fromkeys(_blocks(old, "VTIMEZONE") + _blocks(new, "VTIMEZONE")))
    for zone in zones:
        with suppress(Exception):  # Parsing a zone makes it known. An event in a broken one is taken as floating.
            icalendar.Calendar.from_ical(_wrapped(zone))
    arrived = _series(new)
    if _value(new, "METHOD").upper() == "CANCEL":
        arrived = {uid: {key: _as_cancelled(each) for key, each in parts.items()} for uid, parts in arrived.items()}
    series = _series(old)
    for uid, parts in arrived.items():  # A change to one occurrence comes without its series.
        series[uid] = parts if "" in parts else series.get(uid, {}) | parts
    header = "".join(re.findall(r"^X-WR-TIMEZONE.*\n", new, _FLAGS)[:1])
    events, keys, kept, tally = list[Event](), set[int](), [], Counter[str]()
    for uid, parts in series.items():
        text, found = "".join(parts.values()), list[Event]()
        verdict = "read"
        if not _is_long_past(text, order.now - BACK):
            try:
                with _within(_SECONDS_EACH):
                    found = _occurrences(uid, header + text, order)
                kept.append(text)
            except _Endless:
                verdict = "endless"
            except Exception:
                verdict = "broken"
        events += found
        if uid in arrived:
            tally[verdict] += 1
            keys |= {event.key for event in found}
        if len(events) > MOST or tally["endless"] > 5:
            return Contents(problem=f"That calendar has too many repeats: I keep up to {MOST:,} events a year.")
    tally["broken"] += len(re.findall(r"^BEGIN:VEVENT", new, _FLAGS)) - len(_blocks(new, "VEVENT"))
    name = clip(_value(new, "X-WR-CALNAME").replace("\\", ""), 60)
    whole = _wrapped("".join([header, *zones, *kept]))
    return Contents(name, whole, tuple(events), frozenset(keys), tally["read"], tally["broken"], tally["endless"])


def _occurrences(uid: str, text: str, order: Order) -> list[Event]:
    if re.search(r"^RRULE(?!.*(?:COUNT|UNTIL)=).*FREQ=(?:SECOND|MINUTE)LY", text, _FLAGS):
        raise _Endless
    zone = ZoneInfo(order.zone)
    query = recurring_ical_events.of(icalendar.Calendar.from_ical(_wrapped(text)))
    found = query.between((order.now - BACK).astimezone(zone), (order.now + AHEAD).astimezone(zone))
    if len(found) > MOST_OF_ONE:
        raise _Endless
    return [_event(uid, each, zone) for each in found if not _is_cancelled(each)]


def _is_cancelled(component: Any) -> bool:
    return str(component.get("STATUS", "")).upper() == "CANCELLED" or bool(
        _CANCELLED.match(_words(component, "SUMMARY"))
    )


def _event(uid: str, component: Any, zone: ZoneInfo) -> Event:
    start, end = component["DTSTART"].dt, component["DTEND"].dt
    starts_at, location = _instant(start, zone), _words(component, "LOCATION")
    # Six bytes, so that it fits a button.
    key = int.from_bytes(hashlib.sha256(f"{uid} {starts_at} {location}".encode()).digest()[:6])
    point = None
    with suppress(Exception):
        lat, lon = component["GEO"].latitude, component["GEO"].longitude
        point = Point(lat, lon) if abs(lat) <= 90 and abs(lon) <= 180 and (lat or lon) else None
    all_day = not isinstance(start, datetime)
    busy = not all_day and str(component.get("TRANSP", "")).upper() != "TRANSPARENT"
    title = _words(component, "SUMMARY") or "Untitled event"
    return Event(key, title, starts_at, max(starts_at, _instant(end, zone)), all_day, busy, location, point)


def _words(component: Any, name: str) -> str:
    value = component.get(name, "")
    lines = str(value[0] if isinstance(value, list) else value).splitlines()
    return clip(", ".join(" ".join(line.split()) for line in lines if line.strip()), 200)


def _instant(value: date, zone: ZoneInfo) -> datetime:
    moment = value if isinstance(value, datetime) else datetime.combine(value, time(0))
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)


def _unfolded(text: str) -> str:
    lines = re.sub(r"\n[ \t]", "", text.replace("\0", "")).split("\n")
    return "".join(f"{line.rstrip()}\n" for line in lines if line.strip())


def _blocks(text: str, name: str) -> list[str]:
    """One that never ends is left out."""
    pieces = re.split(rf"^BEGIN:{name}\n", text, flags=_FLAGS)[1:]
    ends = (re.search(rf"^END:{name}\n", piece, _FLAGS) for piece in pieces)
    return [f"BEGIN:{name}\n{end.string[: end.end()]}" for end in ends if end]


def _series(text: str) -> dict[str, dict[str, str]]:
    """By UID, and then by the occurrence that a part overrides. Of two versions of a part, the later counts."""
    series: dict[str, dict[str, str]] = {}
    for block in sorted(_blocks(text, "VEVENT"), key=lambda block: _value(block, "SEQUENCE").zfill(9)):
        uid = _value(block, "UID") or hashlib.sha256(block.encode()).hexdigest()
        series.setdefault(uid, {})[_value(block, "RECURRENCE-ID")] = block
    return series


def _value(text: str, name: str) -> str:
    found = re.search(
        rf"^{name}(?:;.*)?:(.*)" if name == "RECURRENCE-ID" else rf"^{name}(?:;[^:\n]*)?:(.*)", text, _FLAGS
    )
    return found[1].strip() if found else ""


def _as_cancelled(block: str) -> str:
    return re.sub(r"^STATUS.*\n", "", block, flags=_FLAGS).replace("\n", "\nSTATUS:CANCELLED\n", 1)


def _is_long_past(text: str, before: datetime) -> bool:
    """Most of a real feed is, and parsing it would take most of the time."""
    if re.search(r"^(?:RRULE|RDATE|DURATION)", text, _FLAGS):
        return False
    days = re.findall(r"^DT(?:START|END).*:(\d{8})(?:T\d{6}Z?)?$", text, _FLAGS)
    return bool(days) and max(days) < f"{before:%Y%m%d}"


def _wrapped(text: str) -> str:
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{text}END:VCALENDAR\n"


@contextmanager
def _within(seconds: float) -> Iterator[None]:
    """Counts this process's own time. Windows has no such timer, and relies on the limit for the whole."""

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
    sys.stdout.buffer.write(CONTENTS.dump(expand(ORDER.load(sys.stdin.buffer.read().decode()))).encode())
