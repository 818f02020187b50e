"""When a commitment falls: its occurrences, with repeats expanded, in the user's present zone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from itertools import islice
from zoneinfo import ZoneInfo

from core.schedule import Pick, Repeat, wall_time
from core.user import Caller
from language import when
from storage.commitments import Commitment, Dated

DAY = timedelta(days=1)
END_OF_DAY = time(23, 59)
SLACK = 2 * DAY  # More than a change of zone can shift a date by.
TO_DO = ("deadline", "promise", "owed")  # The kinds that stay overdue until they are done.

_SHORTEST_DAY = timedelta(hours=23)
_CACHED_TURNS = 3
_TICK = timedelta(microseconds=1)
_LOOK_BACK = {"day": 7 * DAY, "week": 7 * DAY, "month": 62 * DAY, "year": 366 * DAY}


@dataclass(frozen=True)
class Occurrence:
    commitment: Commitment
    at: datetime  # For a whole day, its first instant.
    all_day: bool
    day: date
    ends_at: datetime  # When it has gone by.

    @property
    def key(self) -> str:
        """A name for its time that stays the same in any zone."""
        return self.day.isoformat() if self.all_day else f"{self.at.timestamp():.0f}"


@dataclass(frozen=True)
class Timing:
    """A date, with or without a time and a repeat."""

    first: datetime
    day: date | None = None
    repeat: Repeat | None = None


def timed(commitment: Commitment, timing: Timing) -> Commitment:
    return replace(commitment, due_at=timing.first, day=timing.day, repeat=timing.repeat, whole_month=False)


def on_day(day: date, caller: Caller, repeat: Repeat | None = None) -> Timing:
    return Timing(wall_time(day, END_OF_DAY, caller.zone), day, repeat)


def yearly(day: date, caller: Caller) -> Timing:
    """Return a date's next anniversary, with its repeat. 29 February falls on the 28th in other years."""
    today = wall_time(caller.local.date(), time.min, caller.zone)
    rule = Repeat("year", 1, caller.zone.key, today, (time(9),), picks=(Pick(day.day),), month=day.month)
    first = next(when.occurrences(rule, today))
    return on_day(first.astimezone(caller.zone).date(), caller, replace(rule, start=first))


def first(commitment: Commitment, caller: Caller) -> Occurrence | None:
    """Return the stored occurrence, which may have passed, or None if there is no date."""
    return _occurrence(commitment, commitment.due_at, commitment.day, caller) if commitment.due_at else None


def occurrences(commitment: Commitment, caller: Caller, since: datetime) -> Iterator[Occurrence]:
    """Yield the occurrences that had not gone by at `since`, in order."""
    if commitment.due_at:
        for at in starts(_dated(commitment, commitment.due_at), caller, since):
            yield _starting(commitment, at, caller)


def starts(dated: Dated, caller: Caller, since: datetime) -> Iterator[datetime]:
    """Yield when each turn begins that had not gone by at `since`, in order."""
    rule = dated.repeat
    if dated.day is None:
        if dated.due_at >= since:
            yield dated.due_at
        if rule:
            yield from _turns(rule, max(dated.due_at, since - _TICK))
        return
    today = since.astimezone(caller.zone).date()
    if dated.day >= today:
        yield _midnight(dated.day, caller.zone)
    if rule:
        zone, first_day = ZoneInfo(rule.zone), max(dated.day + DAY, today)
        if _is_plain(rule) and rule.until is None and rule.start < _midnight(first_day, zone):
            days = _weekdays_from(first_day, rule)
        else:
            days = (moment.astimezone(zone).date() for moment in _turns(rule, _midnight(first_day, zone) - _TICK))
        for day in days:
            yield _midnight(day, caller.zone)


def missed(commitment: Commitment, caller: Caller) -> Occurrence | None:
    """Return the last occurrence that went by undone. A repeat's earlier ones don't pile up."""
    if commitment.kind not in TO_DO or commitment.due_at is None:
        return None
    at = last_start(_dated(commitment, commitment.due_at), caller)
    return _starting(commitment, at, caller) if at else None


def last_start(dated: Dated, caller: Caller) -> datetime | None:
    """Return when the last turn that has gone by began, if any has."""
    stored = _midnight(dated.day, caller.zone) if dated.day else dated.due_at
    gone_before = day_start(caller.now, caller) if dated.day else caller.now
    if stored >= gone_before:
        return None
    if rule := dated.repeat:
        # A turn comes once a day at most, so one in the last day is the last. Clocks going forward shorten a day.
        recent = next(starts(dated, caller, gone_before - (_SHORTEST_DAY if dated.day is None else _TICK)), None)
        if recent and stored < recent < gone_before:
            return recent
        for at in starts(dated, caller, caller.now - _LOOK_BACK[rule.unit] * rule.every):
            if at >= gone_before:
                break
            stored = at
    return stored


def day_start(moment: datetime, caller: Caller) -> datetime:
    return _midnight(moment.astimezone(caller.zone).date(), caller.zone)


def in_hand(commitment: Commitment, caller: Caller) -> Occurrence | None:
    """Return the occurrence that the user would mean: an overdue one, today's or the next, or else the stored one."""
    today = wall_time(caller.local.date(), time.min, caller.zone)
    coming = occurrences(commitment, caller, today if commitment.kind in TO_DO else caller.now)
    late = missed(commitment, caller)
    upcoming = next(coming, None)
    if late and upcoming and not commitment.asked and upcoming.at - caller.now < caller.now - late.at:
        return upcoming  # Nobody has to tick off each turn of what they only mentioned.
    if late and not (upcoming and upcoming.day == caller.local.date()):
        return late
    return upcoming or first(commitment, caller)


def after(occurrence: Occurrence, caller: Caller) -> Occurrence | None:
    """Return the occurrence that follows one, if the commitment repeats."""
    return next(occurrences(occurrence.commitment, caller, occurrence.ends_at + timedelta(seconds=1)), None)


def _turns(rule: Repeat, after: datetime) -> Iterator[datetime]:
    """Yield what `when.occurrences` would. Stepping by the day is much cheaper for a plain daily or weekly rule."""
    if not _is_plain(rule):
        known = _first_turns(rule, after.astimezone(UTC).date())
        yield from (moment for moment in known if moment > after)
        yield from when.occurrences(rule, max(after, known[-1])) if known else ()
        return
    zone, clock = ZoneInfo(rule.zone), rule.times[0]
    after = after if after >= rule.start else rule.start - _TICK
    day = after.astimezone(zone).date()
    if clock.hour == 23:  # A skipped hour can push such a turn past midnight.
        day -= DAY
    for each in _weekdays_from(day, rule):
        if (moment := wall_time(each, clock, zone)) > after:
            if rule.until and moment > rule.until:
                return
            yield moment


def _is_plain(rule: Repeat) -> bool:
    """Whether a rule comes once on each of its weekdays, every week."""
    once_a_day = len(rule.times) == 1 and not rule.after_done
    return rule.unit in ("day", "week") and rule.every == 1 and once_a_day and bool(rule.weekdays)


def _weekdays_from(day: date, rule: Repeat) -> Iterator[date]:
    while day < date.max:
        if day.weekday() in rule.weekdays:
            yield day
        day += DAY


@lru_cache(2048)
def _first_turns(rule: Repeat, day: date) -> tuple[datetime, ...]:
    """Return a rule's first few turns from the start of a day in UTC."""
    return tuple(islice(when.occurrences(rule, datetime.combine(day, time.min, UTC) - _TICK), _CACHED_TURNS))


@lru_cache(1024)
def _midnight(day: date, zone: ZoneInfo) -> datetime:
    return wall_time(day, time.min, zone)


def _dated(commitment: Commitment, due_at: datetime) -> Dated:
    return Dated(commitment.id, due_at, commitment.day, commitment.repeat, described=True)


def _starting(commitment: Commitment, at: datetime, caller: Caller) -> Occurrence:
    return _occurrence(commitment, at, commitment.day and at.astimezone(caller.zone).date(), caller)


def _occurrence(commitment: Commitment, moment: datetime, day: date | None, caller: Caller) -> Occurrence:
    if day is None:
        return Occurrence(commitment, moment, False, moment.astimezone(caller.zone).date(), moment)
    start = wall_time(day, time.min, caller.zone)
    return Occurrence(commitment, start, True, day, wall_time(day, time(23, 59, 59), caller.zone))
