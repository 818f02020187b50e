"""Tells the time and the date, here or elsewhere."""

import re
from dataclasses import replace
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from actions.action import Result, action
from actions.context import ActionContext
from actions.timezone import unknown_zone
from core import formatting
from core.errors import Refusal
from core.message import Text, clip, say
from core.user import Caller
from geo.maps.types import OSM_CREDIT
from geo.timezones import zone_at
from geo.trips.messages import credit_line
from language import when
from language.en.zones import zone_in
from language.when.parts import DaysAhead
from language.when.past import period_in
from language.when.periods import days_meant

_HERE = re.compile(r"(?i)(?:(?:right |over |around )?here|local(?:ly)?|my time(?: ?zone)?|where i am)?")
_PRESENT = re.compile(r"(?i)(?:(?:for |as of )?(?:(?:right |just )?now|today)|here|currently|at the moment)?")
_PREPOSITION = re.compile(r"(?i)^(?:over )?(?:in|at|for)\s+")
_DAY = timedelta(days=1)
_MAX_LENGTH = 200


@action(tool="clock")
async def tell_time(ctx: ActionContext, place: str = "", when_words: str = "") -> Result[datetime]:
    """Tell the time or a date, here or in a place. The value is that moment, or that day's start, in the place's zone.

    A clock time in `when_words` is the user's own, and a day such as "tomorrow" is the place's.
    """
    place, words = (" ".join(each[:_MAX_LENGTH].split()).strip(" ,.?!") for each in (place, when_words))
    place = _PREPOSITION.sub("", place)
    words = re.sub(r"^(\d\d?/\d\d?)$", r"on \1", words)  # Alone, "20/2" would be two hours.
    caller, present = ctx.caller, _PRESENT.fullmatch(words)
    if _HERE.fullmatch(place):
        ctx.require_zone()
        there, name, credit = caller, "", Text()
    else:
        zone, name, credit = await _zone_of(ctx, place)
        there = replace(caller, zone=ZoneInfo(zone), zone_known=True)
    where = f" in {name}" if name else ""
    if present:
        sentence = f"It is {_in_full(there.local, caller)}{where}.{_difference(caller, there) if name else ''}"
        return Result(there.local, say(sentence, credit))
    if moment := _moment_meant(ctx, words):
        local = moment.astimezone(there.zone)
        own = f"{_in_full(moment.astimezone(caller.zone), caller)} here" if name and caller.zone_known else "That"
        return Result(local, say(f"{own} is {_in_full(local, caller)}{where}.", credit))
    first, last = _days_meant(words, there)
    sentence = _day_sentence(first, there, where) if first == last else f"That is {_date(first)} to {_date(last)}."
    return Result(there.midnight(first).astimezone(there.zone), say(sentence, credit))


async def _zone_of(ctx: ActionContext, place: str) -> tuple[str, str, Text]:
    """Return a place's zone, its name as it is shown, and the credit for a look-up on the map."""
    if zone := zone_in(place) or zone_in(re.sub(r"(?i)^the\s+", "", place)):
        name = place.upper() if len(place) <= 3 else place.title().replace("The ", "the ")
        return zone, name if place.islower() else place, Text()
    if ctx.services.geo:
        geo = ctx.require_geo()
        async with ctx.waiting():
            found = await geo.resolver.best_match(ctx.caller, place)
            zone = await zone_at(found.point.lat, found.point.lon)
        if zone:
            return zone, found.label, credit_line([OSM_CREDIT] if found.address else [])
    raise Refusal(f"{unknown_zone(place)} Try the nearest big city.")


def _moment_meant(ctx: ActionContext, words: str) -> datetime | None:
    """Return the instant that words such as "at 3pm" or "in 2 hours" name, or None if they name no time of day."""
    caller = ctx.caller
    reading = when.read(words, caller)
    if (delay := reading.slots.delay) and not delay.length.dated and abs(delay.length.seconds) < 10**9:
        return caller.now + timedelta(seconds=delay.length.seconds)
    if not reading.slots.times and not reading.slots.same_time:
        return None
    ctx.require_zone()
    if reading.ask and reading.ask.passed:  # A time that has gone by today can still be converted.
        reading = when.read(words, replace(caller, now=caller.midnight(caller.local.date())))
    if reading.schedule is None:
        raise Refusal(f"I can't tell which time “{clip(words, 80)}” is. Try one such as “3pm” or “Friday at 09:00”.")
    return reading.schedule.first


def _days_meant(words: str, caller: Caller) -> tuple[date, date]:
    """Return the first and last day that some words name. A count of days is exact, even in the small hours."""
    slots, today = when.read(words, caller).slots, caller.local.date()
    if isinstance(slots.day, DaysAhead) and not (slots.weekday or slots.delay):
        return (day := today + slots.day.days * _DAY), day
    length = slots.delay.length if slots.delay and not slots.weekday else None
    if length and not length.workdays and abs(length.about) < 100 * 366 * 86400:
        return (day := today + relativedelta(months=length.months, days=length.days)), day
    try:
        start, end = days_meant(words, caller)
    except Refusal:
        if not re.search(r"\b\d{4}\b", words) or (past := period_in(words, caller)) is None:
            raise
        start, end = past
    return start.astimezone(caller.zone).date(), end.astimezone(caller.zone).date() - _DAY


def _day_sentence(day: date, caller: Caller, where: str) -> str:
    ahead = (day - caller.local.date()).days
    if near := {-1: "Yesterday was", 0: "Today is", 1: "Tomorrow is"}.get(ahead):
        return f"{near} {_date(day)}{where}."
    days = formatting.count(abs(ahead), "day")
    return f"That is {_date(day)}{where}, in {days}." if ahead > 0 else f"That was {_date(day)}{where}, {days} ago."


def _difference(caller: Caller, there: Caller) -> str:
    """Return a sentence on how far a place's clock is from the user's, if theirs is known."""
    if not caller.zone_known:
        return ""
    gap = there.local.replace(tzinfo=None) - caller.local.replace(tzinfo=None)
    if not gap:
        return " That is the same as your time."
    hours, minutes = divmod(abs(gap) // timedelta(minutes=1), 60)
    length = " ".join(formatting.count(n, unit) for n, unit in ((hours, "hour"), (minutes, "minute")) if n)
    return f" That is {length} {'ahead of' if gap > timedelta() else 'behind'} you."


def _in_full(local: datetime, caller: Caller) -> str:
    return f"{formatting.time_of_day(local, caller)} on {_date(local.date())}"


def _date(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B} {day.year}"
