"""Turns a message's slots into a schedule."""

from dataclasses import replace
from datetime import timedelta

from core.i18n import _
from core.schedule import Repeat, Schedule
from language.when.once import resolve_once
from language.when.parts import NO_ANCHOR, Dates, Delay, Length
from language.when.recurrence import following
from language.when.series import check_gap, resolve_series
from language.when.slots import Slots
from language.when.types import MAX_YEARS_AHEAD, ResolveContext, Resolved, Unclear
from language.when.which_day import too_far

NAG_SECONDS = 600
_MAX_AHEAD = timedelta(days=365.25 * MAX_YEARS_AHEAD)
_SECONDS = {"second": 1, "day": 86400, "week": 7 * 86400, "month": 30 * 86400, "year": 365 * 86400}


def resolve(slots: Slots, context: ResolveContext) -> Resolved:
    """Turn slots into a schedule. Raises Unclear, OrderUnknown or BeyondLimit. For notice, see `notice`."""
    if slots.vague:
        raise Unclear(_(slots.vague.question))
    for cadence in filter(None, (slots.cadence, slots.short_cadence)):
        if cadence.every * _SECONDS[cadence.unit] > _MAX_AHEAD.total_seconds():
            raise too_far()
    slots, nag_seconds = _without_nagging(_as_length(slots, context))
    if slots.after_done:
        rule = _counted_from_completion(slots, context)
        resolved = Resolved(Schedule(rule.start, rule))
    elif _is_series(slots):
        rule = resolve_series(slots, context)
        resolved = Resolved(Schedule(rule.start, rule if following(rule, rule.start) else None))
    else:
        resolved = resolve_once(slots, context)
    if resolved.schedule.first > context.now + _MAX_AHEAD:
        raise too_far()
    return replace(resolved, schedule=replace(resolved.schedule, nag_seconds=nag_seconds))


def _counted_from_completion(slots: Slots, context: ResolveContext) -> Repeat:
    if not slots.repeats:
        raise Unclear(_(NO_ANCHOR))
    rule = resolve_series(slots, context)
    if slots.on_days or slots.except_days or slots.count or len(rule.times) > 1:
        raise Unclear(_("A repeat that counts from when you do it takes one gap, as in “every 3 days after I do it”."))
    return replace(rule, after_done=True)


def _as_length(slots: Slots, context: ResolveContext) -> Slots:
    """Turn "2h" or "1h30" with no day beside it into a delay. "11h45" stays a clock time."""
    if slots.times is None or replace(slots, times=None).has_time or slots.zone or len(slots.times.clocks) > 1:
        return slots
    clock = slots.times.clocks[0]
    if not clock.or_length or (clock.minute and clock.hour > 2 and not context.waiting):
        return slots
    return replace(slots, times=None, delay=Delay(Length(seconds=clock.hour * 3600 + clock.minute * 60)))


def _without_nagging(slots: Slots) -> tuple[Slots, int | None]:
    """Return the slots without a repeat such as "every 5 minutes until I confirm", and that gap in seconds."""
    if not slots.nag:
        return slots, None
    gap = NAG_SECONDS
    if slots.short_cadence:
        gap, slots = slots.short_cadence.every, replace(slots, short_cadence=None, count=None, lasting=None)
        check_gap(gap)
    elif slots.cadence and slots.cadence.unit in ("day", "week") and not (slots.has_clock or slots.on_days):
        gap, slots = slots.cadence.every * _SECONDS[slots.cadence.unit], replace(slots, cadence=None)
    return slots if slots.has_time else replace(slots, delay=Delay(Length(seconds=gap))), gap


def _is_series(slots: Slots) -> bool:
    several_times = slots.times and len(slots.times.clocks) > 1
    several_parts = slots.day_parts and len(slots.day_parts.parts) > 1
    several_days = isinstance(slots.day, Dates) and len(slots.day.picks) > 1
    bounded = slots.until or slots.lasting or slots.except_days
    return bool(slots.repeats or several_times or several_parts or several_days or bounded)
