"""Puts a day that was named onto the calendar."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from core import formatting
from core.i18n import _, ngettext
from core.schedule import Pick
from language.when.parts import (
    Beside,
    Dates,
    Day,
    DaysAhead,
    EitherOrder,
    Length,
    Month,
    Shifted,
    Week,
    Weekday,
)
from language.when.recurrence import picked
from language.when.types import MAX_YEARS_AHEAD, BeyondLimit, OrderUnknown, ResolveContext, Unclear


def candidates(day: Day, context: ResolveContext, *, timed: bool) -> list[date]:
    """Return the dates that a day may mean, likeliest first.

    `timed` says that a time of day was given: "Tuesday at 3" may be today, and a bare "Tuesday" is not.
    """
    today = context.today
    match day:
        case DaysAhead(days):
            return [today + timedelta(days=days)]
        case Weekday(weekday, which):
            ahead = (weekday - today.weekday()) % 7
            if (which == "next" and ahead <= 1) or (which == "coming" and ahead == 0 and not timed):
                ahead += 7
            return [today + timedelta(days=ahead + 7 * weeks) for weeks in range(1 if which == "this" else 2)]
        case Week(ahead, weekdays):
            monday = today + timedelta(days=7 * ahead - today.weekday())
            usual = 6 if context.deadline else today.weekday()
            return [monday + timedelta(days=weekday) for weekday in weekdays or (usual,)]
        case Shifted(base, length):
            return [shifted(each, length) for each in candidates(base, context, timed=False)]
        case Beside():
            return [_beside(each, day) for each in candidates(day.base, context, timed=False)]
        case EitherOrder():
            return candidates(in_order(day, context), context, timed=timed)
        case Dates():
            return _dates(day, context)


def _beside(base: date, day: Beside) -> date:
    ahead = day.weekday - base.weekday()
    if day.n == 0:
        return shifted(base, Length(days=(ahead + 3) % 7 - 3))
    first = (ahead - 1) % 7 + 1 if day.n > 0 else ahead % 7 - 7
    return shifted(base, Length(days=first + 7 * (day.n - 1 if day.n > 0 else day.n + 1)))


def shifted(day: date, length: Length) -> date:
    if abs(length.about) > (MAX_YEARS_AHEAD + 1) * 366 * 86400:
        raise too_far()
    day += relativedelta(months=length.months, days=length.days)
    step = timedelta(days=1 if length.workdays > 0 else -1)
    for _step in range(abs(length.workdays)):
        day += step
        while day.weekday() > 4:
            day += step
    return day


def in_order(day: EitherOrder, context: ResolveContext) -> Dates:
    if day.day_first.weekday is not None:  # "Friday 03/04" says which.
        fitting = []
        for reading in (day.day_first, day.month_first):
            with suppress(Unclear):
                _dates(reading, context)
                fitting.append(reading)
        if len(fitting) == 1 and context.date_order is None:
            return fitting[0]
    if context.date_order is None:
        raise OrderUnknown
    return day.day_first if context.date_order == "day-first" else day.month_first


def _dates(dates: Dates, context: ResolveContext) -> list[date]:
    if not dates.picks:
        whole = _dates(replace(dates, picks=(Pick(-1 if context.deadline else 1),)), context)
        if context.deadline:
            return whole
        # Translators: {month} is a month's name as it stands alone.
        problem = _("I need a day in {month}.", month=formatting.month(whole[0].month))
        raise Unclear(problem, days=(whole[0], whole[0].replace(day=15)))
    if dates.month.number is not None and not 1 <= dates.month.number <= 12:
        raise Unclear(_("That date doesn't exist."))
    months = list(_months(dates.month, context.today))
    found = sorted(day for month in months for pick in dates.picks if (day := picked(pick, *month, clamp=False)))
    if not found:
        year, month = months[0]
        nearest = picked(Pick(-1), year, month, clamp=False)
        assert nearest
        name = formatting.calendar_date(nearest, "yMMMM") if dates.month.year else formatting.month(month)
        problem = _("No month has such a day.")
        if dates.month != Month():
            # Translators: {month} is a month's name as it stands alone, perhaps with a year.
            problem = formatting.capitalized(_("{month} has no such day.", month=name))
        raise Unclear(problem, days=(nearest, nearest + timedelta(days=1)))
    found = [day for day in found if day >= context.today][:2] or found[-1:]
    if dates.days_ahead is not None and found[0] != (near := context.today + timedelta(days=dates.days_ahead)):
        raise Unclear(_("Those are two different days."), days=(near, found[0]))
    if dates.weekday is not None:
        if (first := found[0]).weekday() != dates.weekday:
            nearest = first + timedelta(days=(dates.weekday - first.weekday() + 3) % 7 - 3)
            fitting = [day for day in found[1:] if day.weekday() == dates.weekday and not dates.month.number]
            raise Unclear(other_weekday(first, dates.weekday), days=(first, nearest, *fitting))
        return found[:1]
    # Today's date at an hour that has gone is a slip, not a plan for next year.
    return found[:1] if dates.month.number and found[0] == context.today else found


def _months(month: Month, today: date) -> Iterator[tuple[int, int]]:
    if month.number is None:
        aheads = list(range(13)) if month.months_ahead is None else [month.months_ahead]
        if month.of_quarter is not None:
            first = 3 * month.quarters_ahead + month.of_quarter - (today.month - 1) % 3
            aheads = [first, first + 3]
        indexes = (today.year * 12 + today.month - 1 + ahead for ahead in aheads)
        return ((index // 12, index % 12 + 1) for index in indexes)
    year = month.year if month.years_ahead is None else today.year + month.years_ahead
    if year is not None and not 1 < year < 9000:
        raise Unclear(_("That date doesn't exist."))
    return ((each, month.number) for each in ([year] if year else range(today.year, today.year + 9)))


def other_weekday(day: date, named: int) -> str:
    """Say that a date does not fall on the weekday that was named with it."""
    return _(
        "{date} is a {weekday}, not a {other_weekday}.",
        date=formatting.calendar_date(day, "MMMMd"),
        weekday=formatting.weekday(day.weekday()),
        other_weekday=formatting.weekday(named),
    )


def too_far() -> BeyondLimit:
    return BeyondLimit(
        ngettext(
            "That is too far off: I keep reminders up to {count} year ahead.",
            "That is too far off: I keep reminders up to {count} years ahead.",
            MAX_YEARS_AHEAD,
        )
    )
