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
from core.i18n import _, lazy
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
# By the days from today: the sentence for here, and for another place.
_NEAR_DAYS = {
    -1: (lazy("Yesterday was {date}."), lazy("Yesterday was {date} in {place}.")),
    0: (lazy("Today is {date}."), lazy("Today is {date} in {place}.")),
    1: (lazy("Tomorrow is {date}."), lazy("Tomorrow is {date} in {place}.")),
}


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
    if present:
        return Result(there.local, say(_present_sentence(caller, there, name), credit))
    if moment := _moment_meant(ctx, words):
        local = moment.astimezone(there.zone)
        return Result(local, say(_moment_sentence(local, caller, name), credit))
    first, last = _days_meant(words, there)
    if first == last:
        sentence = _day_sentence(first, there, name)
    else:
        sentence = _("That is {first_date} to {last_date}.", first_date=_date(first), last_date=_date(last))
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
    raise Refusal(f"{unknown_zone(place)} " + _("Try the nearest big city."))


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
        raise Refusal(
            _(
                "I can't tell which time “{words}” is. Try one such as “3pm” or “Friday at 09:00”.",
                words=clip(words, 80),
            )
        )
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


def _present_sentence(caller: Caller, there: Caller, place: str) -> str:
    time, day = formatting.time_of_day(there.local, caller), _date(there.local)
    if not place:
        return _("It is {time} on {date}.", time=time, date=day)
    sentence = _("It is {time} on {date} in {place}.", time=time, date=day, place=place)
    return f"{sentence} {_difference(caller, there)}" if caller.zone_known else sentence


def _moment_sentence(local: datetime, caller: Caller, place: str) -> str:
    time, day = formatting.time_of_day(local, caller), _date(local)
    if not place:
        return _("That is {time} on {date}.", time=time, date=day)
    if not caller.zone_known:
        return _("That is {time} on {date} in {place}.", time=time, date=day, place=place)
    own = local.astimezone(caller.zone)
    return _(
        "{own_time} on {own_date} here is {time} on {date} in {place}.",
        own_time=formatting.time_of_day(own, caller),
        own_date=_date(own),
        time=time,
        date=day,
        place=place,
    )


def _day_sentence(day: date, caller: Caller, place: str) -> str:
    ahead, shown = (day - caller.local.date()).days, _date(day)
    if ahead in _NEAR_DAYS:
        return _(_NEAR_DAYS[ahead][bool(place)], date=shown, place=place)
    if ahead > 0:
        soon = formatting.ahead(ahead * _DAY)
        if place:
            # Translators: {from_now} is "in 12 days" or the like.
            return _("That is {date} in {place}, {from_now}.", date=shown, place=place, from_now=soon)
        return _("That is {date}, {from_now}.", date=shown, from_now=soon)
    ago = formatting.ago(-ahead * _DAY)
    if place:
        # Translators: {ago} is "12 days ago" or the like.
        return _("That was {date} in {place}, {ago}.", date=shown, place=place, ago=ago)
    return _("That was {date}, {ago}.", date=shown, ago=ago)


def _difference(caller: Caller, there: Caller) -> str:
    """Return a sentence on how far a place's clock is from the user's."""
    gap = there.local.replace(tzinfo=None) - caller.local.replace(tzinfo=None)
    if not gap:
        return _("That is the same as your time.")
    if gap > timedelta():
        # Translators: Said of the clock in another place.
        return _("That is {duration} ahead of you.", duration=formatting.duration(gap))
    return _("That is {duration} behind you.", duration=formatting.duration(-gap))


def _date(day: date) -> str:
    return formatting.calendar_date(day, "yMMMMEEEEd")
