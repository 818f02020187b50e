"""Decides whether a clock time is am or pm, and gives it as an offset from midnight."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from core.i18n import _, lazy
from core.schedule import wall_time
from language.when.parts import ClockTime, DayPart, Times
from language.when.types import ResolveContext, Unclear

DAY = timedelta(days=1)
_HOURS_OF = {"morning": range(13), "afternoon": range(12, 20), "evening": range(15, 25), "night": range(17, 31)}
_NOT_IN = {
    "morning": lazy("That time is not in the morning."),
    "afternoon": lazy("That time is not in the afternoon."),
    "evening": lazy("That time is not in the evening."),
    "night": lazy("That time is not in the night."),
}


def offsets(clock: ClockTime, part: DayPart | None, context: ResolveContext | None) -> list[timedelta]:
    """Return each reading of a clock time as an offset from midnight, likeliest first. Over 24 hours is next day."""
    if clock.hour > 24 or clock.minute > 59 or clock.second > 59 or (clock.hour == 24 and clock.minute):
        raise Unclear(_("That time doesn't exist."))
    early = clock.hour % 12
    if clock.exact:
        hours = [clock.hour]
    elif context and context.leaning and not part and early >= 4:
        hours = [early + 12 if context.leaning == "pm" else early]
    else:  # People are more often up at 7 than at 6, and have more plans for five in the afternoon.
        hours = [early, early + 12] if early >= 7 else [early + 12, early]
    if part:
        # One in the morning belongs to the night before.
        hours = [each for hour in hours for each in (hour, hour + 24) if each in _HOURS_OF[part.name]]
        if not hours:
            raise Unclear(_(_NOT_IN[part.name]))
        hours = [min(hours)] if part.name != "morning" else hours[:1]
    seconds = clock.minute * 60 + clock.second + clock.shift
    return [timedelta(hours=hour, seconds=seconds) for hour in hours]


def nearest_to(clock: ClockTime, present: time) -> ClockTime:
    """Give a bare hour the half of the day nearest to a thing's present time.

    It stays bare where the two are as near, or where it would take a long step into the night.
    """
    if clock.exact or clock.hour > 12:
        return clock
    early = clock.hour % 12
    minutes = clock.minute + clock.shift // 60 - present.hour * 60 - present.minute
    gap, hour = min((abs(each * 60 + minutes) / 60, each) for each in (early or 24, early + 12))
    if gap >= (3 if hour < 7 else 4.5 if hour >= 21 else 6):
        return clock
    return replace(clock, hour=hour, exact=True)


def stretch(times: Times, part: DayPart | None, context: ResolveContext) -> tuple[timedelta, timedelta]:
    """Return the start and end of a range such as "9 to 5" or "3-4pm", read so that it is as short as possible."""
    assert times.end
    starts, ends = offsets(times.clocks[0], part, context), offsets(times.end, None, context)
    pairs = [(start, end if end > start else end + DAY) for start in starts for end in ends]
    return min(pairs, key=lambda pair: pair[1] - pair[0])


def rising(clocks: tuple[ClockTime, ...], part: DayPart | None, context: ResolveContext) -> list[timedelta]:
    """Return an offset for each time of a list such as "at 8, 2 and 8", later than the one before if possible."""
    chosen: list[timedelta] = []
    for clock in clocks:
        readings = offsets(clock, part, context)
        later = sorted(each for each in readings if chosen and each > chosen[-1])
        chosen.append((later or readings)[0])
    return chosen


def since_midnight(clock: time) -> timedelta:
    return timedelta(hours=clock.hour, minutes=clock.minute, seconds=clock.second)


def time_of(offset: timedelta) -> time:
    seconds = offset.seconds
    return time(seconds // 3600, seconds // 60 % 60, seconds % 60)


def moment_of(day: date, offset: timedelta, zone: ZoneInfo) -> datetime:
    return wall_time(day + timedelta(days=offset.days), time_of(offset), zone)
