"""Goal plans, and the scheduling of their steps. Nothing here does I/O."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from itertools import accumulate
from typing import Protocol

from core.i18n import _, lazy
from core.schedule import wall_time
from core.user import Caller
from storage.goals import Goal, Step

WAKING = time(9), time(20)
TEN_MINUTES = 10 / (11 * 60)  # In days of effort.

_WAKING_DAY = timedelta(hours=WAKING[1].hour - WAKING[0].hour)
_GENERAL = (
    (lazy("Work out what it takes and make a start"), lazy("Starting is the hardest part.")),
    (lazy("Do the main part"), lazy("This is where most of the time goes.")),
    (lazy("Check it over and finish"), lazy("It leaves room for surprises.")),
)
_DAYS_WITH_NO_DEADLINE = 7
_SLACK, _MAX_SLACK = 0.1, timedelta(days=7)


@dataclass(frozen=True)
class Plan:
    steps: tuple[Step, ...]  # Their due times are not set yet.
    risks: tuple[str, ...] = ()
    first_action: str = ""


class GoalPlanner(Protocol):
    """Plans with a model's help. Each method returns None, in good time, if it has nothing usable."""

    async def decompose(self, goal: Goal, caller: Caller) -> Plan | None: ...

    async def smaller(self, goal: Goal, step: Step, caller: Caller) -> str | None: ...


def even_steps(titles: Sequence[str], deadline: datetime | None, caller: Caller) -> tuple[Step, ...]:
    """Return steps that share the time equally: the given titles, or else three general ones."""
    named = [(title, "") for title in titles] or [(_(title), _(reason)) for title, reason in _GENERAL]
    days = (deadline - caller.now) / timedelta(days=len(named)) if deadline else _DAYS_WITH_NO_DEADLINE
    return tuple(
        Step(title, caller.now, round(max(days, TEN_MINUTES), 2), reason, general=not titles) for title, reason in named
    )


def schedule_steps(steps: Sequence[Step], deadline: datetime | None, caller: Caller) -> tuple[Step, ...]:
    """Spread the open steps over the waking hours that are left, by effort. Finished ones keep their dates."""
    efforts = list(accumulate(step.effort_days if step.open else 0 for step in steps))
    start = _waking_time(caller.now, caller)
    if deadline is None or deadline <= caller.now:
        moments = [_moment(start + _WAKING_DAY * effort, caller) for effort in efforts]
    elif (room := _waking_time(_with_slack(deadline, caller), caller) - start) >= timedelta(minutes=30):
        moments = [_moment(start + room * (effort / (efforts[-1] or 1)), caller) for effort in efforts]
    else:  # Hardly any waking time is left, so use the night too.
        moments = [
            caller.now + (deadline - caller.now) * (1 - _SLACK) * (effort / (efforts[-1] or 1)) for effort in efforts
        ]
    return tuple(
        replace(step, due_at=_whole_minute(at, caller)) if step.open else step
        for step, at in zip(steps, moments, strict=True)
    )


def _with_slack(deadline: datetime, caller: Caller) -> datetime:
    """Return when the last step is due: a tenth of the time early, and on an earlier day if there is one to spare."""
    early = deadline - min((deadline - caller.now) * _SLACK, _MAX_SLACK)
    eve = wall_time(deadline.astimezone(caller.zone).date() - timedelta(days=1), WAKING[1], caller.zone)
    if eve - caller.now >= timedelta(hours=3):
        return min(early, eve)
    return min(early, wall_time(deadline.astimezone(caller.zone).date(), WAKING[1], caller.zone))


def _waking_time(moment: datetime, caller: Caller) -> timedelta:
    """Return how much waking time lies between the start of the caller's today and a moment."""
    local = moment.astimezone(caller.zone)
    opening = local.replace(hour=WAKING[0].hour, minute=0, second=0, microsecond=0)
    return _WAKING_DAY * (local.date() - caller.local.date()).days + min(max(local - opening, timedelta()), _WAKING_DAY)


def _moment(waking_time: timedelta, caller: Caller) -> datetime:
    days, rest = divmod(waking_time, _WAKING_DAY)
    if not rest:  # The end of one day, and not the start of the next.
        days, rest = days - 1, _WAKING_DAY
    return wall_time(caller.local.date() + timedelta(days=days), WAKING[0], caller.zone) + rest


def _whole_minute(moment: datetime, caller: Caller) -> datetime:
    return whole if (whole := moment.replace(second=0, microsecond=0)) > caller.now else moment
