"""The phrases that are understood: durations, today or tomorrow, clock times and ISO dates."""

from dataclasses import dataclass
from datetime import timedelta

from agenda.when.grammar import phrases, rule, same
from agenda.when.tokens import Token


@dataclass(frozen=True)
class Clock:
    hour: int
    minute: int
    exact: bool  # False where it could be morning or evening.


@dataclass(frozen=True)
class Date:
    year: int
    month: int
    day: int


@dataclass(frozen=True)
class DaysAhead:
    days: int


phrases("lead", {"/? please? remind me?": True, "can|could you please? remind me": True})
phrases(
    "unit",
    {
        "s|sec|secs|second|seconds": 1,
        "m|min|mins|minute|minutes": 60,
        "h|hr|hrs|hour|hours": 3600,
        "d|day|days": 86400,
        "w|week|weeks": 604800,
    },
)
phrases("amount", {"a|an|one": 1, "half a|an": 0.5})
phrases("day", {"today": DaysAhead(0), "tomorrow": DaysAhead(1)})


@rule("amount", "<digits>")
def whole(digits: Token) -> float:
    return int(digits.text)


@rule("amount", "<digits> ~. ~<digits>")
def decimal(digits: Token, fraction: Token) -> float:
    return float(f"{digits.text}.{fraction.text}")


@rule("length", "<amount> <unit> and? <length>?")
def length(amount: float, unit: int, more: timedelta | None) -> timedelta:
    return timedelta(seconds=min(amount * unit, 1e10)) + (more or timedelta())


@rule("day", "<digits> ~- ~<digits> ~- ~<digits>")
def iso_date(year: Token, month: Token, day: Token) -> Date | None:
    return Date(int(year.text), int(month.text), int(day.text)) if len(year.text) == 4 else None


@rule("clock", "<digits> ~:|. ~<digits> {am|pm}?")
def clock(hour: Token, minute: Token | None, half: str | None) -> Clock:
    number, minutes = int(hour.text), int(minute.text) if minute else 0
    if half and number <= 12:
        return Clock(number % 12 + 12 * (half == "pm"), minutes, exact=True)
    return Clock(number, minutes, exact=number > 12 or hour.text.startswith("0"))


@rule("clock", "<digits> {am|pm}", "at <digits> {am|pm}?")
def full_hour(hour: Token, half: str | None) -> Clock:
    return clock(hour, None, half)


same("part", "in <length>", "on|by? <day>", "at|by|t? <clock>")
