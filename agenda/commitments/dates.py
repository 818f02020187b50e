"""When a commitment falls: its occurrences, with repeats expanded, in the user's present zone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from core.schedule import Pick, Repeat, wall_time
from core.user import Caller
from language import when
from storage.commitments import Commitment

DAY = timedelta(days=1)
END_OF_DAY = time(23, 59)
SLACK = 2 * DAY  # More than a change of zone can shift a date by.
TO_DO = ("deadline", "promise", "owed")  # The kinds that stay overdue until they are done.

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
    return replace(commitment, due_at=timing.first, day=timing.day, repeat=timing.repeat)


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
    if (stored := first(commitment, caller)) is None:
        return
    if stored.ends_at >= since:
        yield stored
    if rule := commitment.repeat:
        zone = ZoneInfo(rule.zone)
        after = wall_time(commitment.day, END_OF_DAY, zone) if commitment.day else stored.at
        for moment in when.occurrences(rule, max(after, since - SLACK)):
            each = _occurrence(commitment, moment, commitment.day and moment.astimezone(zone).date(), caller)
            if each.ends_at >= since:
                yield each


def missed(commitment: Commitment, caller: Caller) -> Occurrence | None:
    """Return the last occurrence that went by undone. A repeat's earlier ones don't pile up."""
    last = first(commitment, caller) if commitment.kind in TO_DO else None
    if last is None or last.ends_at >= caller.now:
        return None
    if rule := commitment.repeat:
        for each in occurrences(commitment, caller, caller.now - _LOOK_BACK[rule.unit] * rule.every):
            if each.ends_at >= caller.now:
                break
            last = each
    return last


def in_hand(commitment: Commitment, caller: Caller) -> Occurrence | None:
    """Return the occurrence that the user would mean: an overdue one, today's or the next, or else the stored one."""
    today = wall_time(caller.local.date(), time.min, caller.zone)
    coming = occurrences(commitment, caller, today if commitment.kind in TO_DO else caller.now)
    late = missed(commitment, caller)
    upcoming = next(coming, None)
    if late and not (upcoming and upcoming.day == caller.local.date()):
        return late
    return upcoming or first(commitment, caller)


def after(occurrence: Occurrence, caller: Caller) -> Occurrence | None:
    """Return the occurrence that follows one, if the commitment repeats."""
    return next(occurrences(occurrence.commitment, caller, occurrence.ends_at + timedelta(seconds=1)), None)


def _occurrence(commitment: Commitment, moment: datetime, day: date | None, caller: Caller) -> Occurrence:
    if day is None:
        return Occurrence(commitment, moment, False, moment.astimezone(caller.zone).date(), moment)
    start = wall_time(day, time.min, caller.zone)
    return Occurrence(commitment, start, True, day, wall_time(day, time(23, 59, 59), caller.zone))
