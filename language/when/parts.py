"""What phrases mean, before the calendar is consulted. Rules make these; the resolver reads them."""

from dataclasses import dataclass
from datetime import date, time
from enum import IntEnum
from typing import Literal

from core.i18n import LazyText, lazy
from core.schedule import Pick, Unit

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
NO_ANCHOR = lazy("That counts from something I can't pin down.")


@dataclass(frozen=True)
class Length:
    """A length of time. Months and days follow the calendar; seconds are elapsed time."""

    months: int = 0
    days: int = 0
    seconds: int = 0
    workdays: int = 0

    def __add__(self, other: "Length") -> "Length":
        return Length(
            self.months + other.months,
            self.days + other.days,
            self.seconds + other.seconds,
            self.workdays + other.workdays,
        )

    def __neg__(self) -> "Length":
        return Length(-self.months, -self.days, -self.seconds, -self.workdays)

    @property
    def dated(self) -> bool:
        return bool(self.months or self.days or self.workdays)

    @property
    def about(self) -> int:
        """The approximate length in seconds."""
        return (self.months * 30 + self.days + self.workdays) * 86400 + self.seconds


@dataclass(frozen=True)
class ClockTime:
    """A clock time as it was written, so possibly impossible. Hour 24 is the midnight that ends a day."""

    hour: int
    minute: int = 0
    second: int = 0
    exact: bool = True  # False if it could be either am or pm.
    shift: int = 0  # Seconds to add once am or pm is known: "quarter to" is -900.
    or_length: bool = False  # "2h" is a clock time beside a day, and a wait without one.


@dataclass(frozen=True)
class Times:
    clocks: tuple[ClockTime, ...]
    end: ClockTime | None = None  # "from 9 to 5"


@dataclass(frozen=True)
class DayPart:
    name: Literal["morning", "afternoon", "evening", "night"]
    usual: time
    latest: time
    personal: bool = False  # "after work": only the user knows when that is.


@dataclass(frozen=True)
class DayParts:
    parts: tuple[DayPart, ...]


@dataclass(frozen=True)
class DaysAhead:
    days: int


@dataclass(frozen=True)
class Weekday:
    day: int
    which: Literal["coming", "this", "next"] = "coming"


@dataclass(frozen=True)
class Week:
    """The week that is `ahead` weeks from this one, or the first of `days` in it that is still to come."""

    ahead: int
    days: tuple[int, ...] = ()


@dataclass(frozen=True)
class Month:
    number: int | None = None
    year: int | None = None
    months_ahead: int | None = None
    years_ahead: int | None = None
    of_quarter: int | None = None  # 0 is a quarter's first month, and 2 its last.
    quarters_ahead: int = 0


@dataclass(frozen=True)
class Dates:
    """Days of a month. With no picks it is the month as a whole."""

    picks: tuple[Pick, ...]
    month: Month = Month()
    weekday: int | None = None  # Said along with the date, and checked against it.
    days_ahead: int | None = None  # Likewise: "tomorrow, the 12th".


def exactly(day: date) -> Dates:
    return Dates((Pick(day.day),), Month(day.month, day.year))


@dataclass(frozen=True)
class EitherOrder:
    """A date such as 03/04, which can be read with the day or the month first."""

    day_first: Dates
    month_first: Dates


@dataclass(frozen=True)
class Shifted:
    base: "Day"
    by: Length


@dataclass(frozen=True)
class Beside:
    """The `n`th such weekday after another day. A negative `n` counts back, and 0 is the nearest."""

    base: "Day"
    weekday: int
    n: int


Day = DaysAhead | Weekday | Week | Dates | EitherOrder | Shifted | Beside


@dataclass(frozen=True)
class Delay:
    length: Length
    stretch: bool = False  # "over the next 3 days": how long a repeat lasts, or else a wait until its end.


@dataclass(frozen=True)
class Zone:
    key: str
    abbreviation: str = ""


@dataclass(frozen=True)
class Cadence:
    unit: Unit
    every: int = 1
    per_day: int | None = None


@dataclass(frozen=True)
class AfterDone:
    """A repeat's gap counts from when the task was last done."""


@dataclass(frozen=True)
class OnDays:
    days: tuple[int, ...]


@dataclass(frozen=True)
class Except:
    days: tuple[int, ...]


@dataclass(frozen=True)
class Start:
    day: Day


@dataclass(frozen=True)
class Until:
    day: Day | None
    clock: ClockTime | None


@dataclass(frozen=True)
class For:
    length: Length


@dataclass(frozen=True)
class Count:
    times: int


@dataclass(frozen=True)
class PastTheHour:
    minute: int


@dataclass(frozen=True)
class Lead:
    """How long before an event a reminder comes: "2 hours before", "the evening before", "that morning"."""

    length: Length
    names_a_day: bool = False  # "the day before" is some time on that day; "a day before" keeps the clock time.
    part: DayPart | None = None
    clock: ClockTime | None = None


@dataclass(frozen=True)
class Ahead:
    """Advance notice of a time that the message names elsewhere."""

    leads: tuple[Lead, ...]


@dataclass(frozen=True)
class Limit:
    """One end of a stretch of the day: "before nine", "after 10pm"."""

    side: Literal["before", "until", "after"]
    clock: ClockTime


@dataclass(frozen=True)
class OneOff:
    """Words that show a stretch of time to come only once: "today", "for 2 hours", "until Monday"."""


@dataclass(frozen=True)
class SameTime:
    """The present clock time on another day: "this time tomorrow"."""


@dataclass(frozen=True)
class Nag:
    """A request to repeat a reminder until the user confirms it."""


@dataclass(frozen=True)
class ViaChannel:
    channel: Literal["desktop", "brief"]


@dataclass(frozen=True)
class ForGoal:
    number: int
    step: int | None


@dataclass(frozen=True)
class Vague:
    """A phrase that is about time but too vague to resolve."""

    question: LazyText


@dataclass(frozen=True)
class PastPhrase(Vague):
    """A phrase about the past, such as "last Tuesday" or "last week"."""

    unit: str = "day"
    weekday: int | None = None


class Confidence(IntEnum):
    """How sure it is, from its own words, that a phrase is a time. `scan` judges the less sure by their context."""

    NUMBER = 0  # "9", "9.30": only where nothing else could be meant
    WEAK = 1  # "morning", "15th": after another phrase, or where a time is expected
    EDGE = 2  # "sat", "daily", "on the 3rd": also before one, or where no word follows
    LIKELY = 3  # "at 5": anywhere, but it gives way in a conflict
    FULLY = 4  # "tomorrow", "5pm"


@dataclass(frozen=True)
class Phrase:
    parts: tuple[object, ...]
    sure: Confidence


def phrase(*parts: object, sure: Confidence = Confidence.FULLY) -> Phrase:
    return Phrase(tuple(part for part in parts if part is not None), sure)


@dataclass(frozen=True)
class Opener:
    """The words that ask for a reminder."""

    kind: Literal["remind", "hint", "again"]
    parts: tuple[object, ...] = ()
    task: str = ""  # What it implies where nothing else is said: "wake me" is "wake up".
