"""Reads which days someone wants to see: a day, a week, a weekend, a month or a range."""

import re
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from dateutil.relativedelta import relativedelta

from core.errors import Refusal
from core.i18n import _
from core.schedule import wall_time
from core.user import Caller
from language import when
from language.when.local_words import in_english
from language.when.parts import Confidence, DayParts, Times
from language.when.past import period_in
from language.when.scan import Scan

_DAY = timedelta(days=1)
_RANGE = re.compile(r"(?:from |between )?(.+?)(?: (?:to|until|till|through|and|-|–) |(?<=[a-z])[-–](?=[a-z]))(.+)")
_WEEK = re.compile(r"week of (.+)|(?:week (?:[a-z]+ing|from)|w/[bc]) (?:on )?(.+)")
_LENGTH = re.compile(
    r"(?:next |coming |upcoming )?((?:\d{1,3}|[a-z]+|couple of) (?:day|week|month|hour)s|fortnight|hour)(?: ahead)?"
)
_LEADING = re.compile(
    r"^(?:(?:for|on|in(?! (?:\w+|a couple of|a few) (?:day|week|month|hour))|the|over|during|within|throughout"
    r"|at|all day(?= )|all|of|whole|later(?= (?!on$))|some ?time)(?: |$))+"
)
_UNTIL = re.compile(r"(?:(?:from|between) now )?(until|till|through|by|before|up to|to|and) (.+)")
_DAYS_OF_A_MONTH = re.compile(
    r"\d(?:st|nd|rd|th)? ?(?:-|–|to|and) ?\d\d?(?:st|nd|rd|th)? (?![ap]\.?m|on|to|this)[a-z]{3}"
)
_TODAY = (
    "right now",
    "just now",
    "moment",
    "present",
    "currently",
    "later",
    "later on",
    "day",
    "rest of the day",
    "rest of today",
)


def days_meant(words: str, caller: Caller) -> tuple[datetime, datetime]:
    """Return the start and end of the whole days that some words name. No words mean the coming week."""
    said = re.sub(r"['’]s$", "", " ".join(in_english(words).casefold().strip(" ?.!").split()))
    said = _LEADING.sub("", _without_hours(said, caller))
    key = "today" if said in _TODAY else said
    if (days := _week_of(key, caller) or _until(key, caller) or _range(key, caller) or _days(key, caller)) is None:
        raise Refusal(_("I can't read those days. Try “tomorrow”, “friday”, “3 March” or “next week”."))
    return caller.midnight(min(days)), caller.midnight(max(days) + _DAY)


def _without_hours(said: str, caller: Caller) -> str:
    """Remove the times of day from "at five on sunday" or "friday afternoon". A time alone means its next day."""
    scan = Scan(said)
    hours = [
        found
        for found in scan.found
        if found.sure >= Confidence.WEAK and {type(part) for part in found.parts} in ({Times}, {DayParts})
    ]
    if _DAYS_OF_A_MONTH.search(said):
        return said
    for found in reversed(hours):
        start = found.start - (scan.key(found.start - 1) in ("before", "after", "about", "until"))
        said = f"{said[: scan.tokens[start].start]} {said[scan.tokens[found.end - 1].end :]}"
    said = " ".join(re.sub(r"\bor(?: \d+)?\s*$", "", said).split()).strip(" ,")
    if not hours or _LEADING.sub("", said):
        return said
    schedule = when.read(scan.text, caller).schedule
    return str(schedule.first.astimezone(caller.zone).date()) if schedule else "today"


def _until(key: str, caller: Caller) -> tuple[date, date] | None:
    """Read "until friday" or "before friday" as the days from today."""
    if not (found := _UNTIL.fullmatch(key)) or not (last := _days(_LEADING.sub("", found[2]), caller)):
        return None
    today = caller.local.date()
    return today, max(today, last[0] - _DAY if found[1] == "before" else last[1])


def _week_of(key: str, caller: Caller) -> tuple[date, date] | None:
    """Read "week of 18 january" as the week that has that day, and "week starting …" as seven days from it."""
    if not (found := _WEEK.fullmatch(key)) or not (day := _days(found[1] or found[2], caller)):
        return None
    first = day[0] - _DAY * day[0].weekday() if found[1] else day[0]
    return first, first + 6 * _DAY


def _range(key: str, caller: Caller) -> tuple[date, date] | None:
    """Read "monday to wednesday", whose end counts from its start, or "3-7 march"."""
    key = re.sub(
        r"^(?:from )?(\d\d?)(?:st|nd|rd|th)? ?(?:-|–|to) ?(\d\d?)(?:st|nd|rd|th)? ([a-z].+)", r"\1 \3 to \2 \3", key
    )
    if not (found := _RANGE.fullmatch(key)) or not (first := _days(found[1], caller)):
        return None
    last = _days(found[2], caller)
    if last and last[1] < first[0]:
        last = _days(found[2], replace(caller, now=wall_time(first[0], time(5), caller.zone)))
    return (first[0], last[1]) if last else None


def _days(key: str, caller: Caller) -> tuple[date, date] | None:
    """Return the first and the last day of one named period."""
    today = caller.local.date()
    monday, month = today - _DAY * today.weekday(), today.replace(day=1)
    named = {
        ("", "week", "this week", "upcoming", "week ahead", "coming week", "coming days", "days ahead"): (
            today,
            today + 6 * _DAY,
        ),
        ("today", "tonight", "now", f"{today:%A}".casefold(), f"{today:%a}".casefold()): (today, today),
        ("rest of the week", "rest of this week"): (today, monday + 6 * _DAY),
        ("next week",): (monday + 7 * _DAY, monday + 13 * _DAY),
        ("weekend", "this weekend", "coming weekend", "this coming weekend"): (
            max(today, monday + 5 * _DAY),
            monday + 6 * _DAY,
        ),
        ("next weekend",): (monday + 12 * _DAY, monday + 13 * _DAY),
        ("month", "this month", "rest of the month", "rest of this month", f"{today:%B}".casefold()): (
            today,
            month + relativedelta(months=1) - _DAY,
        ),
        ("next month",): (month + relativedelta(months=1), month + relativedelta(months=2) - _DAY),
        ("year", "this year", "rest of the year", "rest of this year"): (today, today.replace(month=12, day=31)),
        ("next year",): (date(today.year + 1, 1, 1), date(today.year + 1, 12, 31)),
    }
    if re.fullmatch(r"20\d\d", key):
        return today if int(key) == today.year else date(int(key), 1, 1), date(int(key), 12, 31)
    if days := next((days for names, days in named.items() if key in names), None):
        return days
    if (length := _LENGTH.fullmatch(key)) and (
        end := when.read(f"in {length[1] if ' ' in length[1] else f'a {length[1]}'}", caller).schedule
    ):
        last_day = end.first.astimezone(caller.zone).date()
        return today, last_day if "hour" in key else max(today, last_day - _DAY)
    key = f"on {key}" if re.fullmatch(r"\d\d?[/.]\d\d?\.?", key) else key  # Alone, "20.2" may be an hour.
    words = next((each for each in (key, f"in {key}", f"the {key}") if when.read(each, caller).has_time), key)
    readings = [when.read(words, caller, deadline=end) for end in (False, True)]
    first, last = (each.schedule for each in readings)
    if readings[0].ask and any(option.date_order for option in readings[0].ask.options):
        raise Refusal(_("That could have the day or the month first. Name the month, as in “3 April”."))
    past = period_in(words, caller)
    # A date of the last few weeks means that one, and not next year's. An earlier one has to be asked for.
    meant_past = past and (caller.now - past[0] < 45 * _DAY or re.search(r"\b(?:20\d\d|last|ago)\b", key))
    if past and meant_past and (last is None or last.first - caller.now > 300 * _DAY):
        return past[0].astimezone(caller.zone).date(), (past[1] - _DAY / 2).astimezone(caller.zone).date()
    if last is None:
        return None
    last_day = last.first.astimezone(caller.zone).date()
    if first:
        return first.first.astimezone(caller.zone).date(), last_day
    return last_day.replace(day=1) if (last_day + _DAY).day == 1 else today, last_day
