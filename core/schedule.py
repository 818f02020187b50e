"""When something happens: once, or by a rule."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, tzinfo
from typing import Literal

Unit = Literal["second", "day", "week", "month", "year"]

EVERY_DAY = (0, 1, 2, 3, 4, 5, 6)  # Monday is 0.
WORKDAYS = (0, 1, 2, 3, 4)
WEEKEND = (5, 6)


@dataclass(frozen=True)
class Pick:
    """The `n`th of a month's days that fall on `among`. A negative `n` counts from the end."""

    n: int
    among: tuple[int, ...] = EVERY_DAY


@dataclass(frozen=True)
class Repeat:
    """A repeat rule. The unit "second" counts elapsed time from `start`; all others keep wall time in `zone`."""

    unit: Unit
    every: int
    zone: str
    start: datetime  # The first occurrence.
    times: tuple[time, ...] = ()
    weekdays: tuple[int, ...] = EVERY_DAY
    picks: tuple[Pick, ...] = ()
    month: int | None = None
    until: datetime | None = None  # The last instant that can be an occurrence.
    count: int | None = None  # The number of occurrences, if the user gave the end as a count.
    zone_named: bool = False  # The user named the zone, so the rule stays in it when they move.
    skipped: tuple[date, ...] = ()  # Days in `zone` on which it is left out.
    after_done: bool = False  # Only the first occurrence is known. Each other counts from when the last was done.


@dataclass(frozen=True)
class Schedule:
    first: datetime
    repeat: Repeat | None = None
    nag_seconds: int | None = None  # The gap at which it comes again until it is confirmed.


@dataclass(frozen=True)
class EventTime:
    """When the event is that a reminder gives notice of."""

    at: datetime
    timed: bool  # Otherwise only its day is known.
    label: str  # As it stands in brackets at the end of the reminder's text.


def wall_time(day: date, clock: time, zone: tzinfo) -> datetime:
    """Return a local time in UTC. A repeated hour gives its first instant, and a skipped one falls after the gap."""
    return datetime.combine(day, clock, zone).astimezone(UTC)
