"""Resolves a time that comes once."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from core.i18n import _, lazy
from core.schedule import Schedule, wall_time
from language.en.time_rules.day_parts import END_OF_DAY
from language.when.parts import ClockTime, DayPart, DaysAhead, Length, Times, Week, Weekday
from language.when.slots import Slots
from language.when.types import InThePast, ResolveContext, Resolved, Unclear
from language.when.which_day import candidates, other_weekday, shifted, too_far
from language.when.which_hour import DAY, moment_of, offsets, since_midnight, stretch

USUAL_TIME = time(9)
LAST_MINUTE = time(23, 59)
PASSED = lazy("That time has already passed.")
_LATER_TODAY = (12, 15, 18, 21)


def resolve_once(slots: Slots, context: ResolveContext) -> Resolved:
    if slots.delay and not (slots.has_clock or slots.weekday or (context.deadline and slots.delay.length.dated)):
        return _after(slots.delay.length, context)
    if slots.past_the_hour and not (slots.has_day or slots.has_clock):
        wait = (slots.past_the_hour.minute - context.local.minute - 1) % 60 + 1
        return Resolved(Schedule(context.now.replace(second=0, microsecond=0) + timedelta(minutes=wait)))
    if slots.same_time and not slots.times:
        slots = replace(slots, times=Times((ClockTime(context.local.hour, context.local.minute),)))
    if slots.day == Week(0) and not (slots.weekday or context.deadline):
        raise Unclear(_("I need a day for that."))
    days = days_of(slots, context)
    part = slots.day_parts.parts[0] if slots.day_parts else None
    if slots.times:
        resolved = _at_clock(slots, days, part, context)
    elif part:
        resolved = _in_part(days, part, context)
    else:
        assert days
        resolved = _on_day(days, context)
    return _with_other_day(resolved, slots, context)


def zone_of(slots: Slots, context: ResolveContext) -> ZoneInfo:
    """Return the zone that the time is in. The user's own abbreviation, such as IST in Dublin, means their zone."""
    if slots.zone is None or slots.zone.abbreviation.upper() == context.local.tzname() != "GMT":
        return context.zone
    return ZoneInfo(slots.zone.key)


def days_of(slots: Slots, context: ResolveContext) -> list[date] | None:
    """Return the dates that the slots may mean, likeliest first, or None if they name no day."""
    day = slots.day or (slots.start.day if slots.start else None)
    if slots.delay and slots.delay.length.dated:
        target = shifted(context.today, slots.delay.length)
        return [target + timedelta(days=slots.weekday.day - target.weekday() if slots.weekday else 0)]
    if day is None:
        return candidates(slots.weekday, context, timed=slots.has_clock) if slots.weekday else None
    days = candidates(day, context, timed=slots.has_clock)
    if slots.weekday and days[0].weekday() != slots.weekday.day:
        named = candidates(slots.weekday, context, timed=False)[0]
        raise Unclear(other_weekday(days[0], named.weekday()), days=(days[0], named))
    return days


def _after(length: Length, context: ResolveContext) -> Resolved:
    if abs(length.seconds) > 1e9:
        raise too_far()
    base = (
        wall_time(shifted(context.today, length), context.local.time(), context.zone) if length.dated else context.now
    )
    moment = base + timedelta(seconds=length.seconds)
    if moment <= context.now:
        raise InThePast(_(PASSED) if length.about else _("That is right now."))
    return Resolved(Schedule(moment))


def _at_clock(slots: Slots, days: list[date] | None, part: DayPart | None, context: ResolveContext) -> Resolved:
    assert slots.times
    zone = zone_of(slots, context)
    if slots.times.end:
        readings = [stretch(slots.times, part, context)[0]]
    else:
        readings = offsets(slots.times.clocks[0], part, context)
    if days is None:
        return _next_at(readings, zone, context)
    if days == [context.today] and readings[0] >= DAY and context.local.time() < time(6):
        days = [context.today - DAY, *days]  # "tonight at 2", said at one in the morning.
    if isinstance(slots.day, DaysAhead):  # Where it is tomorrow already, "tomorrow" may be that zone's.
        days = [*days, context.now.astimezone(zone).date() + DAY * slots.day.days]
    for day in days:
        moments = [moment_of(day, reading, zone) for reading in readings]
        if ahead := [moment for moment in moments if moment > context.now]:
            other = ahead[1] if len(ahead) > 1 and time(6) <= ahead[1].astimezone(zone).time() < time(22) else None
            return Resolved(Schedule(ahead[0]), other)
    raise InThePast(_(PASSED), moments=(_next_at(readings[:1], zone, context).schedule.first,))


def _next_at(readings: list[timedelta], zone: ZoneInfo, context: ResolveContext) -> Resolved:
    """Resolve to the next time that the clock shows a reading. A bare "at 3" skips 3am unless that is near."""
    today = context.now.astimezone(zone).date()
    moments = sorted(moment_of(today + DAY * n, reading, zone) for n in range(-1, 3) for reading in readings)
    first, second, *_later = (moment for moment in moments if moment > context.now)
    if len(readings) == 1:
        return Resolved(Schedule(first))
    if first.astimezone(zone).hour < 6 and first - context.now > timedelta(hours=3):
        return Resolved(Schedule(second), first)
    return Resolved(Schedule(first), second if second.astimezone(zone).hour >= 6 else None)


def _in_part(days: list[date] | None, part: DayPart, context: ResolveContext) -> Resolved:
    if days is None:
        # In the morning, "in the morning" is tomorrow's.
        today_too = part.name != "morning" or context.local.time() < time(6)
        days = [context.today, context.today + DAY] if today_too else [context.today + DAY]
    usual = LAST_MINUTE if context.deadline and part == END_OF_DAY else part.usual
    for day in days:
        latest = wall_time(day, part.latest, context.zone)
        moment = wall_time(day, usual, context.zone)
        moment = moment if moment > context.now else _next_half_hour(context)
        if moment > latest:
            continue
        if part.personal and not context.deadline:
            later = latest if part == END_OF_DAY else moment + timedelta(hours=1)
            raise Unclear(_("I don't know what time that is for you."), moments=(moment, later))
        return Resolved(Schedule(moment))
    raise InThePast(_(PASSED), moments=(wall_time(context.today + DAY, usual, context.zone),))


def _on_day(days: list[date], context: ResolveContext) -> Resolved:
    for day in days:
        moment = wall_time(day, LAST_MINUTE if context.deadline else USUAL_TIME, context.zone)
        if moment > context.now:
            return Resolved(Schedule(moment), loose=day == context.today)
        if day == context.today:
            soonest = _next_half_hour(context)
            later = (wall_time(day, time(hour), context.zone) for hour in _LATER_TODAY)
            moment = next((each for each in later if each >= soonest), soonest)
            if moment.astimezone(context.zone).date() == day:
                return Resolved(Schedule(moment), loose=True)
    raise InThePast(_("That day has already passed.") if days[-1] < context.today else _("Today is nearly over."))


def _next_half_hour(context: ResolveContext) -> datetime:
    """Return the first full or half hour that is at least ten minutes away."""
    local = context.local
    into_half_hour = since_midnight(local.time()) % timedelta(minutes=30)
    wait = timedelta(minutes=30 if into_half_hour <= timedelta(minutes=20) else 60) - into_half_hour
    return context.now.replace(microsecond=0) + wait


def _with_other_day(resolved: Resolved, slots: Slots, context: ResolveContext) -> Resolved:
    """Add a second reading where people disagree on the day: "next Friday", or "tomorrow" said after midnight."""
    local = resolved.schedule.first.astimezone(context.zone)
    if slots.day == DaysAhead(1) and context.small_hours:
        shift = -1
    elif isinstance(slots.weekday, Weekday) and slots.weekday.which == "next" and not slots.day:
        shift = 7 if local.isocalendar()[:2] == context.today.isocalendar()[:2] else 0
    else:
        shift = -local.weekday() if slots.day == Week(1) and not context.deadline else 0
    other = wall_time(local.date() + DAY * shift, local.time(), context.zone)
    return Resolved(resolved.schedule, other, resolved.loose) if shift and other > context.now else resolved
