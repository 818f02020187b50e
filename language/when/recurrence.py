"""The occurrences of a repeat."""

import calendar
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from core.schedule import EVERY_DAY, Pick, Repeat, Schedule, wall_time

_LAST_YEAR = 9000
# Longer than any real wait, such as for a fifth Monday in February. Ends a rule that picks no day at all.
_MAX_EMPTY_PERIODS = 60
_ONE = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
}


def occurrences(rule: Repeat, after: datetime) -> Iterator[datetime]:
    """Yield every occurrence later than `after`, in UTC and in strictly rising order."""
    if rule.after_done:
        yield from [rule.start] if rule.start > after else []
        return
    last = max(after, rule.start - timedelta(microseconds=1)).astimezone(UTC)
    for moment in _elapsed(rule, last) if rule.unit == "second" else _by_wall_clock(rule, last):
        if rule.until and moment > rule.until:
            return
        if moment > last and not (rule.skipped and moment.astimezone(ZoneInfo(rule.zone)).date() in rule.skipped):
            yield (last := moment)


def following(rule: Repeat, after: datetime) -> datetime | None:
    return next(occurrences(rule, after), None)


def after_completion(rule: Repeat, done_at: datetime) -> datetime | None:
    """Return the next turn of a repeat that counts from completion, or None if that is past its end."""
    if rule.unit == "second":
        moment = done_at + timedelta(seconds=rule.every)
    else:
        zone, gap = ZoneInfo(rule.zone), _ONE[rule.unit] * rule.every
        moment = wall_time(done_at.astimezone(zone).date() + gap, rule.times[0], zone)
    return None if rule.until and moment > rule.until else moment


def first_from(rule: Repeat, moment: datetime) -> datetime | None:
    """Return the first instant, from `moment` on, at which a repeat can come."""
    if rule.after_done:
        daily = replace(rule, unit="day", every=1, weekdays=EVERY_DAY, picks=(), after_done=False)
        rule = replace(rule, start=moment, after_done=False) if rule.unit == "second" else daily
    return following(rule, moment - timedelta(microseconds=1))


def rezoned(rule: Repeat, zone: ZoneInfo) -> Repeat:
    """Return the rule with the same wall times in another zone."""
    old = ZoneInfo(rule.zone)
    until = rule.until and same_wall_time(rule.until, old, zone)
    return replace(rule, zone=zone.key, start=same_wall_time(rule.start, old, zone), until=until)


def retimed(rule: Repeat, example: Schedule, now: datetime) -> Schedule | None:
    """Return a schedule with the rule's days and the clock times of `example`, or None if no occurrence is left."""
    if example.repeat and example.repeat.after_done:
        return example
    if rule.unit == "second":
        return Schedule(example.first, replace(rule, start=example.first, count=None))
    zone = ZoneInfo(rule.zone)
    times = example.repeat.times if example.repeat else (example.first.astimezone(zone).time(),)
    if rule.after_done:
        return Schedule(example.first, replace(rule, times=times[:1], start=example.first))
    # The new time may still come today, unless that would shift "every other day" or an agreed start.
    soon = rule.every == 1 and rule.start - now < timedelta(days=1)
    start = wall_time((min(rule.start, now) if soon else rule.start).astimezone(zone).date(), time.min, zone)
    until = rule.until and wall_time(rule.until.astimezone(zone).date(), time(23, 59), zone)
    rule = replace(rule, times=times, start=start, until=until, count=None)
    return Schedule(first, rule) if (first := following(rule, now)) else None


def same_wall_time(moment: datetime, old: ZoneInfo, new: ZoneInfo) -> datetime:
    local = moment.astimezone(old)
    return wall_time(local.date(), local.time(), new)


def picked(pick: Pick, year: int, month: int, *, clamp: bool) -> date | None:
    """Return the day of a month that a pick names, if any. With `clamp`, the 31st of a short month is its last day."""
    first, length = calendar.monthrange(year, month)
    days = [day for day in range(1, length + 1) if (first + day - 1) % 7 in pick.among]
    if 0 < abs(pick.n) <= len(days):
        return date(year, month, days[pick.n - 1 if pick.n > 0 else pick.n])
    return date(year, month, length) if clamp and pick.among == EVERY_DAY and pick.n > 0 else None


def _elapsed(rule: Repeat, after: datetime) -> Iterator[datetime]:
    step, start = timedelta(seconds=rule.every), rule.start.astimezone(UTC)
    return (start + step * n for n in count(max(0, (after - start) // step)))


def _by_wall_clock(rule: Repeat, after: datetime) -> Iterator[datetime]:
    zone = ZoneInfo(rule.zone)
    origin = _period(rule, rule.start.astimezone(zone).date())
    # From the day before, since a skipped hour can push an occurrence past midnight.
    behind = _period(rule, after.astimezone(zone).date() - timedelta(days=1)) - origin
    empty = 0
    for period in count(origin + max(0, behind // rule.every) * rule.every, rule.every):
        days = _days(rule, period)
        empty = 0 if days else empty + 1
        if empty > _MAX_EMPTY_PERIODS:
            return
        for day in days:
            yield from sorted(wall_time(day, clock, zone) for clock in rule.times)


def _period(rule: Repeat, day: date) -> int:
    """Return the serial number of the day, week (from Monday), month or year that a date is in, by the rule's unit."""
    ordinal = day.toordinal()
    numbers = {"day": ordinal, "week": (ordinal - 1) // 7, "month": day.year * 12 + day.month - 1}
    return numbers.get(rule.unit, day.year)


def _days(rule: Repeat, period: int) -> list[date]:
    if period > _period(rule, date(_LAST_YEAR, 1, 1)):
        return []
    if rule.unit == "day":
        return [day for day in [date.fromordinal(period)] if day.weekday() in rule.weekdays]
    if rule.unit == "week":
        return [date.fromordinal(period * 7 + 1 + weekday) for weekday in sorted(rule.weekdays)]
    year, month = (period, rule.month or 1) if rule.unit == "year" else (period // 12, period % 12 + 1)
    return sorted({day for pick in rule.picks if (day := picked(pick, year, month, clamp=True))})
