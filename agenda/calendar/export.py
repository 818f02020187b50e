"""Reminders and step deadlines as an iCalendar file."""

import asyncio
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

from core.schedule import EVERY_DAY, Repeat
from core.user import Caller
from language.when import occurrences
from storage import goals, reminders
from storage.database import Database
from storage.reminders import Reminder

_WRITTEN_OUT = 100  # Occurrences of a repeat that no RRULE expresses.
_DAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_LENGTH = timedelta(minutes=15)


async def export(db: Database, caller: Caller) -> tuple[bytes, int]:
    """Return the file, and how many reminders and steps it has. Place reminders have no time and are left out."""
    waiting = [each for each in await reminders.pending(db, caller.user_id) if not each.awaits]
    steps = [(goal, step) for goal in await goals.active(db, caller.user_id) for step in goal.steps if step.open]
    return await asyncio.to_thread(_as_ical, waiting, steps, caller), len(waiting) + len(steps)


def _as_ical(waiting: Sequence[Reminder], steps: Sequence[tuple[goals.Goal, goals.Step]], caller: Caller) -> bytes:
    import icalendar

    calendar = icalendar.Calendar()
    for name, value in {"version": "2.0", "prodid": "-//Betimes//EN", "x-wr-calname": "Betimes"}.items():
        calendar.add(name, value)

    def add(uid: str, title: str, start: datetime, rule: str = "") -> None:
        event = icalendar.Event()
        start = start.replace(microsecond=0)
        fields: dict[str, Any] = {"uid": f"{uid}@betimes", "dtstamp": caller.now, "summary": title, "dtstart": start}
        for name, value in (fields | {"dtend": start + _LENGTH, "transp": "TRANSPARENT"}).items():
            event.add(name, value)
        if rule:
            event.add("rrule", icalendar.vRecur.from_ical(rule))
        calendar.add_component(event)

    for reminder in waiting:
        for number, (start, rule) in enumerate(_starts(reminder)):
            add(f"reminder-{reminder.id}-{number}", reminder.text, start, rule)
    for goal, step in steps:
        add(f"step-{step.id}", f"{goal.title}: {step.title}", step.due_at)
    calendar.add_missing_timezones()
    return bytes(calendar.to_ical())


def _starts(reminder: Reminder) -> Iterator[tuple[datetime, str]]:
    """Yield one start with an RRULE if that gives exactly the reminder's times, or else each time on its own."""
    from dateutil.rrule import rrulestr

    if reminder.repeat is None:
        yield reminder.due_at, ""
        return
    times = [reminder.due_at, *islice(occurrences(reminder.repeat, reminder.due_at), _WRITTEN_OUT - 1)]
    start = times[0] if reminder.repeat.unit == "second" else times[0].astimezone(ZoneInfo(reminder.repeat.zone))
    rule = _rule(reminder.repeat)
    by_rule = islice(rrulestr(rule, dtstart=start), _WRITTEN_OUT)
    if [each.astimezone(UTC) for each in by_rule] == [each.replace(microsecond=0) for each in times]:
        yield start, rule
    else:
        yield from ((each, "") for each in times)


def _rule(repeat: Repeat) -> str:
    if repeat.unit == "second":
        parts = ["FREQ=MINUTELY", f"INTERVAL={max(1, repeat.every // 60)}"]
    else:
        parts = [f"FREQ={repeat.unit.upper().replace('DAY', 'DAI')}LY", f"INTERVAL={repeat.every}"]
    if repeat.weekdays != EVERY_DAY:
        parts.append(f"BYDAY={','.join(_DAYS[day] for day in repeat.weekdays)}")
    elif repeat.picks and all(pick.among == EVERY_DAY for pick in repeat.picks):
        parts.append(f"BYMONTHDAY={','.join(str(pick.n) for pick in repeat.picks)}")
    elif repeat.picks:
        among = ",".join(_DAYS[day] for day in repeat.picks[0].among)
        parts += [f"BYDAY={among}", f"BYSETPOS={','.join(str(pick.n) for pick in repeat.picks)}"]
    if repeat.month:
        parts.append(f"BYMONTH={repeat.month}")
    if len(repeat.times) > 1:
        parts.append(f"BYHOUR={','.join(str(each.hour) for each in repeat.times)}")
    return ";".join(parts + ([f"UNTIL={repeat.until.astimezone(UTC):%Y%m%dT%H%M%SZ}"] if repeat.until else []))
