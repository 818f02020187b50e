"""Makes candidates of habits that are about to be missed."""

from collections.abc import Iterator
from datetime import date, time, timedelta

from agenda.habits import messages, progress
from core import formatting
from core.habit_target import Period
from core.i18n import LazyText, _, lazy_pgettext, ngettext, pgettext
from core.message import bold, compose
from core.schedule import wall_time
from core.user import Caller
from proactive.candidate import Candidate, Offer, Priority
from storage import habits
from storage.database import Database
from storage.habits import Habit, HabitLog

_MORNING, _EVENING, _TOO_LATE = time(9), time(18), time(22)
_FRESH_FOR = timedelta(hours=3)  # What was only just ticked or changed is on the user's mind.
_ABANDONED_AFTER: dict[Period, timedelta] = {
    "day": timedelta(days=5),
    "week": timedelta(days=21),
    "month": timedelta(days=70),
}
_WHY: dict[Period, LazyText] = {
    "day": lazy_pgettext("after “because”", "it was evening, and the habit was still open for the day"),
    "week": lazy_pgettext("after “because”", "the habit needed a tick on each day that was left of the week"),
    "month": lazy_pgettext("after “because”", "the habit needed a tick on each day that was left of the month"),
}


async def candidates(db: Database, caller: Caller) -> list[Candidate]:
    found = []
    for habit in await habits.list_habits(db, caller.user_id):
        if not habit.log.paused:
            until = habit.touched_at + _ABANDONED_AFTER[habit.log.target.period]
            coming = (_candidate(habit, day, caller) for day in _last_chances(habit.log, caller.local.date()))
            found += [each for each in coming if each.starts_at < until]
    return found


def _last_chances(log: HabitLog, today: date) -> Iterator[date]:
    """Yield the day, in this period and the next, after which the target would be out of reach.

    The next period's is what schedules a tick for a user who says nothing meanwhile.
    """
    for start in (today, log.target.days_around(today)[-1] + timedelta(days=1)):
        free = [day for day in log.target.days_around(start) if day >= start and not log.is_full(day)]
        needed = progress.ticks_needed(log, start)
        days_needed = min(needed, 1) if log.target.period == "day" else needed
        if 0 < days_needed <= len(free):
            yield free[-days_needed]


def _candidate(habit: Habit, day: date, caller: Caller) -> Candidate:
    log, period = habit.log, habit.log.target.period
    days, length = log.target.days_around(day), progress.streak(log, day)
    left = (days[-1] - day).days + 1
    way = _way_with_streak(period, left, length + 1) if length else _way_without_streak(period, left)
    opens_at = wall_time(day, _EVENING if period == "day" else _MORNING, caller.zone)
    topic = f"habit:{habit.id}"
    return Candidate(
        subject=habit.subject,
        topic=topic,
        # Each occasion is raised once, so a period has two nudges at most.
        occasion=f"{topic}:{period}:{days[0]}:{'last' if left == 1 else 'tight'}",
        priority=Priority.MEDIUM if length else Priority.LOW,
        starts_at=max(opens_at, habit.touched_at + _FRESH_FOR),
        ends_at=wall_time(day, _TOO_LATE, caller.zone),
        text=compose("🌱 ", bold(habit.name), f": {messages.tally(log, day)}. {way}"),
        offers=(Offer(pgettext("button", "Done"), "habit_done", habit.id),),
        gist=habit.name,
        why=_(_WHY[period]),
    )


def _way_without_streak(period: Period, days_left: int) -> str:
    """Say how the target can still be met."""
    if period == "day":
        return _("There's still time this evening.")
    if days_left == 1:
        return _("Once today would do it.")
    return ngettext(
        "Once a day for {count} day, from today, would do it.",
        "Once a day for {count} days, from today, would do it.",
        days_left,
    )


def _way_with_streak(period: Period, days_left: int, streak: int) -> str:
    """Say how the target can still be met, and how long the streak would then be."""
    if period == "day":
        return ngettext(
            "There's still time this evening to make it {count} day in a row.",
            "There's still time this evening to make it {count} days in a row.",
            streak,
        )
    if days_left == 1 and period == "week":
        return ngettext(
            "Once today would do it, and make it {count} week in a row.",
            "Once today would do it, and make it {count} weeks in a row.",
            streak,
        )
    if days_left == 1:
        return ngettext(
            "Once today would do it, and make it {count} month in a row.",
            "Once today would do it, and make it {count} months in a row.",
            streak,
        )
    duration = formatting.duration(timedelta(days=days_left))
    if period == "week":
        return ngettext(
            "Once a day for {duration}, from today, would do it, and make it {count} week in a row.",
            "Once a day for {duration}, from today, would do it, and make it {count} weeks in a row.",
            streak,
            duration=duration,
        )
    return ngettext(
        "Once a day for {duration}, from today, would do it, and make it {count} month in a row.",
        "Once a day for {duration}, from today, would do it, and make it {count} months in a row.",
        streak,
        duration=duration,
    )
