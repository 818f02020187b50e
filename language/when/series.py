"""Resolves a repeat into a rule."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

from core.i18n import _, lazy, ngettext
from core.schedule import EVERY_DAY, WEEKEND, Pick, Repeat, wall_time
from language.when.once import LAST_MINUTE, USUAL_TIME, days_of, resolve_once, zone_of
from language.when.parts import Cadence, Dates, DaysAhead, EitherOrder, Length, Month, Shifted, Start, Until, Week
from language.when.recurrence import following, occurrences, picked
from language.when.slots import Slots
from language.when.types import MAX_TIMES, MIN_REPEAT_SECONDS, BeyondLimit, ResolveContext, Unclear
from language.when.which_day import candidates, in_order, shifted
from language.when.which_hour import DAY, moment_of, offsets, rising, since_midnight, stretch, time_of

_SECOND = timedelta(seconds=1)
_WAKING = timedelta(hours=8), timedelta(hours=20)
_LEAP_YEAR = 2028
_MIXED = lazy("I can't fit those together into one repeat.")


def resolve_series(slots: Slots, context: ResolveContext) -> Repeat:
    step = slots.short_cadence
    if step:
        check_gap(step.every)
    if isinstance(slots.day, EitherOrder):
        slots = replace(slots, day=in_order(slots.day, context))
    slots = _as_window(slots)
    within_days = slots.cadence or slots.on_days or slots.except_days or (slots.times and slots.times.end)
    rule = _elapsed(slots, step, context) if step and not within_days else _by_wall_clock(slots, context)
    rule = _bounded(rule, slots, context)
    if following(rule, context.now) is None:
        raise Unclear(_("That repeat would end before it starts."))
    return rule


def check_gap(seconds: int) -> None:
    if seconds < MIN_REPEAT_SECONDS:
        raise BeyondLimit(_("That is too often: the shortest repeat is one minute."))


def _as_window(slots: Slots) -> Slots:
    """Turn the week or month of "every day next week" or "every Sunday in October" into a start and an end."""
    day = slots.day
    if day == Shifted(DaysAhead(0), Length(months=1)):
        day = Dates((), Month(months_ahead=1))
    if isinstance(day, Week) and day.days in ((), WEEKEND):
        first, last = Week(day.ahead, day.days[:1] or (0,)), Week(day.ahead, (6,))
        return replace(slots, day=None, start=Start(first), until=slots.until or Until(last, None))
    if isinstance(day, Dates) and not day.picks:
        if slots.cadence and slots.cadence.unit == "year":
            raise Unclear(_("I need a day in that month."))
        end = Dates((Pick(-1),), day.month)
        start = Shifted(Shifted(end, Length(days=1)), Length(months=-1))  # Also where the month has begun.
        return replace(slots, day=None, start=Start(start), until=slots.until or Until(end, None))
    return slots


def _elapsed(slots: Slots, step: Cadence, context: ResolveContext) -> Repeat:
    first = context.now + timedelta(seconds=step.every)
    if slots.has_clock or slots.past_the_hour or (slots.has_day and slots.day != DaysAhead(0)):
        first = resolve_once(slots, context).schedule.first
    return Repeat("second", step.every, context.zone.key, first)


def _by_wall_clock(slots: Slots, context: ResolveContext) -> Repeat:
    zone = zone_of(slots, context)
    times = _times(slots, context)
    rule, opening = _pattern(slots, context, zone)
    if slots.except_days:
        rule = replace(rule, weekdays=tuple(day for day in rule.weekdays if day not in slots.except_days.days))
    if times[0] >= DAY and rule.weekdays != EVERY_DAY:  # "every Friday at midnight" falls on Saturdays.
        rule = replace(rule, weekdays=tuple(sorted((day + 1) % 7 for day in rule.weekdays)))
    begins = wall_time(opening, time(0), zone)
    rule = replace(rule, times=tuple(sorted(set(map(time_of, times)))), start=begins)
    # "Every other Monday" counts from the next Monday, whichever week that is in.
    counted_from_opening = rule.unit != "day" and not (slots.on_days or slots.weekday or slots.day)
    first = following(rule if counted_from_opening else replace(rule, every=1), max(context.now, begins - _SECOND))
    if first is None:
        raise Unclear(_("That repeat never comes round."))
    return replace(rule, start=first)


def _pattern(slots: Slots, context: ResolveContext, zone: ZoneInfo) -> tuple[Repeat, date]:
    """Return a rule with the repeat's days but no times yet, and the day from which it runs."""
    dates = slots.day if isinstance(slots.day, Dates) and slots.day.picks else None
    implied = Cadence("week" if slots.on_days else "month" if dates and len(dates.picks) > 1 else "day")
    cadence = slots.cadence or implied
    rule = Repeat(cadence.unit, cadence.every, zone.key, context.now, zone_named=slots.zone is not None)
    weekdays = slots.on_days.days if slots.on_days else None
    if cadence.unit == "week" and slots.weekday and not weekdays:
        weekdays = (slots.weekday.day,)
    monthly = dates and cadence.unit == "month" and dates.month == Month()
    yearly = dates and cadence.unit == "year" and dates.month.number and not dates.month.year
    if dates and dates.month == Month() and (weekdays or (monthly and dates.weekday is not None)):
        raise Unclear(_(_MIXED))  # "every Friday the 13th"
    if dates and dates.month.of_quarter is not None and slots.cadence:
        rule = replace(rule, picks=dates.picks)
    elif dates and (monthly or yearly):
        number = dates.month.number or 1
        possible = (picked(pick, _LEAP_YEAR, number, clamp=False) or pick.among != EVERY_DAY for pick in dates.picks)
        if number > 12 or not any(possible):
            raise Unclear(_("That date doesn't exist."))
        slots = replace(slots, day=None)
        rule = replace(rule, picks=dates.picks, month=dates.month.number)
    elif dates and (len(dates.picks) > 1 or (cadence.unit == "year" and dates.month == Month())):
        raise Unclear(_(_MIXED))
    named = days_of(replace(slots, weekday=None) if weekdays else slots, context)
    today = context.now.astimezone(zone).date()
    opening = next((day for day in named if day >= context.today), named[-1]) if named else today
    if isinstance(slots.day or (slots.start and slots.start.day), Week) and weekdays:
        opening -= DAY * opening.weekday()
    if cadence.unit in ("month", "year"):
        if weekdays or slots.weekday or slots.except_days:
            raise Unclear(_(_MIXED))
        month = opening.month if cadence.unit == "year" else None
        return rule if rule.picks else replace(rule, picks=(Pick(opening.day),), month=month), opening
    return replace(rule, weekdays=weekdays or ((opening.weekday(),) if cadence.unit == "week" else EVERY_DAY)), opening


def _times(slots: Slots, context: ResolveContext) -> list[timedelta]:
    parts = slots.day_parts.parts if slots.day_parts else ()
    part = parts[0] if len(parts) == 1 else None
    if slots.short_cadence:
        if slots.times and not slots.times.end:
            raise Unclear(_(_MIXED))
        first, last = stretch(slots.times, part, context) if slots.times else _WAKING
        step = timedelta(seconds=slots.short_cadence.every)
        first += timedelta(minutes=slots.past_the_hour.minute if slots.past_the_hour else 0)
        return [first + step * n for n in range(max(0, (last - first) // step) + 1)]
    per_day = slots.cadence.per_day if slots.cadence else None
    if per_day and per_day > 1 and not parts and (not slots.times or slots.times.end):
        first, last = stretch(slots.times, None, context) if slots.times else _WAKING
        spread = (first + (last - first) * n / (per_day - 1) for n in range(per_day))
        return [timedelta(minutes=5) * round(offset / timedelta(minutes=5)) for offset in spread]
    if slots.times:
        times = (
            [stretch(slots.times, part, context)[0]] if slots.times.end else rising(slots.times.clocks, part, context)
        )
    elif any(each.personal for each in parts):
        raise Unclear(_("I don't know what time that is for you."))
    else:
        times = [since_midnight(each.usual) for each in parts] or [since_midnight(USUAL_TIME)]
    if per_day and len(times) != per_day:
        raise Unclear(
            ngettext(
                "That is {count} time a day, so I need {count} clock time, or none.",
                "That is {count} times a day, so I need {count} clock times, or none.",
                per_day,
            )
        )
    return times


def _bounded(rule: Repeat, slots: Slots, context: ResolveContext) -> Repeat:
    zone = ZoneInfo(rule.zone)
    first = rule.start.astimezone(zone)
    ends: list[datetime] = []
    if slots.until:
        ends.append(_until(slots, rule, context))
    elif slots.lasting and rule.unit == "second":
        anchored = slots.has_clock or slots.has_day
        ends.append((rule.start if anchored else context.now) + timedelta(seconds=min(slots.lasting.length.about, 1e9)))
    elif slots.lasting:
        end = shifted(first.date(), slots.lasting.length)
        whole_days = first.time() == rule.times[0] and slots.lasting.length.dated
        last_day = wall_time(end, time(0) if whole_days else first.time(), zone)
        ends.append(last_day + timedelta(seconds=min(slots.lasting.length.seconds, 1e9)) - _SECOND)
    elif not rule.picks and _is_about_one_day(slots):
        # With no day, each clock time comes once, and one that has passed today does so tomorrow.
        each_once = rule.start + DAY - _SECOND if not slots.has_day and rule.unit == "day" else None
        ends.append(each_once or wall_time(first.date(), LAST_MINUTE, zone))
    if slots.count:
        if not 0 < slots.count.times <= MAX_TIMES:
            raise BeyondLimit(
                ngettext(
                    "A repeat can be counted from 1 to {count} time. Or leave the count out.",
                    "A repeat can be counted from 1 to {count} times. Or leave the count out.",
                    MAX_TIMES,
                )
            )
        *_earlier, last = islice(occurrences(rule, context.now), slots.count.times)
        if not ends or last <= ends[0]:
            return replace(rule, until=last, count=slots.count.times)
    return replace(rule, until=ends[0]) if ends else rule


def _is_about_one_day(slots: Slots) -> bool:
    """Whether the repeat stays within one day, as "tomorrow at 9 and 5" and "every hour tomorrow" do."""
    if slots.cadence or slots.on_days or slots.except_days or slots.count:
        return False
    return bool(slots.day or slots.weekday or not slots.short_cadence)


def _until(slots: Slots, rule: Repeat, context: ResolveContext) -> datetime:
    assert slots.until
    zone, day, clock = ZoneInfo(rule.zone), slots.until.day, slots.until.clock
    first = rule.start.astimezone(zone).date()
    # "From Monday until Friday" is the Friday after that Monday.
    days = candidates(day, replace(context, deadline=True), timed=True) if day else [first, first + DAY]
    if isinstance(day, Dates) and not slots.start:
        days = days[:1]
    readings = offsets(clock, None, context) if clock else [since_midnight(LAST_MINUTE)]
    moments = sorted(moment_of(each, reading, zone) for each in days for reading in readings)
    if clock and not day and rule.unit != "second":
        raise Unclear(_(_MIXED))
    yearless = isinstance(day, Dates) and day.month.number and not day.month.year and not day.month.years_ahead
    year_end = day == Dates((Pick(-1),), Month(12))
    if yearless and not year_end and rule.unit in ("second", "day", "week") and (days[0] - context.today).days > 335:
        raise Unclear(_("That end date has just passed. If you mean next year's, add the year."))
    floor = rule.start if day or slots.has_day or slots.has_clock else context.now
    return next((moment for moment in moments if moment >= floor), moments[-1])
