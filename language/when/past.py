"""Reads the period of the past that a question is about: "on Tuesday", "last week", "3 days ago"."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta

from dateutil.relativedelta import relativedelta

from core.schedule import Pick, wall_time
from core.user import Caller
from language.when.parts import Dates, DayParts, DaysAhead, Delay, EitherOrder, PastPhrase, Times, Week, Weekday
from language.when.recurrence import picked
from language.when.resolve import resolve
from language.when.scan import scan_text
from language.when.slots import Conflict, gather
from language.when.types import ResolveContext, Unclear


def period_in(text: str, caller: Caller) -> tuple[datetime, datetime] | None:
    for found in scan_text(text).found:
        for part in found.parts:
            if days := _days(part, caller):
                start, end = days[0], days[1] + timedelta(days=1)
                return wall_time(start, time(0), caller.zone), wall_time(end, time(0), caller.zone)
    return None


def _days(part: object, caller: Caller) -> tuple[date, date] | None:
    """Return the first and last day of the past period that a part names, if it names one."""
    today = caller.local.date()
    monday = today - timedelta(days=today.weekday())
    match part:
        case DaysAhead(days) if days <= 0:
            return (day := today + timedelta(days=days)), day
        case Weekday(weekday, "coming" | "this") | PastPhrase(weekday=int(weekday)):
            return (day := today - timedelta(days=(today.weekday() - weekday - 1) % 7 + 1)), day
        case Delay(length) if -36500 * 86400 < length.about < 0:
            day = today + relativedelta(months=length.months, days=length.days)
            vagueness = timedelta(days=abs(length.about) // 86400 // 5)
            return day - vagueness, day + vagueness
        case Week(0, (5, 6)) | PastPhrase(unit="weekend"):
            saturday = today - timedelta(days=(today.weekday() - 5) % 7)
            return saturday, saturday + timedelta(days=1)
        case Week(0):
            return monday, today
        case PastPhrase(unit="week"):
            return monday - timedelta(days=7), monday - timedelta(days=1)
        case PastPhrase(unit="month"):
            return (last := today.replace(day=1) - timedelta(days=1)).replace(day=1), last
        case PastPhrase(unit="year"):
            return date(today.year - 1, 1, 1), date(today.year - 1, 12, 31)
        case EitherOrder(day_first, month_first):
            return _days(month_first if caller.date_order == "month-first" else day_first, caller)
        case Dates(picks, month):
            for back in range(13 if month.year is None else 600):
                start = today.replace(day=1) - relativedelta(months=back)
                if month.number in (None, start.month) and month.year in (None, start.year):
                    opens = picked(picks[0] if picks else Pick(1), start.year, start.month, clamp=True)
                    closes = opens if picks else picked(Pick(-1), start.year, start.month, clamp=True)
                    if opens and closes and opens <= today:
                        return opens, closes
    return None


def moment_or_period_in(text: str, caller: Caller) -> tuple[datetime, datetime] | None:
    """Return the past period that a text names. For an instant, such as "2 hours ago", both ends are equal."""
    with suppress(ValueError, OverflowError):
        if len(text) > len("2027-01-12"):
            written = datetime.fromisoformat(text)
            return (at := (written if written.tzinfo else written.replace(tzinfo=caller.zone)).astimezone(UTC)), at
    period, parts = period_in(text, caller), [part for found in scan_text(text).found for part in found.parts]
    for part in parts:
        if isinstance(part, Delay) and not part.length.dated and -(10**9) < part.length.seconds < 0:
            return (at := caller.now + timedelta(seconds=part.length.seconds)), at
    start = period[0] if period else wall_time(caller.local.date(), time(0), caller.zone)
    if clocks := [part for part in parts if isinstance(part, Times | DayParts)]:
        with suppress(Conflict, Unclear):
            slots = replace(gather(clocks), day=DaysAhead(1))
            at = resolve(slots, ResolveContext(start - timedelta(hours=12), caller.zone)).schedule.first
            if period is None and at > caller.now:
                at -= timedelta(days=1)
            slack = timedelta(hours=0 if slots.times else 3)
            return at - slack, at + slack
    return period
