"""Reminders, commitments and step deadlines as an iCalendar file."""

import asyncio
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

from agenda.calendar.ical_text import without_controls
from agenda.calendar.rules import rule_of
from agenda.commitments import dates, service
from agenda.commitments.messages import EVENT_LENGTH
from core.schedule import Repeat, wall_time
from core.user import Caller
from language.when import occurrences
from storage import goals, reminders
from storage.commitments import Commitment
from storage.database import Database
from storage.reminders import Reminder

_WRITTEN_OUT = 100  # Occurrences of a repeat that no RRULE expresses.
_LENGTH = timedelta(minutes=15)


async def export(db: Database, caller: Caller) -> tuple[bytes, int]:
    """Return the file, and how many things it has. Place reminders have no time and are left out."""
    waiting = [each for each in await reminders.pending(db, caller.user_id) if each.timed]
    steps = [(goal, step) for goal in await goals.active(db, caller.user_id) for step in goal.steps if step.open]
    dated = [each for each in await service.current(db, caller) if each.due_at]
    return await asyncio.to_thread(_as_ical, waiting, steps, dated, caller), len(waiting) + len(steps) + len(dated)


def _as_ical(
    waiting: Sequence[Reminder],
    steps: Sequence[tuple[goals.Goal, goals.Step]],
    dated: Sequence[Commitment],
    caller: Caller,
) -> bytes:
    import icalendar

    calendar = icalendar.Calendar()
    for name, value in {"version": "2.0", "prodid": "-//Betimes//EN", "x-wr-calname": "Betimes"}.items():
        calendar.add(name, value)

    def add(uid: str, title: str, start: date, rule: str = "", *, place: str = "", busy: bool = False) -> None:
        event = icalendar.Event()
        if isinstance(start, datetime):
            start, length = start.replace(microsecond=0), EVENT_LENGTH if busy else _LENGTH
        else:
            length = dates.DAY
        fields: dict[str, Any] = {"uid": f"{uid}@betimes", "dtstamp": caller.now, "dtstart": start}
        fields["summary"], place = without_controls(title), without_controls(place)
        fields |= {"dtend": start + length, "transp": "OPAQUE" if busy else "TRANSPARENT"}
        for name, value in (fields | ({"location": place} if place else {})).items():
            event.add(name, value)
        if rule:
            event.add("rrule", icalendar.vRecur.from_ical(rule))
        calendar.add_component(event)

    for reminder in waiting:
        repeat = None if reminder.repeat and reminder.repeat.after_done else reminder.repeat
        for number, (start, rule) in enumerate(_starts(reminder.due_at, repeat)):
            add(f"reminder-{reminder.id}-{number}", reminder.text, start, rule)
    for goal, step in steps:
        add(f"step-{step.id}", f"{goal.title}: {step.title}", step.due_at)
    for each in dated:
        busy = each.kind == "event" and each.day is None
        for number, (begins, rule) in enumerate(commitment_starts(each)):
            add(f"commitment-{each.id}-{number}", each.title, begins, rule, place=each.place, busy=busy)
    calendar.add_missing_timezones()
    return bytes(calendar.to_ical())


def commitment_starts(commitment: Commitment) -> Iterator[tuple[date, str]]:
    """Yield a commitment's starts as `_starts` does, but as dates where it has no time of day."""
    day, repeat = commitment.day, commitment.repeat
    if day and repeat:
        zone = ZoneInfo(repeat.zone)
        for start, rule in _starts(wall_time(day, repeat.times[0], zone), repeat):
            # A rule for whole days has to end on a date too.
            until = f";UNTIL={repeat.until.astimezone(zone):%Y%m%d}" if rule and repeat.until else ""
            yield start.astimezone(zone).date(), rule.partition(";UNTIL=")[0] + until
    elif day:
        yield day, ""
    elif commitment.due_at:
        yield from _starts(commitment.due_at, repeat)


def _starts(due_at: datetime, repeat: Repeat | None) -> Iterator[tuple[datetime, str]]:
    """Yield one start with an RRULE if that gives exactly the repeat's times, or else each time on its own."""
    from dateutil.rrule import rrulestr

    if repeat is None:
        yield due_at, ""
        return
    times = [due_at, *islice(occurrences(repeat, due_at), _WRITTEN_OUT - 1)]
    start = times[0] if repeat.unit == "second" else times[0].astimezone(ZoneInfo(repeat.zone))
    rule = rule_of(repeat)
    by_rule = islice(rrulestr(rule, dtstart=start), _WRITTEN_OUT)
    if [each.astimezone(UTC) for each in by_rule] == [each.replace(microsecond=0) for each in times]:
        yield start, rule
    else:
        yield from ((each, "") for each in times)
