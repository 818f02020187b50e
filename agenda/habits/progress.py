"""Works out how a habit stands: this period's ticks, the streak, and the state of each day."""

from collections import Counter
from collections.abc import Mapping
from datetime import date, timedelta
from enum import Enum, auto

from storage.habits import HabitLog


class DayState(Enum):
    DONE = auto()
    PARTLY = auto()
    OPEN = auto()
    PAUSED = auto()
    OUTSIDE = auto()  # Before the habit began, or still to come.


def ticks_in_period(log: HabitLog, day: date) -> int:
    return sum(map(log.ticks_on, log.target.days_around(day)))


def ticks_needed(log: HabitLog, day: date) -> int:
    """Return how many more ticks would meet the target in the period that holds a day."""
    return max(0, log.target.times - ticks_in_period(log, day))


def is_due(log: HabitLog, today: date) -> bool:
    """Whether a tick today is possible, and would bring an unmet target nearer."""
    return not log.paused and not log.is_full(today) and ticks_needed(log, today) > 0


def streak(log: HabitLog, today: date) -> int:
    """Count the latest periods in a row in which the target of the time was met."""
    number_of, times, earlier = log.target.period_number, log.target.times, list(log.earlier_targets)
    totals: Mapping[int, int]
    if log.target.period == "day":
        totals = dict(zip(map(date.toordinal, log.ticks), log.ticks.values(), strict=True))
    else:
        totals = Counter(map(number_of, log.ticks))
    excused, length = _excused_periods(log, today), 0
    for number in range(number_of(today), min([number_of(log.started), *totals]) - 1, -1):
        while earlier and number < number_of(earlier[-1].until):
            times = earlier.pop().times
        if totals.get(number, 0) >= times:
            length += 1
        elif number not in excused:
            break
    return length


def _excused_periods(log: HabitLog, today: date) -> set[int]:
    """Return the periods that can't break a streak: this one, the first, and any with a pause or a new target."""
    number_of = log.target.period_number
    excused = {number_of(day) for day in (today, log.started, *(each.until for each in log.earlier_targets))}
    for pause in log.pauses:
        excused.update(range(number_of(pause.first), number_of(pause.last or today) + 1))
    return excused


def last_weeks(log: HabitLog, today: date, most: int, least: int = 1) -> list[list[date]]:
    """Return the days of the last weeks, oldest first. Those before the habit began are left out, down to `least`."""
    first = min(log.started, min(log.ticks, default=today))
    mondays = [today - timedelta(days=today.weekday(), weeks=back) for back in reversed(range(most))]
    weeks = [[monday + timedelta(days=n) for n in range(7)] for monday in mondays]
    return weeks[-max(least, sum(week[-1] >= first for week in weeks)) :]


def state_on(log: HabitLog, day: date, today: date) -> DayState:
    if day in log.ticks:
        return DayState.DONE if log.is_full(day) else DayState.PARTLY
    if not log.started <= day <= today:
        return DayState.OUTSIDE
    paused = any(pause.first <= day < (pause.last or date.max) for pause in log.pauses)
    return DayState.PAUSED if paused else DayState.OPEN
