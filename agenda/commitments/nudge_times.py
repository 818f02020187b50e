"""When a commitment that was mentioned in passing is worth raising, by its kind. It reads only the row's fields."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from itertools import islice, pairwise
from typing import Literal

from agenda.commitments import dates
from agenda.commitments.dates import DAY, Occurrence
from core.schedule import wall_time
from core.user import Caller
from storage.commitments import Commitment

StageName = Literal[
    "early", "midway", "week", "urgent", "due", "soon", "today", "ahead", "leave", "late", "after", "open"
]

_HOUR = timedelta(hours=1)
_MORNING, _EVENING = time(9), time(18)
_FRESH_FOR = 12 * _HOUR  # What was only just said needs no repeating.
_LEAVING = 2 * _HOUR
SLOW = 21  # Days of lead, from which one more reminder comes in between.
_ASKED_WITHIN = 7 * DAY
_NEVER_LEFT_OUT = ("early", "urgent", "soon")
_AFTERWARDS = ("late", "after", "open")


@dataclass(frozen=True)
class Stage:
    """One time to raise a commitment. It holds until the next begins."""

    name: StageName
    starts_at: datetime
    ends_at: datetime
    occurrence: Occurrence | None = None


def stages(commitment: Commitment, caller: Caller) -> list[Stage]:
    """Return the times to raise a commitment that are not yet over, in order."""
    if commitment.due_at is None:
        found = [Stage("open", commitment.at + 3 * DAY, commitment.at + 7 * DAY)]
    else:
        since = caller.now if commitment.repeat else caller.now - _ASKED_WITHIN - DAY
        turns = islice(dates.occurrences(commitment, caller, since), 2)  # The one after schedules a tick.
        found = [stage for turn in turns for stage in _in_turn(list(_by_kind(turn, caller)), commitment, caller)]
    held = commitment.held_until or commitment.at
    found = [replace(each, starts_at=max(each.starts_at, held)) for each in found]
    return [each for each in found if max(each.starts_at, caller.now) < each.ends_at]


def _by_kind(occurrence: Occurrence, caller: Caller) -> Iterator[Stage]:
    commitment, end = occurrence.commitment, occurrence.ends_at

    def before(days: int, clock: time = _MORNING) -> datetime:
        return wall_time(occurrence.day - days * DAY, clock, caller.zone)

    def stage(name: StageName, starts_at: datetime, ends_at: datetime = end) -> Stage:
        return Stage(name, starts_at, ends_at, occurrence)

    lead = commitment.lead_days
    if commitment.kind == "owed":
        late = before(-31 if commitment.whole_month else -1)
        yield stage("late", late, late + _ASKED_WITHIN)
    elif commitment.whole_month and not lead:
        yield stage("week", before(7))
    elif commitment.kind == "deadline" and lead >= SLOW:
        yield from (stage("early", before(lead + 7)), stage("midway", before(lead // 2)))
        yield from (stage("week", before(7)), stage("urgent", before(1)))
    elif commitment.kind == "deadline":
        yield stage("week", before(max(7 if commitment.expires else 4, lead + 4)))
        yield stage("urgent", before(lead + 1))
    elif commitment.kind == "promise":
        yield stage("due", before(lead + 1))
    elif commitment.kind == "occasion":
        yield from (stage("soon", before(6), before(1)), stage("today", before(0)))
    elif occurrence.all_day:
        yield stage("ahead", before(1, _EVENING), before(0, time(12)))
    else:
        yield stage("ahead", before(1, _EVENING))
        yield stage("leave", occurrence.at - _LEAVING, occurrence.at - _HOUR / 4)
    if commitment.matters and not commitment.whole_month:
        over = before(0, _EVENING) if not occurrence.all_day and end + 3 * _HOUR <= before(0, _EVENING) else before(-1)
        yield stage("after", over, over + 2 * DAY)


def _in_turn(found: list[Stage], commitment: Commitment, caller: Caller) -> list[Stage]:
    """Keep stages from following hard on the user's own words, and end each where the next begins."""
    told_at = commitment.noticed_at or commitment.at
    next_morning = wall_time((told_at + _FRESH_FOR / 4).astimezone(caller.zone).date() + DAY, _MORNING, caller.zone)
    kept = []
    for stage in found:
        fresh_for = {"leave": _FRESH_FOR / 4, "ahead": _FRESH_FOR / 2}.get(stage.name, _FRESH_FOR)
        if stage.name in _AFTERWARDS or stage.starts_at >= told_at + fresh_for:
            kept.append(stage)
        elif stage.name in _NEVER_LEFT_OUT or len(found) == 1:
            in_time = max(stage.ends_at - _FRESH_FOR / 4, told_at + _FRESH_FOR / 4)
            kept.append(replace(stage, starts_at=min(next_morning, in_time)))
    cut = [replace(one, ends_at=min(one.ends_at, other.starts_at)) for one, other in pairwise(kept)]
    return [*cut, *kept[-1:]]
