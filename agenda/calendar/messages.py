"""Text about calendars and their events."""

from collections.abc import Sequence
from datetime import timedelta

from agenda.calendar.types import Contents
from core import formatting
from core.message import clip
from core.user import Caller
from storage.calendars import CalendarEvent

_DAY = timedelta(days=1)


def hours(event: CalendarEvent, caller: Caller) -> str:
    start, end = event.starts_at.astimezone(caller.zone), event.ends_at.astimezone(caller.zone)
    if event.all_day:
        return "all day" if end - start <= _DAY * 1.1 else f"until {formatting.day(event.ends_at - _DAY / 2, caller)}"
    begins, ends = (formatting.time_of_day(each, caller) for each in (start, end))
    if end == start:
        return begins
    return f"{begins}–{ends}" if end - start < _DAY else f"{begins}–{formatting.day(end, caller)} {ends}"


def line(event: CalendarEvent, caller: Caller, *, dated: bool = True) -> str:
    day = f"{formatting.day(event.starts_at, caller)} " if dated else ""
    place = f" ({clip(event.location, 60)})" if event.location else ""
    return f"{day}{hours(event, caller)} {clip(event.title, 100)}{place}"


def alarm(event: CalendarEvent, caller: Caller) -> str:
    when = (formatting.brief_day if event.all_day else formatting.brief_moment)(event.starts_at, caller)
    return f"🔔 {event.title}: {when}, at {event.location}." if event.location else f"🔔 {event.title}: {when}."


def listing(events: Sequence[CalendarEvent], most: int, caller: Caller) -> str:
    more = ["…and more. Ask for fewer days."] if len(events) > most else []
    return "\n".join([*(line(each, caller) for each in events[:most]), *more]) or "Nothing is in the calendar then."


def summary(contents: Contents, caller: Caller) -> str:
    lines = [f"• {line(each, caller)}" for each in contents.coming]
    outlook = "Next:" if lines else "None is coming up in the next year."
    return "\n".join([f"{formatting.count(contents.read, 'event')}. {outlook}", *lines, *left_out(contents)])


def left_out(contents: Contents) -> list[str]:
    reasons = (contents.broken, "could not be read"), (contents.endless, "would repeat without bound")
    return [f"I left out {formatting.count(number, 'event')} that {why}." for number, why in reasons if number] + [
        f"I don't know the time zone “{name}”, and took its times as yours." for name in contents.unknown_zones
    ]
