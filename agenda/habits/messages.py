"""What the bot says about habits."""

from collections.abc import Sequence
from datetime import date, time

from agenda.habits import progress
from agenda.habits.lookup import NO_HABITS
from agenda.habits.progress import DayState
from core import formatting
from core.message import Button, Message, Span, Text, bold, button, clip, compose, joined, say
from core.schedule import wall_time
from core.user import Caller
from storage.habits import Habit, HabitLog

ALL_HABITS = button("All habits", "habits")

_MARKS = {DayState.DONE: "●", DayState.PARTLY: "◐", DayState.OPEN: "○", DayState.PAUSED: "-", DayState.OUTSIDE: "·"}
_WEEKS_IN_LIST, _WEEKS_IN_GRID = 3, 6  # Three weeks fit on one line of a phone.
_MAX_LABEL_LENGTH = 20


def tally(log: HabitLog, today: date) -> str:
    """Return how the period stands, such as "1 of 3 this week"."""
    done, target = progress.ticks_in_period(log, today), log.target
    if done > target.times:
        return f"{done} times this {target.period}"
    if target.period != "day":
        return f"{done} of {target.times} this {target.period}"
    if target.times > 1:
        return f"{done} of {target.times} today"
    return "done today" if done else "not yet today"


def standing(log: HabitLog, today: date) -> str:
    """Return the tally and the streak, such as "1 of 3 this week, 4 weeks in a row"."""
    length = progress.streak(log, today)
    streak = f", {formatting.count(length, log.target.period)} in a row" if length > 1 else ""
    return ("paused" if log.paused else tally(log, today)) + streak


def day_name(day: date, caller: Caller) -> str:
    """Return "today", "yesterday" or "on Mon 11 Jan"."""
    name = formatting.brief_day(wall_time(day, time(12), caller.zone), caller)
    return name if abs((caller.local.date() - day).days) <= 1 else f"on {name}"


def summary(habit: Habit, today: date) -> Text:
    return compose(bold(habit.name), f", {habit.log.target}: {standing(habit.log, today)}.")


def overview(habits: Sequence[Habit], today: date) -> Message:
    """List the habits, each with a strip of its last weeks and, unless it is paused, a button that ticks it."""
    if not habits:
        return say(NO_HABITS)
    entries = [_entry(habit, today) for habit in sorted(habits, key=lambda habit: habit.log.paused)]
    ticks = [_tick_button(habit, today) for habit in habits if not habit.log.paused]
    heading = compose(bold("Your habits"), "\nTap one to tick it for today." if ticks else "")
    more = button("More…", "habit", habits[0].id) if len(habits) == 1 else button("More…", "habit_pick")
    return say(heading, "\n\n", joined("\n", entries), buttons=[*_in_pairs(ticks), [more]])


def picker(names: dict[int, str]) -> Message:
    buttons = [button(clip(name, _MAX_LABEL_LENGTH), "habit", habit_id) for habit_id, name in names.items()]
    return say("Which habit?" if names else NO_HABITS, buttons=[*_in_pairs(buttons), [ALL_HABITS]])


def detail(habit: Habit, today: date) -> Message:
    """Show one habit with a grid of its last weeks, and the buttons that change it."""
    log = habit.log
    rows = ["       M T W T F S S"]
    for week in progress.last_weeks(log, today, _WEEKS_IN_GRID):
        rows.append(f"{week[0].day:>2} {week[0]:%b} {' '.join(_marks(log, week, today))}")
    ticks = [
        button(label, "habit_done", habit.id, today.toordinal(), back, log.ticks_on(day) + 1)
        for back, label in enumerate(("Done today", "Done yesterday"))
        if not log.is_full(day := date.fromordinal(today.toordinal() - back))
    ]
    pause = button("Resume", "habit_resume", habit.id) if log.paused else button("Pause", "habit_pause", habit.id)
    changes = [pause, button("Remove", "habit_remove", habit.id)]
    views = [button("Chart", "habit_chart", habit.id), ALL_HABITS]
    return say(summary(habit, today), "\n\n", _fixed_width("pre", "\n".join(rows)), buttons=[ticks, changes, views])


def _entry(habit: Habit, today: date) -> Text:
    log = habit.log
    strip = " ".join(_marks(log, week, today) for week in progress.last_weeks(log, today, _WEEKS_IN_LIST))
    met = " ✅" if not log.paused and not progress.ticks_needed(log, today) else ""
    return compose(bold(habit.name), f": {standing(log, today)}{met}\n", _fixed_width("code", strip))


def _tick_button(habit: Habit, today: date) -> Button:
    """Return the list's button for a habit. It carries the count that it sets, so a double tap does no more."""
    name, ticks, most = clip(habit.name, _MAX_LABEL_LENGTH), habit.log.ticks_on(today), habit.log.target.ticks_a_day
    if ticks == most:
        return button(f"✅ {name}", "habit_untick", habit.id, today.toordinal(), ticks - 1)
    label = f"⬜ {name} {ticks}/{most}" if most > 1 else f"⬜ {name}"
    return button(label, "habit_tick", habit.id, today.toordinal(), ticks + 1)


def _marks(log: HabitLog, days: Sequence[date], today: date) -> str:
    return "".join(_MARKS[progress.state_on(log, day, today)] for day in days)


def _fixed_width(style: str, plain: str) -> Text:
    return Text(plain, (Span(style, 0, len(plain)),))


def _in_pairs(buttons: list[Button]) -> list[list[Button]]:
    return [buttons[n : n + 2] for n in range(0, len(buttons), 2)]
