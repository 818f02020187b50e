"""Starts, ticks, changes and shows habits."""

from dataclasses import replace
from datetime import date, timedelta

from actions.action import Result, action
from actions.context import ActionContext
from actions.undo import ONLY_FOR_UNDO, undone_by
from agenda.habits import lookup, messages, progress
from core.errors import Gone, Refusal
from core.habit_target import Period, Target
from core.i18n import _, ngettext, pgettext
from core.message import Text, bold, button, compose, say, styled
from core.user import Caller
from storage import habits, tick_schedule
from storage.database import Database
from storage.habits import EarlierTarget, Habit, HabitLog, Pause

MAX_HABITS = 20
MAX_NAME_LENGTH = 60
MAX_TIMES: dict[Period, int] = {"day": 20, "week": 7, "month": 28}
MAX_DAYS_BACK = 31


class Unchanged(Gone):
    """The habit is already as it was asked to be."""


async def due_today(db: Database, caller: Caller) -> list[str]:
    """Return a line, such as "Run: 1 of 3 this week", for each habit that a tick today would help to meet."""
    today, stored = caller.local.date(), await habits.list_habits(db, caller.user_id)
    return [f"{each.name}: {messages.tally(each.log, today)}" for each in stored if progress.is_due(each.log, today)]


async def get_habit(ctx: ActionContext, habit_id: int) -> Habit:
    if (habit := await habits.get(ctx.db, ctx.user_id, habit_id)) is None:
        raise Gone(_("That habit is no longer there."))
    return habit


@action(tool="habit_list")
async def list_habits(ctx: ActionContext) -> Result[list[Habit]]:
    stored = await habits.list_habits(ctx.db, ctx.user_id)
    return Result(stored, messages.overview(stored, _today(ctx)))


@action(tool="habit_list")
async def show_habit(ctx: ActionContext, habit_id: int) -> Result[Habit]:
    habit = await get_habit(ctx, habit_id)
    return Result(habit, messages.detail(habit, _today(ctx)), about=habit.subject)


@action(writes=True, tool="habit_add")
async def add_habit(ctx: ActionContext, name: str, target: Target) -> Result[Habit]:
    name = await _checked_name(ctx, name)
    _check_target(target)
    ctx.require_zone()
    habit = await _save(ctx, Habit(0, name, HabitLog(target, _today(ctx)), ctx.caller.now))
    undo_id = await undone_by(ctx, "habits", _undo_key(habit), remove_habit, habit.id)
    done = button(pgettext("button", "Done today"), "habit_done", habit.id, _today(ctx).toordinal(), 0, 1)
    receipt = say(
        "🌱 ",
        # Translators: {target} is a phrase such as “twice a week”.
        styled("{name} is now a habit, {target}.", name=bold(habit.name), target=habit.log.target),
        buttons=[[done, messages.all_habits_button(), button(_("Undo"), "undo", undo_id)]],
    )
    return Result(habit, receipt, undo_id, habit.subject, offers_undo=True)


@action(writes=True, tool="habit_change")
async def tick_habit(ctx: ActionContext, habit_id: int, day: date, up_to: int | None = None) -> Result[Habit]:
    """Add a tick to a day, unless that is full or has `up_to` ticks already."""
    before, today = await get_habit(ctx, habit_id), _today(ctx)
    if not today - timedelta(days=MAX_DAYS_BACK) <= day <= today:
        raise Refusal(
            ngettext(
                "A habit can be ticked for today, or for any of the {count} day before.",
                "A habit can be ticked for today, or for any of the {count} days before.",
                MAX_DAYS_BACK,
            )
        )
    ticks, when = before.log.ticks_on(day), messages.day_name(day, ctx.caller)
    if before.log.is_full(day) or (up_to is not None and ticks >= up_to):
        # Translators: {name} is a habit. {day} is “today”, “yesterday” or “on” with a date.
        raise Unchanged(_("{name} is already ticked {day}.", name=before.name, day=when))
    habit = _with_ticks(before, {day: ticks + 1})
    met = progress.ticks_needed(before.log, day) == 1 and habit.log.target.times > 1
    # Translators: {name} is a habit. {day} is “today”, “yesterday” or “on” with a date.
    news = styled("{name} is ticked {day}.", name=bold(habit.name), day=when)
    praise = " " + _("That meets your target.") if met else ""
    return await _change(ctx, before, habit, compose("✅ ", news, _standing_after(habit, day, today), praise), day)


@action(writes=True, tool="habit_change")
async def untick_habit(ctx: ActionContext, habit_id: int, day: date, down_to: int = 0) -> Result[Habit]:
    """Take a tick off a day, unless that has no more than `down_to`."""
    before, when = await get_habit(ctx, habit_id), messages.day_name(day, ctx.caller)
    if (ticks := before.log.ticks_on(day)) <= down_to:
        # Translators: {name} is a habit. {day} is “today”, “yesterday” or “on” with a date.
        raise Unchanged(_("{name} has no tick to take off {day}.", name=before.name, day=when))
    habit = _with_ticks(before, {day: ticks - 1})
    if ticks > 1:
        # Translators: {name} is a habit. {day} is “today”, “yesterday” or “on” with a date.
        news = styled("{name} has one tick less {day}.", name=bold(habit.name), day=when)
    else:
        # Translators: {name} is a habit. {day} is “today”, “yesterday” or “on” with a date.
        news = styled("{name} is no longer ticked {day}.", name=bold(habit.name), day=when)
    return await _change(ctx, before, habit, compose(news, _standing_after(habit, day, _today(ctx))), day)


@action(writes=True, tool="habit_change")
async def rename_habit(ctx: ActionContext, habit_id: int, name: str) -> Result[Habit]:
    before = await get_habit(ctx, habit_id)
    habit = replace(before, name=await _checked_name(ctx, name, habit_id))
    if habit == before:
        raise Unchanged(_("{name} already has that name.", name=habit.name))
    news = styled("{old} is now called {name}.", old=before.name, name=bold(habit.name))
    return await _change(ctx, before, habit, news)


@action(writes=True, tool="habit_change")
async def set_habit_target(ctx: ActionContext, habit_id: int, target: Target) -> Result[Habit]:
    """Change how often. Past periods keep their own target, unless the kind of period changes too."""
    before, today = await get_habit(ctx, habit_id), _today(ctx)
    _check_target(target)
    if (old := before.log.target) == target:
        # Translators: {target} is a phrase such as “twice a week”.
        raise Unchanged(_("{name} is already {target}.", name=before.name, target=target))
    earlier = (*before.log.earlier_targets, EarlierTarget(old.times, today)) if old.period == target.period else ()
    habit = replace(before, log=replace(before.log, target=target, earlier_targets=earlier))
    standing = messages.standing(habit.log, today)
    # Translators: as in “Run is now twice a week: 1 of 2 this week.”
    news = styled("{name} is now {target}: {standing}.", name=bold(habit.name), target=target, standing=standing)
    return await _change(ctx, before, habit, news)


@action(writes=True, tool="habit_change")
async def pause_habit(ctx: ActionContext, habit_id: int) -> Result[Habit]:
    before = await get_habit(ctx, habit_id)
    if before.log.paused:
        # Translators: {name} is a habit.
        raise Unchanged(_("{name} is already paused.", name=before.name))
    habit = replace(before, log=replace(before.log, pauses=(*before.log.pauses, Pause(_today(ctx)))))
    news = styled(
        "{name} is paused. I won't bring it up, and the time off won't break its streak.", name=bold(habit.name)
    )
    return await _change(ctx, before, habit, compose("⏸ ", news))


@action(writes=True, tool="habit_change")
async def resume_habit(ctx: ActionContext, habit_id: int) -> Result[Habit]:
    before, today = await get_habit(ctx, habit_id), _today(ctx)
    if not before.log.paused:
        # Translators: {name} is a habit.
        raise Unchanged(_("{name} isn't paused.", name=before.name))
    *pauses, last = before.log.pauses
    pauses += [replace(last, last=today)] if last.first < today else []
    habit = replace(before, log=replace(before.log, pauses=tuple(pauses)))
    # Translators: as in “Run is back on: 1 of 2 this week.”
    news = styled("{name} is back on: {standing}.", name=bold(habit.name), standing=messages.standing(habit.log, today))
    return await _change(ctx, before, habit, news)


@action(writes=True, tool="habit_change")
async def remove_habit(ctx: ActionContext, habit_id: int) -> Result[Habit]:
    habit = await get_habit(ctx, habit_id)
    await habits.delete(ctx.db, ctx.user_id, habit.id)
    await tick_schedule.soon(ctx.db, ctx.user_id)
    undo_id = await undone_by(ctx, "habits", _undo_key(habit), restore_habit, habit)
    if habit.log.ticks:
        news = styled("{name} is removed, along with its ticks.", name=bold(habit.name))
    else:
        # Translators: {name} is a habit.
        news = styled("{name} is removed.", name=bold(habit.name))
    return _result(habit, news, undo_id)


@action(writes=True, no_tool=ONLY_FOR_UNDO, no_undo=ONLY_FOR_UNDO)
async def restore_habit(ctx: ActionContext, habit: Habit) -> Result[Habit]:
    """Put a habit back as it was. Days that its ticks don't mention stay as they are stored."""
    try:
        await _checked_name(ctx, habit.name, habit.id)
    except Refusal as refusal:
        raise Gone(_("That can't be undone.") + f" {refusal}") from None
    stored = await habits.get(ctx.db, ctx.user_id, habit.id)
    kept = stored.log.ticks if stored else {}
    habit = await _save(ctx, _with_ticks(habit, kept | habit.log.ticks))
    return Result(habit, say(messages.summary(habit, _today(ctx))), about=habit.subject)


async def _change(
    ctx: ActionContext, before: Habit, after: Habit, news: Text, day: date | None = None
) -> Result[Habit]:
    """Store a change and record its undo, which holds the ticks of no other day than the one that changed."""
    habit = await _save(ctx, replace(after, touched_at=ctx.caller.now))
    earlier = replace(before, log=replace(before.log, ticks={day: before.log.ticks.get(day, 0)} if day else {}))
    return _result(habit, news, await undone_by(ctx, "habits", _undo_key(habit), restore_habit, earlier))


async def _save(ctx: ActionContext, habit: Habit) -> Habit:
    await tick_schedule.soon(ctx.db, ctx.user_id)
    return await habits.save(ctx.db, ctx.user_id, habit)


def _result(habit: Habit, news: Text, undo_id: int) -> Result[Habit]:
    receipt = say(news, buttons=[[messages.all_habits_button(), button(_("Undo"), "undo", undo_id)]])
    return Result(habit, receipt, undo_id, habit.subject, offers_undo=True)


def _with_ticks(habit: Habit, changed: dict[date, int]) -> Habit:
    ticks = {day: count for day, count in sorted((habit.log.ticks | changed).items()) if count}
    return replace(habit, log=replace(habit.log, ticks=ticks))


def _standing_after(habit: Habit, day: date, today: date) -> str:
    """Return a sentence on how a habit stands after a change to one day, or nothing where that is plain."""
    log = habit.log
    if log.paused:
        # Translators: “it” is a habit.
        return " " + _("It is still paused.")
    if log.target.period == "day" and (log.target.times == 1 or day != today):
        length = progress.streak(log, today)
        if length < 2 or not log.is_full(day):
            return ""
        return " " + ngettext("That makes {count} day in a row.", "That makes {count} days in a row.", length)
    # Translators: {standing} is a phrase such as “1 of 3 this week, 4 weeks in a row”.
    return " " + _("You're at {standing}.", standing=messages.standing(log, today))


async def _checked_name(ctx: ActionContext, name: str, habit_id: int = 0) -> str:
    """Return a name as it is to be stored, if it is free and there is room for the habit."""
    name = " ".join(name.split()).strip('"“” ')
    others = await habits.names(ctx.db, ctx.user_id)
    others.pop(habit_id, None)
    if not name:
        raise Refusal(_("A habit needs a name, like this: /habits add run three times a week"))
    if len(name) > MAX_NAME_LENGTH:
        raise Refusal(
            ngettext(
                "A habit's name can have up to {count} character. Try a shorter one.",
                "A habit's name can have up to {count} characters. Try a shorter one.",
                MAX_NAME_LENGTH,
            )
        )
    if same := lookup.exact(others, name):
        raise Refusal(_("{name} is already one of your habits. /habits shows it.", name=others[same]))
    if len(others) >= MAX_HABITS:
        raise Refusal(
            ngettext(
                "You have {count} habit, which is the most that I keep. Remove one first.",
                "You have {count} habits, which is the most that I keep. Remove one first.",
                MAX_HABITS,
            )
        )
    return name[0].upper() + name[1:] if name.split()[0].islower() else name


def _check_target(target: Target) -> None:
    most = MAX_TIMES[target.period]
    if 1 <= target.times <= most:
        return
    if target.period == "day":
        raise Refusal(
            ngettext(
                "A habit can be done from 1 to {count} time a day.",
                "A habit can be done from 1 to {count} times a day.",
                most,
            )
        )
    if target.period == "week":
        limit = ngettext(
            "A habit can be done from 1 to {count} time a week.",
            "A habit can be done from 1 to {count} times a week.",
            most,
        )
    else:
        limit = ngettext(
            "A habit can be done from 1 to {count} time a month.",
            "A habit can be done from 1 to {count} times a month.",
            most,
        )
    hint = _("For more, count by the day, like “twice a day”.")
    raise Refusal(f"{limit} {hint}" if target.times else limit)


def _undo_key(habit: Habit) -> str:
    return f"habit {habit.id}"


def _today(ctx: ActionContext) -> date:
    return ctx.caller.local.date()
