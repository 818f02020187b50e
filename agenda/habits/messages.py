"""What the bot says about habits."""

from collections.abc import Sequence
from datetime import date, time

from agenda.habits import progress
from agenda.habits.lookup import NO_HABITS
from agenda.habits.progress import DayState
from core import formatting
from core.habit_target import Period, Target
from core.i18n import _, lazy, locale, ngettext, pgettext
from core.message import Button, Message, Span, Text, bold, button, clip, compose, joined, say
from core.schedule import wall_time
from core.user import Caller
from storage.habits import Habit, HabitLog

_MARKS = {DayState.DONE: "●", DayState.PARTLY: "◐", DayState.OPEN: "○", DayState.PAUSED: "-", DayState.OUTSIDE: "·"}
_KEY = lazy("Each mark is a day: ● done, ○ not done.")
_WEEKS_IN_LIST, _WEEKS_IN_GRID = 3, 6  # Three weeks fit on one line of a phone.
_MAX_LABEL_LENGTH = 20
_MIN_DATE_WIDTH = 6


def all_habits_button() -> Button:
    return button(_("All habits"), "habits")


def tally(log: HabitLog, today: date) -> str:
    """Return how the period stands, such as "1 of 3 this week"."""
    done, target = progress.ticks_in_period(log, today), log.target
    if target == Target():
        return pgettext("of a habit", "done today") if done else pgettext("of a habit", "not yet today")
    if target.period == "day":
        return _("{done} of {target} today", done=done, target=target.times)
    if target.period == "week":
        if done > target.times:
            return ngettext("{count} time this week", "{count} times this week", done)
        return _("{done} of {target} this week", done=done, target=target.times)
    if done > target.times:
        return ngettext("{count} time this month", "{count} times this month", done)
    return _("{done} of {target} this month", done=done, target=target.times)


def standing(log: HabitLog, today: date) -> str:
    """Return the tally and the streak, such as "1 of 3 this week, 4 weeks in a row"."""
    length = progress.streak(log, today)
    state = pgettext("of a habit", "paused") if log.paused else tally(log, today)
    return f"{state}, {_in_a_row(length, log.target.period)}" if length > 1 else state


def _in_a_row(length: int, period: Period) -> str:
    if period == "day":
        return ngettext("{count} day in a row", "{count} days in a row", length)
    if period == "week":
        return ngettext("{count} week in a row", "{count} weeks in a row", length)
    return ngettext("{count} month in a row", "{count} months in a row", length)


def day_name(day: date, caller: Caller) -> str:
    """Return "today", "yesterday" or "on Mon 11 Jan"."""
    name = formatting.brief_day(wall_time(day, time(12), caller.zone), caller)
    # Translators: says on which day, where “today” or “yesterday” could stand.
    return name if abs((caller.local.date() - day).days) <= 1 else _("on {date}", date=name)


def summary(habit: Habit, today: date) -> Text:
    return compose(bold(habit.name), f", {habit.log.target}: {standing(habit.log, today)}.")


def overview(habits: Sequence[Habit], today: date) -> Message:
    """List the habits, each with a strip of its last weeks and, unless it is paused, a button that ticks it."""
    if not habits:
        return say(_(NO_HABITS))
    entries = [_entry(habit, today) for habit in sorted(habits, key=lambda habit: habit.log.paused)]
    ticks = [_tick_button(habit, today) for habit in habits if not habit.log.paused]
    heading = compose(bold(_("Your habits")), "\n" + _("Tap one to tick it for today.") if ticks else "")
    more = button(_("More…"), "habit", habits[0].id) if len(habits) == 1 else button(_("More…"), "habit_pick")
    return say(heading, "\n\n", joined("\n", entries), "\n\n", _(_KEY), buttons=[*_in_pairs(ticks), [more]])


def picker(names: dict[int, str]) -> Message:
    buttons = [button(clip(name, _MAX_LABEL_LENGTH), "habit", habit_id) for habit_id, name in names.items()]
    return say(_("Which habit?") if names else _(NO_HABITS), buttons=[*_in_pairs(buttons), [all_habits_button()]])


def detail(habit: Habit, today: date) -> Message:
    """Show one habit with a grid of its last weeks, and the buttons that change it."""
    log = habit.log
    weeks = progress.last_weeks(log, today, _WEEKS_IN_GRID)
    initials = locale().days["stand-alone"]["narrow"]
    grid = {"": " ".join(initials[day] for day in range(7))}
    grid |= {formatting.calendar_date(week[0], "MMMd"): " ".join(_marks(log, week, today)) for week in weeks}
    width = max(_MIN_DATE_WIDTH, *map(len, grid))
    rows = [f"{monday:>{width}} {marks}" for monday, marks in grid.items()]
    ticks = [
        button(label, "habit_done", habit.id, today.toordinal(), back, log.ticks_on(day) + 1)
        for back, label in enumerate((pgettext("button", "Done today"), pgettext("button", "Done yesterday")))
        if not log.is_full(day := date.fromordinal(today.toordinal() - back))
    ]
    pause = (
        button(pgettext("button", "Resume"), "habit_resume", habit.id)
        if log.paused
        else button(pgettext("button", "Pause"), "habit_pause", habit.id)
    )
    changes = [pause, button(pgettext("button", "Remove"), "habit_remove", habit.id)]
    views = [button(pgettext("button", "Chart"), "habit_chart", habit.id), all_habits_button()]
    return say(summary(habit, today), "\n\n", _fixed_width("pre", "\n".join(rows)), buttons=[ticks, changes, views])


def _entry(habit: Habit, today: date) -> Text:
    log = habit.log
    strip = " ".join(_marks(log, week, today) for week in progress.last_weeks(log, today, _WEEKS_IN_LIST))
    met = " ✅" if not log.paused and not progress.ticks_needed(log, today) else ""
    return compose(
        bold(habit.name), f": {standing(log, today)}{met}\n", _fixed_width("code", strip), _short_streak(log, today)
    )


def _short_streak(log: HabitLog, today: date) -> str:
    """Return the streak where it is too short for `standing` to name it."""
    length = progress.streak(log, today)
    return f" {_in_a_row(length, log.target.period)}" if length <= 1 else ""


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
