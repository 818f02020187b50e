"""Gathers the parts of a message, one of each kind."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from language.when.parts import (
    Ahead,
    Cadence,
    Count,
    Dates,
    Day,
    DayParts,
    DaysAhead,
    Delay,
    Except,
    For,
    ForGoal,
    Nag,
    OnDays,
    PastPhrase,
    PastTheHour,
    SameTime,
    Start,
    Times,
    Until,
    Vague,
    ViaChannel,
    Week,
    Weekday,
    Zone,
)


class Conflict(Exception):
    """Two parts say different things of the same kind."""


@dataclass(frozen=True)
class Slots:
    day: Day | None = None
    weekday: Weekday | None = None  # Said apart from the day: "tomorrow, Friday", "in two weeks on Monday".
    times: Times | None = None
    day_parts: DayParts | None = None
    delay: Delay | None = None
    zone: Zone | None = None
    cadence: Cadence | None = None
    short_cadence: Cadence | None = None  # Counted in hours or minutes.
    on_days: OnDays | None = None
    except_days: Except | None = None
    start: Start | None = None
    until: Until | None = None
    lasting: For | None = None
    count: Count | None = None
    past_the_hour: PastTheHour | None = None
    ahead: Ahead | None = None
    same_time: SameTime | None = None
    nag: Nag | None = None
    via: ViaChannel | None = None
    goal: ForGoal | None = None
    vague: Vague | None = None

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


_SLOTS = {
    Times: "times",
    DayParts: "day_parts",
    Delay: "delay",
    Zone: "zone",
    OnDays: "on_days",
    Except: "except_days",
    Start: "start",
    Until: "until",
    For: "lasting",
    Count: "count",
    PastTheHour: "past_the_hour",
    Ahead: "ahead",
    SameTime: "same_time",
    Nag: "nag",
    ViaChannel: "via",
    ForGoal: "goal",
    Vague: "vague",
    PastPhrase: "vague",
    Weekday: "weekday",
}


def gather(parts: Iterable[object]) -> Slots:
    values: dict[str, object] = {}
    for part in parts:
        if isinstance(part, Cadence):
            name = "short_cadence" if part.unit == "second" else "cadence"
        else:
            name = _SLOTS.get(type(part), "day")
        if values.setdefault(name, part) != part:
            raise Conflict
    slots = Slots(**values)  # type: ignore[arg-type]
    if slots.weekday and isinstance(slots.day, Week) and not slots.day.days:
        return replace(slots, day=Week(slots.day.ahead, (slots.weekday.day,)), weekday=None)
    if slots.weekday and isinstance(slots.day, Dates) and slots.day.picks:
        return replace(slots, day=replace(slots.day, weekday=slots.weekday.day), weekday=None)
    if slots.delay and not slots.repeats:
        exact = not slots.delay.length.dated
        if slots.day not in (None, DaysAhead(0)) or (exact and (slots.has_clock or slots.weekday)):
            raise Conflict
    return slots
