"""Days by name or by distance: "tomorrow", "next Friday", "a week after the 3rd"."""

from dataclasses import replace
from typing import Literal

from core.i18n import lazy
from core.schedule import WEEKEND, Pick
from language.when.grammar import as_phrase, phrases, rule, same
from language.when.parts import (
    WEEKDAYS,
    Beside,
    Confidence,
    Dates,
    Day,
    DaysAhead,
    Delay,
    EitherOrder,
    Length,
    Month,
    PastPhrase,
    Phrase,
    Shifted,
    Vague,
    Week,
    Weekday,
    phrase,
)
from language.when.tokens import Token

_SHORT = ("mon", "tue|tues", "wed|weds", "thu|thur|thurs", "fri", "sat", "sun")

phrases("long_weekday", {name.lower(): day for day, name in enumerate(WEEKDAYS)})
phrases("short_weekday", {f"{names} ~.?": day for day, names in enumerate(_SHORT)})
phrases("weekdays", {f"{name.lower()}s": day for day, name in enumerate(WEEKDAYS)})
same("weekday", "<long_weekday>", "<short_weekday>")
phrases(
    "near_day",
    {
        "later? today|tdy": DaysAhead(0),
        "tomorrow|tmrw|tmr|tmw|tmrrw|tomo|tomoz|tmoro": DaysAhead(1),
        "to -? morrow": DaysAhead(1),
        "overmorrow": DaysAhead(2),
        "yesterday": DaysAhead(-1),
    },
)
phrases(
    "week_ahead", {"this week": 0, "the? current week": 0, "this coming week": 1, "the? next|following|coming week": 1}
)
phrases("week_ahead", {"the? week after next": 2})
phrases(
    "day",
    {
        "this|the coming? weekend": Week(0, WEEKEND),
        "next weekend": Week(1, WEEKEND),
        "the? end of the|this? week": Week(0, (4, 6)),
        "eow": Week(0, (4, 6)),
        "the? start|beginning of the week": Weekday(0),
        "early next week": Week(1, (0,)),
        "today next week": DaysAhead(7),
        "next week today": DaysAhead(7),
        "this day next week": DaysAhead(7),
        "the? same day next week": DaysAhead(7),
        "mid -? week": Weekday(2),
        "midweek": Weekday(2),
        "mid -? next week": Week(1, (2,)),
        "late next week": Week(1, (3, 4)),
        "the? weekend after next": Week(2, WEEKEND),
        "the? day after next": DaysAhead(2),
        "next month": Shifted(DaysAhead(0), Length(months=1)),
        "next year": Shifted(DaysAhead(0), Length(months=12)),
        "the? next business|working day": Shifted(DaysAhead(0), Length(workdays=1)),
        "the? next workday|weekday": Shifted(DaysAhead(0), Length(workdays=1)),
    },
)
same("day", "<near_day>", "<date>")


@rule("near_day", "<digits> ~{moro|morrow|mrw|moz|day}")
def shorthand(two: Token, rest: str) -> DaysAhead | None:
    return DaysAhead(int(rest != "day")) if two.text == "2" else None


rule("day", "<long_weekday>", "this? coming|upcoming <weekday>", "the coming|upcoming|following <weekday>")(Weekday)
rule("day", "following <long_weekday> $", "<long_weekday> coming $", "on the <long_weekday> $")(Weekday)


@rule("day", "<weekday> next $", "the next <long_weekday> $")
def next_weekday(day: int) -> Weekday:
    return Weekday(day, "next")


@rule("day", "{this|next} week's <weekday> $")
def weeks_weekday(which: str, day: int) -> Week:
    return Week(int(which == "next"), (day,))


@rule("day", "{this|next} <weekday>")
def this_or_next(which: Literal["this", "next"], day: int) -> Weekday:
    return Weekday(day, which)


@rule("day", "<week_ahead>")
def some_week(ahead: int) -> Week | None:
    return Week(ahead) if ahead else None


@rule("day", "the? <weekday> ,|of|in? <week_ahead>")
def day_of_week(day: int, ahead: int) -> Week:
    return Week(ahead, (day,))


@rule("day", "<week_ahead> ,|on? <weekday>")
def week_then_day(ahead: int, day: int) -> Week:
    return Week(ahead, (day,))


@rule("day", "<edge> of <week_ahead>")
def edge_of_week(place: int, ahead: int) -> Week:
    return Week(ahead, {1: (0,), -1: (4, 6)}.get(place, (2,)))


@rule("day", "the? <weekday> after next", "<weekday> week $")
def week_after_weekday(day: int) -> Shifted:
    return Shifted(Weekday(day), Length(days=7))


@rule("day", "<long_weekday> fortnight $")
def fortnight_after_weekday(day: int) -> Shifted:
    return Shifted(Weekday(day), Length(days=14))


@rule("day", "<number> <weekdays> from now|today", "in <number> <weekdays>", "<number> <weekdays> later|hence")
@rule("day", "the? <ordinal> <weekday> from now|today", "<number> <long_weekday> from now|today")
def counted_weekdays(number: int, day: int) -> Shifted:
    return Shifted(Weekday(day), Length(days=7 * (number - 1)))


@rule("day", "<weekday> ,? <date>", "<weekday> ,? <short_date>", "<weekday> ,? <day_of_month>")
@rule("day", "<weekday> ,? <loose_date>")
def weekday_and_date(weekday: int, date: Dates | EitherOrder) -> Day:
    if isinstance(date, EitherOrder):
        return EitherOrder(replace(date.day_first, weekday=weekday), replace(date.month_first, weekday=weekday))
    return replace(date, weekday=weekday)


@rule("day", "<date> , <weekday>", "<date> ( <weekday> )")
def date_and_weekday(date: Dates | EitherOrder, weekday: int) -> Day:
    return weekday_and_date(weekday, date)


@rule("day", "<near_day> ,? <date>", "<near_day> ,? <the_day_of_month> $")
def near_day_and_date(near: DaysAhead, date: Dates | EitherOrder) -> Dates | None:
    return replace(date, days_ahead=near.days) if isinstance(date, Dates) else None


@rule("day", "<weekday> the? <digits> $")
def weekday_and_number(weekday: int, number: Token) -> Dates | None:
    """Read "Friday 15" as a date. A number up to 12 is more likely an hour."""
    return Dates((Pick(int(number.text)),), weekday=weekday) if 12 < int(number.text) <= 31 else None


rule("any_day", "<short_weekday>")(Weekday)
same("any_day", "<day>", "<short_date>", "<day_of_month>", "<holiday>")
same("distance", "in? <length>")
phrases("distance", {"the? day": Length(days=1), "the? week": Length(days=7)})


@rule("day", "<distance> {from|after|following|before} <any_day>", "<length> {earlier|later} than <any_day>")
def shifted(length: Length, direction: str, base: Day) -> Shifted | None:
    return None if length.seconds else Shifted(base, -length if direction in ("before", "earlier") else length)


@rule("day", "<any_base> +|plus <length>")
def plus(base: Day, length: Length) -> Shifted | None:
    return shifted(length, "after", base)


same("the_day_of_month", "the <day_of_month>")
same("any_base", "<near_day>", "<date>")


@rule("day", "the? <ordinal> {day|week} after|from <any_day>")
def nth_after(n: int, unit: str, base: Day) -> Shifted:
    return Shifted(base, Length(days=n * (7 if unit == "week" else 1)))


same("dated_day", "<date>", "<holiday>", "<near_day>", "<day_of_month> $", "<short_date>")


@rule("day", "the? <place>? <weekday> {after|following|before} <dated_day>")
def weekday_beside(place: int | None, weekday: int, direction: str, base: Day) -> Beside:
    n = abs(place or 1)
    return Beside(base, weekday, -n if direction == "before" else n)


@rule("day", "the? nearest|closest <weekday> to <dated_day>", "the? <weekday> nearest|closest to? <dated_day>")
def nearest_weekday(weekday: int, base: Day) -> Beside:
    return Beside(base, weekday, 0)


@rule("phrase", "on? <weekday> ,? <length> from today")
def weekday_weeks_away(weekday: int, length: Length) -> Phrase | None:
    return phrase(Weekday(weekday), Delay(length)) if length.days and not length.days % 7 else None


@rule("day", "a? week on <weekday>", "a week <near_day>", "<near_day> week $")
def a_week_on(base: int | DaysAhead) -> Shifted:
    return Shifted(Weekday(base) if isinstance(base, int) else base, Length(days=7))


as_phrase(Confidence.FULLY, "on|by|at|over|around? <day>", "later <near_day>", "on|by <holiday>", "due on|by? <day>")
as_phrase(Confidence.FULLY, "on|by <short_weekday>", part=Weekday)
as_phrase(Confidence.EDGE, "<short_weekday>", part=Weekday)
as_phrase(Confidence.LIKELY, "on|by <short_date>")
as_phrase(Confidence.EDGE, "<short_date>", "on|by <day_of_month>")
as_phrase(Confidence.WEAK, "<day_of_month>", "this|next? <holiday>")
as_phrase(Confidence.NUMBER, "<loose_date>")
phrases("phrase", {"on? the? next|following day $": phrase(DaysAhead(1), sure=Confidence.WEAK)})
phrases("phrase", {"tomorrow's|tomorrows $": phrase(DaysAhead(1), sure=Confidence.WEAK)})


@rule("phrase", "on the <digits> $", "on|in|by|until|till? day <digits>")
def number_as_a_day(number: Token) -> Phrase | None:
    day = int(number.text)
    return phrase(Dates((Pick(day),)), sure=Confidence.WEAK) if 0 < day <= 31 else None


@rule("phrase", "in|by|during <named_month>", "next <named_month>")
def whole_month(month: Month) -> Phrase:
    return phrase(Dates((), month), sure=Confidence.EDGE)


@rule("phrase", "on|in? the? <ordinal> to last week|fortnight|month|quarter|year")
def period_from_the_end(_: int) -> Phrase:
    return phrase(Vague(lazy("I need a day for that.")))


@rule("phrase", "last <long_weekday>")
def last_weekday(day: int) -> Phrase:
    return phrase(PastPhrase(lazy("That has already passed."), weekday=day), sure=Confidence.EDGE)


@rule("phrase", "last {week|weekend|month|year}")
def last_period(unit: str) -> Phrase:
    return phrase(PastPhrase(lazy("That has already passed."), unit), sure=Confidence.EDGE)


phrases(
    "phrase",
    {
        "this week": phrase(Week(0), sure=Confidence.EDGE),
        "this month": phrase(Dates((), Month(months_ahead=0)), sure=Confidence.EDGE),
        "later this week|month|year": phrase(Vague(lazy("I need a day for that.")), sure=Confidence.EDGE),
    },
)
