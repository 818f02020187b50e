"""Text about calendars and their events."""

from collections.abc import Sequence
from datetime import timedelta

from agenda.calendar.types import Contents
from core import formatting
from core.i18n import _, ngettext, pgettext
from core.message import clip
from core.user import Caller
from storage.calendars import CalendarEvent

_DAY = timedelta(days=1)


def hours(event: CalendarEvent, caller: Caller) -> str:
    start, end = event.starts_at.astimezone(caller.zone), event.ends_at.astimezone(caller.zone)
    if event.all_day and end - start <= _DAY * 1.1:
        return _("all day")
    if event.all_day:
        return _("until {date}", date=formatting.day(event.ends_at - _DAY / 2, caller))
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
    if event.location:
        return _("🔔 {title}: {when}, at {place}.", title=event.title, when=when, place=event.location)
    return f"🔔 {event.title}: {when.removesuffix('.')}."  # A short month may have a full stop of its own.


def listing(events: Sequence[CalendarEvent], most: int, caller: Caller) -> str:
    more = [_("…and more. Ask for fewer days.")] if len(events) > most else []
    return "\n".join([*(line(each, caller) for each in events[:most]), *more]) or _("Nothing is in the calendar then.")


def outlook(contents: Contents, caller: Caller) -> str:
    """Return the next few events of a calendar that has been read, and what was left out of it."""
    lines = [f"• {line(each, caller)}" for each in contents.coming]
    heading = pgettext("events", "Next:") if lines else _("None is coming up in the next year.")
    return "\n".join([heading, *lines, *left_out(contents)])


def left_out(contents: Contents) -> list[str]:
    lines = []
    if contents.broken:
        lines.append(
            ngettext(
                "I left out {count} event that could not be read.",
                "I left out {count} events that could not be read.",
                contents.broken,
            )
        )
    if contents.endless:
        lines.append(
            ngettext(
                "I left out {count} event that would repeat without bound.",
                "I left out {count} events that would repeat without bound.",
                contents.endless,
            )
        )
    return lines + [
        _("I don't know the time zone “{name}”, and took its times as yours.", name=name)
        for name in contents.unknown_zones
    ]
