"""Text about calendars and their events."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta

from agenda.calendar.parse import Contents
from core import formatting
from core.errors import Refusal
from core.message import clip
from core.schedule import wall_time
from core.user import Caller
from language import when
from language.when.past import period_in
from storage.calendars import CalendarEvent

_DAY = timedelta(days=1)
_NEXT = 3


def days_meant(words: str, caller: Caller) -> tuple[datetime, datetime]:
    """Return the start and end of the days that some words name. No words mean the coming week."""
    today, key = caller.local.date(), words.casefold().strip(" ?.")
    words = words if when.read(words, caller).has_time else f"in {words}"  # A month alone.
    first, last = (when.read(words, caller, deadline=end).schedule for end in (False, True))
    if key in ("", "week", "this week", "upcoming"):
        days = today, today + 6 * _DAY
    elif key in ("today", "tonight", "now", f"{today:%A}".casefold()):
        days = today, today
    elif key == "next week":
        days = (monday := today + _DAY * (7 - today.weekday())), monday + 6 * _DAY
    elif last:
        end = last.first.astimezone(caller.zone).date()
        whole_month = first is None and (end + _DAY).day == 1
        start = first.first.astimezone(caller.zone).date() if first else end.replace(day=1) if whole_month else today
        days = start, end
    elif period := period_in(words, caller):
        return period
    else:
        raise Refusal("I can't read those days. Try “tomorrow”, “friday”, “3 March” or “next week”.")
    return wall_time(min(days), time(0), caller.zone), wall_time(max(days) + _DAY, time(0), caller.zone)


def hours(event: CalendarEvent, caller: Caller) -> str:
    start, end = event.starts_at.astimezone(caller.zone), event.ends_at.astimezone(caller.zone)
    if event.all_day:
        return "all day" if end - start <= _DAY * 1.1 else f"until {formatting.day(event.ends_at - _DAY / 2, caller)}"
    if end == start:
        return f"{start:%H:%M}"
    return f"{start:%H:%M}–{'' if end - start < _DAY else f'{formatting.day(end, caller)} '}{end:%H:%M}"


def line(event: CalendarEvent, caller: Caller, *, dated: bool = True) -> str:
    day = f"{formatting.day(event.starts_at, caller)} " if dated else ""
    place = f" ({clip(event.location, 60)})" if event.location else ""
    return f"{day}{hours(event, caller)} {clip(event.title, 100)}{place}"


def listing(events: Sequence[CalendarEvent], most: int, caller: Caller) -> str:
    more = ["…and more. Ask for fewer days."] if len(events) > most else []
    return "\n".join([*(line(each, caller) for each in events[:most]), *more]) or "Nothing is in the calendar then."


def summary(contents: Contents, caller: Caller) -> str:
    coming = [each for each in contents.events if each.key in contents.keys and each.ends_at >= caller.now]
    lines = [f"• {line(each, caller)}" for each in sorted(coming, key=lambda each: each.starts_at)[:_NEXT]]
    outlook = "Next:" if lines else "None is coming up in the next year."
    return "\n".join([f"{formatting.count(contents.read, 'event')}. {outlook}", *lines, *left_out(contents)])


def left_out(contents: Contents) -> list[str]:
    reasons = (contents.broken, "could not be read"), (contents.endless, "would repeat without bound")
    return [f"I left out {formatting.count(number, 'event')} that {why}." for number, why in reasons if number] + [
        f"I don't know the time zone “{name}”, and took its times as yours." for name in contents.unknown_zones
    ]
