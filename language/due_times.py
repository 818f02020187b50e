"""Picks stored things by when they are due, as "the 3pm one" and "everything on Monday" do."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from core.errors import Refusal
from core.user import Caller
from language import when
from language.intents import Thing
from language.titles import SEVERAL
from language.when.describe import is_timer_title
from language.when.periods import days_meant

Period = tuple[datetime, datetime]
_FROM_AND_TO = re.compile(r"(?:from |of )?(?!to )(.+?) ((?:to|until|till|back|forward|by) .+)", re.IGNORECASE)


def from_and_to(words: str, caller: Caller) -> tuple[str, str] | None:
    """Split a move's "today to Monday" into the day that says which things, and where they go."""
    if not (found := _FROM_AND_TO.fullmatch(words)):
        return None
    old, new = (read_moment(each, caller) for each in (found[1], found[2].partition(" ")[2]))
    names_a_day = old.slots.has_day and not (old.task or old.slots.delay or old.slots.repeats)
    is_a_range = old.slots.times and not new.slots.has_day  # "Friday 2 to 3pm".
    return (found[1], found[2]) if names_a_day and not is_a_range else None


def due_then(things: Sequence[Thing], words: str, caller: Caller) -> list[Thing]:
    """Return the things that are due on the days, and at the time of day, that some words name."""
    reading = read_moment(words, caller)
    slots, length = reading.slots, when.read(f"in {reading.task or words}", caller).slots.delay
    timers = [
        each for each in things if each.kind == "timer" and length and is_timer_title(each.title, length.length.about)
    ]
    periods = _several_days(words, caller)
    if periods:
        slots = when.Slots()
    elif not slots.repeats and (slots.has_day or not slots.has_clock) and (period := period_named(words, caller)):
        periods = (period,)
    if timers or not (periods or slots.has_clock or slots.repeats):
        return timers
    found = []
    for each in things:
        if length and each.kind == "timer" and re.search(r"\d", each.title):  # Its title names another length.
            continue
        due = _first_within(each, periods) if periods else each.at
        if due and (each.repeat or not slots.repeats) and _is_at(due.astimezone(caller.zone), slots):
            named = _this_week_only(words, periods, due, caller) if each.repeat else ()
            found.append(replace(each, turn=due, periods=named) if named else each)
    return found


def _first_within(thing: Thing, periods: Sequence[Period]) -> datetime | None:
    for start, end in periods:
        due = thing.at
        if due and thing.repeat and due < start:
            due = when.following(thing.repeat, start - timedelta(seconds=1))
        if due and start <= due < end:
            return due
    return None


def _several_days(words: str, caller: Caller) -> tuple[Period, ...]:
    """Return each day of "Monday and Wednesday". The later ones count from the first."""
    pieces, periods = SEVERAL.split(words)[:7], list[Period]()
    if len(pieces) < 2 or words.casefold().startswith("between"):
        return ()
    for piece in pieces:
        slots = read_moment(piece, caller).slots
        counts_on = periods and slots.weekday and slots.weekday.which == "coming" and not slots.day
        period = period_named(piece, replace(caller, now=periods[0][0] + timedelta(hours=5)) if counts_on else caller)
        if period is None or slots.repeats or slots.has_clock:
            return ()
        periods.append(period)
    return tuple(sorted(periods))


def _this_week_only(words: str, periods: tuple[Period, ...], turn: datetime, caller: Caller) -> tuple[Period, ...]:
    """End "this week" on Sunday, though the agenda shows seven days for it, unless its first turn comes later."""
    this_week = periods and words.casefold().endswith("this week")
    monday = caller.midnight(caller.local.date() + timedelta(days=7 - caller.local.weekday()))
    return ((periods[0][0], monday),) if this_week and turn < monday else periods


def _is_at(local: datetime, slots: when.Slots) -> bool:
    if slots.times:
        minutes = local.hour * 60 + local.minute
        gaps = ((each.hour * 60 + each.minute + each.shift // 60 - minutes, each.exact) for each in slots.times.clocks)
        return any(gap % (1440 if exact else 720) == 0 for gap, exact in gaps)
    hours = {"morning": range(12), "afternoon": range(12, 18)}
    return not slots.day_parts or local.hour in hours.get(slots.day_parts.parts[0].name, range(17, 24))


def period_named(words: str, caller: Caller) -> tuple[datetime, datetime] | None:
    try:
        return days_meant(re.sub(r"['’]s\b", "", words)[:100], caller) if words else None
    except Refusal:
        return None


def read_moment(words: str, caller: Caller) -> when.Reading:
    words = re.sub(r"(?i)^(?:for|the|my)\s+|(?<=day|row|ght)['’]s\b", "", words.strip())
    return when.read(f"at {words}" if re.fullmatch(r"[\d:.]+", words) else words, caller)
