"""Resolves a time that comes once."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from core.schedule import Schedule, wall_time
from language.en.time_rules.day_parts import END_OF_DAY
from language.when.parts import ClockTime, DayPart, DaysAhead, Length, Times, Week, Weekday
from language.when.slots import Slots
from language.when.types import BeyondLimit, InThePast, ResolveContext, Resolved, Unclear
from language.when.which_day import TOO_FAR, candidates, shifted
from language.when.which_hour import DAY, moment_of, offsets, since_midnight, stretch

USUAL_TIME = time(9)
LAST_MINUTE = time(23, 59)
PASSED = "That time has already passed."
_LATER_TODAY = (12, 15, 18, 21)


def resolve_once(slots: Slots, setting: ResolveContext) -> Resolved:
    if slots.delay and not (slots.has_clock or slots.weekday or (setting.deadline and slots.delay.length.dated)):
        return _after(slots.delay.length, setting)
    if slots.past_the_hour and not (slots.has_day or slots.has_clock):
        wait = (slots.past_the_hour.minute - setting.local.minute - 1) % 60 + 1
        return Resolved(Schedule(setting.now.replace(second=0, microsecond=0) + timedelta(minutes=wait)))
    if slots.same_time and not slots.times:
        slots = replace(slots, times=Times((ClockTime(setting.local.hour, setting.local.minute),)))
    if slots.day == Week(0) and not (slots.weekday or setting.deadline):
        raise Unclear("I need a day for that.")
    days = days_of(slots, setting)
    part = slots.day_parts.parts[0] if slots.day_parts else None
    if slots.times:
        resolved = _at_clock(slots, days, part, setting)
    elif part:
        resolved = _in_part(days, part, setting)
    else:
        assert days
        resolved = _on_day(days, setting)
    return _with_other_day(resolved, slots, setting)


def zone_of(slots: Slots, setting: ResolveContext) -> ZoneInfo:
    """An abbreviation that the user's own zone goes by, such as IST in Dublin, means that zone."""
    if slots.zone is None or slots.zone.abbreviation.upper() == setting.local.tzname() != "GMT":
        return setting.zone
    return ZoneInfo(slots.zone.key)


def days_of(slots: Slots, setting: ResolveContext) -> list[date] | None:
    day = slots.day or (slots.start.day if slots.start else None)
    if slots.delay and slots.delay.length.dated:
        target = shifted(setting.today, slots.delay.length)
        return [target + timedelta(days=slots.weekday.day - target.weekday() if slots.weekday else 0)]
    if day is None:
        return candidates(slots.weekday, setting, timed=slots.has_clock) if slots.weekday else None
    days = candidates(day, setting, timed=slots.has_clock)
    if slots.weekday and days[0].weekday() != slots.weekday.day:
        named = candidates(slots.weekday, setting, timed=False)[0]
        raise Unclear(f"{days[0].day} {days[0]:%B} is a {days[0]:%A}, not a {named:%A}.", days=(days[0], named))
    return days


def _after(length: Length, setting: ResolveContext) -> Resolved:
    if abs(length.seconds) > 1e9:
        raise BeyondLimit(TOO_FAR)
    base = (
        wall_time(shifted(setting.today, length), setting.local.time(), setting.zone) if length.dated else setting.now
    )
    moment = base + timedelta(seconds=length.seconds)
    if moment <= setting.now:
        raise InThePast(PASSED if length.about else "That is right now.")
    return Resolved(Schedule(moment))


def _at_clock(slots: Slots, days: list[date] | None, part: DayPart | None, setting: ResolveContext) -> Resolved:
    assert slots.times
    zone = zone_of(slots, setting)
    if slots.times.end:
        readings = [stretch(slots.times, part, setting)[0]]
    else:
        readings = offsets(slots.times.clocks[0], part, setting)
    if days is None:
        return _next_at(readings, zone, setting)
    if days == [setting.today] and readings[0] >= DAY and setting.local.time() < time(6):
        days = [setting.today - DAY, *days]  # "tonight at 2", said at one in the morning.
    if isinstance(slots.day, DaysAhead):  # Where it is tomorrow already, "tomorrow" may be that zone's.
        days = [*days, setting.now.astimezone(zone).date() + DAY * slots.day.days]
    for day in days:
        moments = [moment_of(day, reading, zone) for reading in readings]
        if ahead := [moment for moment in moments if moment > setting.now]:
            other = ahead[1] if len(ahead) > 1 and time(6) <= ahead[1].astimezone(zone).time() < time(22) else None
            return Resolved(Schedule(ahead[0]), other)
    raise InThePast(PASSED, moments=(_next_at(readings[:1], zone, setting).schedule.first,))


def _next_at(readings: list[timedelta], zone: ZoneInfo, setting: ResolveContext) -> Resolved:
    """The next time the clock shows that, except that a bare "at 3" is not the dead of a night still far off."""
    today = setting.now.astimezone(zone).date()
    moments = sorted(moment_of(today + DAY * n, reading, zone) for n in range(-1, 3) for reading in readings)
    first, second, *_ = (moment for moment in moments if moment > setting.now)
    if len(readings) == 1:
        return Resolved(Schedule(first))
    if first.astimezone(zone).hour < 6 and first - setting.now > timedelta(hours=3):
        return Resolved(Schedule(second), first)
    return Resolved(Schedule(first), second if second.astimezone(zone).hour >= 6 else None)


def _in_part(days: list[date] | None, part: DayPart, setting: ResolveContext) -> Resolved:
    if days is None:
        # In the morning, "in the morning" is tomorrow's.
        today_too = part.name != "morning" or setting.local.time() < time(6)
        days = [setting.today, setting.today + DAY][not today_too :]
    usual = LAST_MINUTE if setting.deadline and part == END_OF_DAY else part.usual
    for day in days:
        latest = wall_time(day, part.latest, setting.zone)
        moment = wall_time(day, usual, setting.zone)
        moment = moment if moment > setting.now else _next_half_hour(setting)
        if moment > latest:
            continue
        if part.personal and not setting.deadline:
            later = latest if part == END_OF_DAY else moment + timedelta(hours=1)
            raise Unclear("I don't know what time that is for you.", moments=(moment, later))
        return Resolved(Schedule(moment))
    raise InThePast(PASSED, moments=(wall_time(setting.today + DAY, usual, setting.zone),))


def _on_day(days: list[date], setting: ResolveContext) -> Resolved:
    for day in days:
        moment = wall_time(day, LAST_MINUTE if setting.deadline else USUAL_TIME, setting.zone)
        if moment > setting.now:
            return Resolved(Schedule(moment), loose=day == setting.today)
        if day == setting.today:
            soonest = _next_half_hour(setting)
            later = (wall_time(day, time(hour), setting.zone) for hour in _LATER_TODAY)
            moment = next((each for each in later if each >= soonest), soonest)
            if moment.astimezone(setting.zone).date() == day:
                return Resolved(Schedule(moment), loose=True)
    raise InThePast("That day has already passed." if days[-1] < setting.today else "Today is nearly over.")


def _next_half_hour(setting: ResolveContext) -> datetime:
    """The first full or half hour that is ten minutes away or more."""
    local = setting.local
    into_half_hour = since_midnight(local.time()) % timedelta(minutes=30)
    wait = timedelta(minutes=30 if into_half_hour <= timedelta(minutes=20) else 60) - into_half_hour
    return setting.now.replace(microsecond=0) + wait


def _with_other_day(resolved: Resolved, slots: Slots, setting: ResolveContext) -> Resolved:
    """People disagree on "next Friday", and on "tomorrow" after midnight. The other view is one tap away."""
    local = resolved.schedule.first.astimezone(setting.zone)
    if slots.day == DaysAhead(1) and setting.small_hours:
        shift = -1
    elif isinstance(slots.weekday, Weekday) and slots.weekday.which == "next" and not slots.day:
        shift = 7 if local.isocalendar()[:2] == setting.today.isocalendar()[:2] else 0
    else:
        shift = -local.weekday() if slots.day == Week(1) and not setting.deadline else 0
    other = wall_time(local.date() + DAY * shift, local.time(), setting.zone)
    return Resolved(resolved.schedule, other, resolved.loose) if shift and other > setting.now else resolved
