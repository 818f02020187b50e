"""Merges reminders, commitments, calendar events and goal steps into one timeline."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import islice

from agenda import commitments
from agenda.calendar.messages import line as event_line
from agenda.commitments.messages import ICONS
from core import formatting
from core.i18n import _, lazy
from core.message import Text, clip
from core.schedule import Repeat
from core.user import Caller
from language import when
from storage import agenda, calendars
from storage.agenda import ReminderLine
from storage.database import Database

LONG_AGO = datetime(1970, 1, 2, tzinfo=UTC)
_MAX_TURNS_A_DAY = 4  # A repeat with more gets one line a day.
_SIGNS = ICONS | {"event": "📌"}  # Here 📅 marks an event from a calendar.
_UNTITLED = {"reminder": lazy("Reminder"), "timer": lazy("Timer"), "alarm": lazy("Alarm")}


@dataclass(frozen=True)
class TimelineItem:
    at: datetime
    text: Text
    carried_id: int | None = None  # Of a reminder that comes only in the brief.


async def between(db: Database, caller: Caller, start: datetime, end: datetime, limit: int) -> list[TimelineItem]:
    """Return the first `limit` things of a period in time order. Today's reminders that have come are left out."""
    user_id, today = caller.user_id, caller.midnight(caller.local.date())
    # A reminder that waits for the brief may be from an earlier day.
    waiting = await agenda.waiting(db, user_id, LONG_AGO if start == today else start, end, limit)
    waiting += await agenda.repeats_before(db, user_id, start) if start > today else []
    past = await agenda.past(db, user_id, start, min(end, today), limit) if start < today else []
    turns = heapq.merge(*(_turns(each, start, end, caller) for each in [*past, *waiting]), key=lambda turn: turn[0])

    coming = ((at, reminder) for at, reminder in turns if reminder)
    items = [_reminder_item(reminder, at, caller) for at, reminder in islice(coming, limit)]
    for event in await calendars.between(db, user_id, max(start, caller.now) if start == today else start, end, limit):
        items.append(
            TimelineItem(event.starts_at, Text(f"📅 {event_line(event, caller, dated=False)}", untrusted=True))
        )
    for each in await commitments.between(db, caller, start, end, limit):
        clock = "" if each.all_day else f"{_clock(each.at, caller)} "
        line = Text(commitment_line(each, clock), untrusted=each.commitment.asked and each.commitment.forwarded)
        items.append(TimelineItem(caller.midnight(each.day) if each.all_day else each.at, line))
    for step in await agenda.steps(db, user_id, start, end, limit):
        items.append(TimelineItem(step.due_at, Text(f"🎯 {clip(step.title, 100)} ({clip(step.goal, 60)})")))
    return [replace(each, at=max(each.at, start)) for each in sorted(items, key=lambda each: each.at)[:limit]]


def commitment_line(occurrence: commitments.Occurrence, clock: str = "") -> str:
    commitment = occurrence.commitment
    place = f" ({clip(commitment.place, 60)})" if commitment.place else ""
    return f"{_SIGNS[commitment.kind]} {clock}{clip(commitment.title, 100)}{place}"


def _turns(
    reminder: ReminderLine, start: datetime, end: datetime, caller: Caller
) -> Iterator[tuple[datetime, ReminderLine | None]]:
    """Yield each time at which a reminder comes in a period.

    A time with None is one before which it cannot come. It lets a merge put off reckoning the true time.
    """
    at: datetime | None = reminder.due_at
    rule = reminder.repeat
    if rule and rule.until and reminder.due_at > rule.until:  # Paused until after its last turn.
        return
    if rule and rule.after_done:  # Its later turns depend on when this one is ticked.
        rule, at = None, reminder.due_at if reminder.due_at >= start or start <= caller.now else None
    if rule and reminder.due_at < start and start > caller.now:
        if rule.unit != "second" and rule.zone == caller.zone.key:
            yield start + timedelta(hours=min(rule.times).hour - 1), None  # An hour less, for a change of the clocks.
        at = when.following(rule, start - timedelta(microseconds=1))
    while at and at < end:
        yield at, reminder
        if rule and _is_frequent(rule):
            at = caller.midnight(at.astimezone(caller.zone).date() + timedelta(days=1)) - timedelta(microseconds=1)
        if rule and rule.unit != "second" and len(rule.times) == 1:
            yield at + timedelta(hours=22), None
        at = when.following(rule, at) if rule else None


def _is_frequent(rule: Repeat) -> bool:
    return (86400 / rule.every if rule.unit == "second" else len(rule.times)) > _MAX_TURNS_A_DAY


def _reminder_item(reminder: ReminderLine, at: datetime, caller: Caller) -> TimelineItem:
    if reminder.channel == "brief" and reminder.status == "pending":
        earlier = at < caller.midnight(caller.local.date())
        moment = formatting.brief_day(at, caller) if earlier else _clock(at, caller)
        return TimelineItem(at, Text(f"📋 {reminder.text} ({moment})"), reminder.id)
    sign = "✅" if reminder.status == "done" else "⏲" if reminder.kind == "timer" else "⏰"
    often = f" ({when.describe(reminder.repeat, caller)})" if reminder.repeat and _is_frequent(reminder.repeat) else ""
    text = f"{sign} {_clock(at, caller)} {one_line(reminder)}{often}"
    return TimelineItem(at, Text(text, untrusted=reminder.sender_id is not None))


def one_line(reminder: ReminderLine) -> str:
    return clip(" ".join(reminder.text.split()), 120) or _(_UNTITLED[reminder.kind])


def _clock(at: datetime, caller: Caller) -> str:
    return formatting.time_of_day(at.astimezone(caller.zone), caller)
