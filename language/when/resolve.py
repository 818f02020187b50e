"""From gathered parts to a schedule."""

from dataclasses import replace
from datetime import datetime, timedelta

from core.schedule import Schedule, wall_time
from language.when.once import PASSED, resolve_once
from language.when.parts import Dates, Delay, Length
from language.when.recurrence import following
from language.when.series import resolve_series
from language.when.slots import Slots
from language.when.types import (
    FURTHEST_YEARS,
    SHORTEST_REPEAT_SECONDS,
    BeyondLimit,
    InThePast,
    ResolveContext,
    Resolved,
    Unclear,
)
from language.when.which_day import TOO_FAR, shifted

NAG_SECONDS = 600
_FURTHEST = timedelta(days=365.25 * FURTHEST_YEARS)
_SECONDS = {"second": 1, "day": 86400, "week": 7 * 86400, "month": 30 * 86400, "year": 365 * 86400}


def resolve(slots: Slots, setting: ResolveContext) -> Resolved:
    """Raises Unclear, OrderUnknown or BeyondLimit."""
    if slots.vague:
        raise Unclear(slots.vague.question)
    for cadence in filter(None, (slots.cadence, slots.short_cadence)):
        if cadence.every * _SECONDS[cadence.unit] > _FURTHEST.total_seconds():
            raise BeyondLimit(TOO_FAR)
    slots, nag_seconds = _without_nagging(_as_length(slots, setting))
    if slots.ahead:
        resolved = Resolved(Schedule(_ahead_of(slots, slots.ahead.length, setting)))
    elif _is_series(slots):
        rule = resolve_series(slots, setting)
        resolved = Resolved(Schedule(rule.start, rule if following(rule, rule.start) else None))
    else:
        resolved = resolve_once(slots, setting)
    if resolved.schedule.first > setting.now + _FURTHEST:
        raise BeyondLimit(TOO_FAR)
    return replace(resolved, schedule=replace(resolved.schedule, nag_seconds=nag_seconds))


def _ahead_of(slots: Slots, length: Length, setting: ResolveContext) -> datetime:
    if _is_series(slots) or not (slots.has_day if length.dated else slots.times):
        raise Unclear("That counts from something I can't pin down.")
    event = resolve_once(slots, setting).schedule.first.astimezone(setting.zone)
    moment = wall_time(shifted(event.date(), -length), event.time(), setting.zone) - timedelta(
        seconds=min(length.seconds, 1e9)
    )
    if moment <= setting.now:
        raise InThePast(PASSED)
    return moment


def _as_length(slots: Slots, setting: ResolveContext) -> Slots:
    """ "2h" with no day beside it is a wait, and so is "1h30". "11h45" is a clock time."""
    if slots.times is None or replace(slots, times=None).has_time or slots.zone or len(slots.times.clocks) > 1:
        return slots
    clock = slots.times.clocks[0]
    if not clock.or_length or (clock.minute and clock.hour > 2 and not setting.waiting):
        return slots
    return replace(slots, times=None, delay=Delay(Length(seconds=clock.hour * 3600 + clock.minute * 60)))


def _without_nagging(slots: Slots) -> tuple[Slots, int | None]:
    """In "every 5 minutes until I confirm", the repeat is the gap between reminders of one thing."""
    if not slots.nag:
        return slots, None
    gap = NAG_SECONDS
    if slots.short_cadence:
        gap, slots = slots.short_cadence.every, replace(slots, short_cadence=None, count=None, lasting=None)
        if gap < SHORTEST_REPEAT_SECONDS:
            raise BeyondLimit("That is too often: the shortest repeat is one minute.")
    elif slots.cadence and slots.cadence.unit in ("day", "week") and not (slots.has_clock or slots.on_days):
        gap, slots = slots.cadence.every * _SECONDS[slots.cadence.unit], replace(slots, cadence=None)
    return slots if slots.has_time else replace(slots, delay=Delay(Length(seconds=gap))), gap


def _is_series(slots: Slots) -> bool:
    several_times = slots.times and len(slots.times.clocks) > 1
    several_parts = slots.day_parts and len(slots.day_parts.parts) > 1
    several_days = isinstance(slots.day, Dates) and len(slots.day.picks) > 1
    bounded = slots.until or slots.lasting or slots.except_days
    return bool(slots.repeats or several_times or several_parts or several_days or bounded)
