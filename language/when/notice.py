"""Resolves reminders that come ahead of an event: "dentist Thursday 10:15, remind me the day before"."""

from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import islice

from core import formatting
from core.i18n import _
from core.schedule import EventTime, Pick, Repeat, Schedule, wall_time
from core.user import Caller
from language.when.once import PASSED, resolve_once
from language.when.parts import NO_ANCHOR, ClockTime, DayParts, Lead, Times, exactly
from language.when.recurrence import occurrences
from language.when.resolve import resolve
from language.when.slots import Slots
from language.when.types import InThePast, Notice, ResolveContext, Unclear
from language.when.which_day import shifted
from language.when.which_hour import offsets, time_of

_WAKING = time(8), time(21)
_TOO_CLOSE = timedelta(minutes=30)
_IN_TIME = timedelta(hours=1), timedelta(minutes=10)  # Ahead of an event, where the usual hour would be too late.
_HOURS_AHEAD = timedelta(hours=6)
_MAX_TURNS_PASSED = 60


def resolve_notice(slots: Slots, context: ResolveContext, caller: Caller) -> Notice:
    """Return a schedule for each lead that is still to come. Raises as `resolve` does."""
    assert slots.ahead
    timed = bool(slots.times or slots.same_time or (slots.delay and not slots.delay.length.dated))
    for lead in slots.ahead.leads:
        counts_days = lead.names_a_day or not lead.length.seconds
        if not (slots.has_day or slots.repeats if counts_days else timed):
            raise Unclear(_(NO_ANCHOR))
    event = resolve(replace(slots, ahead=None), replace(context, deadline=False)).schedule
    schedules = {_schedule(lead, event, timed, context) for lead in slots.ahead.leads}
    if not (coming := sorted(filter(None, schedules), key=lambda each: each.first)):
        soon = event.first - _IN_TIME[0]
        raise InThePast(_(PASSED), moments=(soon, event.first) if timed else (event.first,))
    once = None if event.repeat else event_time(event.first, timed, caller)
    return Notice(tuple(coming), _label(event, timed, caller), once)


def event_time(at: datetime, timed: bool, caller: Caller) -> EventTime:
    return EventTime(at, timed, _label(Schedule(at), timed, caller))


def as_far_ahead(due_at: datetime, old: EventTime, new: EventTime, caller: Caller) -> datetime:
    """Return when a reminder comes once its event has moved: as many hours ahead, or as many days at its own hour."""
    due, was, now_at = (each.astimezone(caller.zone) for each in (due_at, old.at, new.at))
    if old.timed and new.timed and old.at - due_at <= _HOURS_AHEAD:
        moment = new.at - max(old.at - due_at, timedelta())
    else:
        moment = wall_time(now_at.date() - max(was.date() - due.date(), timedelta()), due.time(), caller.zone)
    choices = (moment, *(new.at - gap for gap in _IN_TIME)) if new.timed else (moment,)
    in_time = (each for each in choices if caller.now < each <= new.at)
    return next(in_time, new.at if new.timed else caller.now + _IN_TIME[0])


def in_time_for(clock: ClockTime, slots: Slots, context: ResolveContext) -> Slots:
    """Return slots with a time ahead of an event's, if theirs is too late: "tomorrow about my 8am meeting"."""
    first = resolve(slots, context).schedule.first.astimezone(context.zone)
    event = wall_time(first.date(), time_of(offsets(clock, None, context)[0]), context.zone)
    hour = event.astimezone(context.zone).hour
    later_part = slots.day_parts and first.hour >= 12 > hour  # "tonight about my 8am flight" is the next day's.
    if first <= event - _TOO_CLOSE or later_part or hour < 4 or (moment := _ahead_of(event, context)) is None:
        return slots
    local = moment.astimezone(context.zone)
    return replace(slots, day_parts=None, times=Times((ClockTime(local.hour, local.minute),)))


def _ahead_of(event: datetime, context: ResolveContext) -> datetime | None:
    return next((event - gap for gap in _IN_TIME if event - gap > context.now), None)


def _schedule(lead: Lead, event: Schedule, timed: bool, context: ResolveContext) -> Schedule | None:
    if event.repeat is None:
        moment = _moment(lead, event.first, timed, context)
        return Schedule(moment, nag_seconds=event.nag_seconds) if moment else None
    for turn in islice(occurrences(event.repeat, context.now), _MAX_TURNS_PASSED):
        # As seen from long before, so that a first turn that is nearly here does not set the hour for all.
        moment = _moment(lead, turn, timed, replace(context, now=context.now - timedelta(days=800)))
        if moment and moment > context.now:
            return Schedule(moment, _moved(event.repeat, turn, moment, context), event.nag_seconds)
    return None


def _moment(lead: Lead, event: datetime, timed: bool, context: ResolveContext) -> datetime | None:
    """Return when a lead comes, or None if that has passed."""
    local = event.astimezone(context.zone)
    day = shifted(local.date(), -lead.length)
    moment = wall_time(day, local.time(), context.zone) if lead.length.dated else event
    if not lead.names_a_day:
        moment -= timedelta(seconds=lead.length.seconds)
        return moment if moment > context.now else None
    same_hour = lead.length.dated and not (lead.part or lead.clock) and _WAKING[0] <= local.time() <= _WAKING[1]
    if same_hour and moment > context.now:
        return moment
    found = _on_day(lead, day, context)
    if not timed or day != local.date() or (found and found <= event - _TOO_CLOSE):
        return found
    if lead.clock and found and found > event:
        raise Unclear(_("That would be after it has begun."), moments=(event - _IN_TIME[0],))
    return found if lead.clock else _ahead_of(event, context)


def _on_day(lead: Lead, day: date, context: ResolveContext) -> datetime | None:
    times, day_parts = Times((lead.clock,)) if lead.clock else None, DayParts((lead.part,)) if lead.part else None
    with suppress(InThePast):
        slots = Slots(day=exactly(day), times=times, day_parts=day_parts)
        return resolve_once(slots, replace(context, deadline=False)).schedule.first
    return None


def _moved(rule: Repeat, turn: datetime, moment: datetime, context: ResolveContext) -> Repeat:
    """Return a rule whose turns are all as far ahead of the event's as `moment` is of `turn`."""
    old, new = turn.astimezone(context.zone), moment.astimezone(context.zone)
    days = (old.date() - new.date()).days
    simple = len(rule.times) == 1 and rule.zone == context.zone.key and not rule.after_done
    weekly = not rule.picks and (rule.every == 1 or len(rule.weekdays) in (1, 7))
    numbered = rule.picks == (Pick(old.day),) and (rule.unit == "year" or days < old.day)
    if not simple or (days and not (weekly or numbered)):
        raise Unclear(_("I can't count back from that repeat. Give the reminder's own days and time."))
    if days and rule.picks:
        rule = replace(rule, picks=(Pick(new.day),), month=rule.month and new.month)
    weekdays = tuple(sorted((day - days) % 7 for day in rule.weekdays))
    until = rule.until and rule.until - (turn - moment)
    return replace(rule, start=moment, times=(new.time(),), weekdays=weekdays, until=until, count=None)


def _label(event: Schedule, timed: bool, caller: Caller) -> str:
    local, rule = event.first.astimezone(caller.zone), event.repeat
    day = formatting.day(event.first, caller)
    if rule and rule.unit == "year":  # Of a repeat, only what holds for every turn.
        day = formatting.calendar_date(local, "MMMd")
    elif rule:
        day = formatting.weekday(local.weekday(), short=True) if len(rule.weekdays) == 1 else ""
    return f"{day} {formatting.clock(event.first, caller) if timed else ''}".strip()
