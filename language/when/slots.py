"""Gathers the parts of a message, one of each kind."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import get_args

from language.when import parts


class Conflict(Exception):
    """Two parts say different things of the same kind."""


@dataclass(frozen=True)
class Slots:
    day: parts.Day | None = None
    weekday: parts.Weekday | None = None  # Said apart from the day: "tomorrow, Friday", "in two weeks on Monday".
    times: parts.Times | None = None
    day_parts: parts.DayParts | None = None
    delay: parts.Delay | None = None
    zone: parts.Zone | None = None
    cadence: parts.Cadence | None = None
    short_cadence: parts.Cadence | None = None  # Counted in hours or minutes.
    after_done: parts.AfterDone | None = None
    on_days: parts.OnDays | None = None
    except_days: parts.Except | None = None
    start: parts.Start | None = None
    until: parts.Until | None = None
    lasting: parts.For | None = None
    count: parts.Count | None = None
    past_the_hour: parts.PastTheHour | None = None
    ahead: parts.Ahead | None = None
    same_time: parts.SameTime | None = None
    nag: parts.Nag | None = None
    via: parts.ViaChannel | None = None
    goal: parts.ForGoal | None = None
    vague: parts.Vague | None = None

    @property
    def repeats(self) -> bool:
        return bool(self.cadence or self.short_cadence or self.on_days)

    @property
    def has_day(self) -> bool:
        return bool(self.day or self.weekday or self.delay or self.start)

    @property
    def has_clock(self) -> bool:
        return bool(self.times or self.day_parts or self.same_time)

    @property
    def has_time(self) -> bool:
        return self.repeats or self.has_day or self.has_clock or self.past_the_hour is not None


# Each type of part goes to the slot that is declared with it.
_SLOTS = {kind: slot.name for slot in fields(Slots) for kind in get_args(slot.type)}
_SLOTS |= {parts.Weekday: "weekday", parts.PastPhrase: "vague"}


def gather(found: Iterable[object]) -> Slots:
    values: dict[str, object] = {}
    for part in found:
        if isinstance(part, parts.Cadence):
            name = "short_cadence" if part.unit == "second" else "cadence"
        else:
            name = _SLOTS[type(part)]
        if values.setdefault(name, part) != part:
            raise Conflict
    slots = Slots(**values)  # type: ignore[arg-type]
    if slots.weekday and isinstance(slots.day, parts.Week) and not slots.day.days:
        return replace(slots, day=parts.Week(slots.day.ahead, (slots.weekday.day,)), weekday=None)
    if slots.weekday and isinstance(slots.day, parts.Dates) and slots.day.picks:
        return replace(slots, day=replace(slots.day, weekday=slots.weekday.day), weekday=None)
    if slots.delay and slots.delay.stretch and (slots.repeats or slots.times) and not slots.lasting:
        return replace(slots, delay=None, lasting=parts.For(slots.delay.length))
    if slots.delay and not slots.repeats:
        exact = not slots.delay.length.dated
        if slots.start or slots.day not in (None, parts.DaysAhead(0)) or (exact and (slots.has_clock or slots.weekday)):
            raise Conflict
    return slots
