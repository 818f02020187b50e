"""The resolver's context, results and errors."""

from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Literal
from zoneinfo import ZoneInfo

from core.schedule import EventTime, Schedule
from core.user import DateOrder

MAX_YEARS_AHEAD = 30
MIN_REPEAT_SECONDS = 60
MAX_TIMES = 1000


@dataclass(frozen=True)
class ResolveContext:
    now: datetime
    zone: ZoneInfo
    date_order: DateOrder | None = None
    deadline: bool = False  # A day or a month alone then means its end.
    leaning: Literal["am", "pm"] | None = None  # What the task suggests for a bare hour: "wake up at 5".
    waiting: bool = False  # A snooze, in which "3h30" is a wait.

    @property
    def local(self) -> datetime:
        return self.now.astimezone(self.zone)

    @property
    def today(self) -> date:
        return self.local.date()

    @property
    def small_hours(self) -> bool:
        return self.local.time() < time(4)


@dataclass(frozen=True)
class Notice:
    """The reminders that come ahead of an event, earliest first."""

    schedules: tuple[Schedule, ...]
    event: str  # When the event is, for the reminders' text: "Thu 14 Jan 10:15".
    once: EventTime | None = None  # Unless the event repeats.


@dataclass(frozen=True)
class Resolved:
    schedule: Schedule
    other: datetime | None = None  # The second most likely reading, offered as a button.
    loose: bool = False  # Just "today": the hour is the bot's own choice.


@dataclass(frozen=True)
class TimeOption:
    schedule: Schedule
    task: str = ""
    date_order: DateOrder | None = None  # What choosing it says about the user.


class Unclear(Exception):
    """The time is unclear, so the user must be asked. `days` and `moments` are what may have been meant."""

    def __init__(self, problem: str, *, days: tuple[date, ...] = (), moments: tuple[datetime, ...] = ()) -> None:
        super().__init__(problem)
        self.days = days
        self.moments = moments


class InThePast(Unclear):
    """The time has already passed."""


class OrderUnknown(Exception):
    """A date such as 03/04 came from a user whose date order is not known."""


class BeyondLimit(Exception):
    """The time is understood, but is outside a limit."""
