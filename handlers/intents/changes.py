"""Carries out a change to one stored thing, by calling the action for its kind."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from actions import commitments, goals, habits, lists, reminders, steps
from actions.action import Result
from actions.commitment_changes import change_commitment, skip_commitment
from actions.reminder_pauses import pause_reminders, resume_reminders
from actions.sent_reminders import unsend_reminder
from agenda.commitments import dates, moves
from agenda.goals.parse import deadline_from
from agenda.lists import lookup
from agenda.reminders import search
from agenda.reminders.drafts import Draft
from core.errors import Gone, Refusal
from core.events import TextMessage
from core.i18n import _, lazy
from core.schedule import Schedule, wall_time
from handlers import household
from handlers.intents import ask, event_moves
from handlers.intents.one_receipt import do_each
from handlers.reminders import clarify, pauses
from handlers.turn import Turn
from language import when
from language.en.habits import find_day
from language.en.shifts import move_words
from language.en.timers import read_pause_end, split_pause
from language.intents import Intent, Thing
from language.intents import IntentKind as Kind
from language.when.which_day import shifted
from storage import goals as stored_goals
from storage import reminders as stored_reminders
from storage.commitments import Commitment
from storage.goals import GoalStatus
from storage.reminders import Reminder

_GONE = lazy("That has changed since, or is gone.")
_GOAL_STATUSES: dict[Kind, GoalStatus] = {
    Kind.CANCEL: "archived",
    Kind.FINISH: "done",
    Kind.PAUSE: "paused",
    Kind.RESUME: "active",
}


async def change(turn: Turn, intent: Intent, thing: Thing) -> None:
    """Make the change that an intent asks for. The reader has checked that it applies to this kind of thing."""
    if result := await _BY_KIND.get(thing.kind, _reminder)(turn, intent, thing):
        turn.reply(result)


async def pause(turn: Turn, intent: Intent, reminder: Reminder | None) -> Result[int] | None:
    """Pause one reminder or all, or ask for how long if the words give no end."""
    if not (end := _pause_end(turn, intent.when)):
        await pauses.ask_how_long(turn, reminder.id if reminder else 0)
        await ask.listen_for(turn, replace(intent, missing="when"))
        return None
    turn.require_zone()
    return await pause_reminders(turn, read_pause_end(end, turn.speaker), reminder)


def _pause_end(turn: Turn, words: str) -> str:
    """Return the words for a pause's end, which may have been given as just "Friday" or "3 weeks"."""
    if end := split_pause(words)[1]:
        return end
    if words and when.read_time(f"in {words}", turn.speaker).slots.delay:
        return f"for {words}"
    return f"until {words}" if words and isinstance(turn.event, TextMessage) and turn.event.text == words else ""


async def _reminder(turn: Turn, intent: Intent, thing: Thing) -> Result[Any] | None:
    reminder = await stored_reminders.get(turn.db, turn.user.id, thing.id)
    if reminder is None or reminder.status == "cancelled":
        raise Gone(_(_GONE))
    match intent.kind:
        case Kind.CANCEL | Kind.SKIP if reminder.repeat and (thing.turn or intent.kind == Kind.SKIP):
            return await reminders.skip_reminder(turn, reminder, thing.turn, thing.periods)
        case Kind.CANCEL | Kind.SKIP:
            return await reminders.cancel_reminder(turn, reminder)
        case Kind.FINISH:
            return await reminders.finish_reminder(turn, await search.turn_to_tick(turn.db, turn.caller, reminder))
        case Kind.RENAME:
            return await reminders.rename_reminder(turn, reminder, intent.new)
        case Kind.PAUSE:
            return await pause(turn, intent, reminder)
        case Kind.RESUME:
            return await resume_reminders(turn, reminder)
    if thing.turn and thing.turn != reminder.due_at:
        raise Refusal(
            _("Of a repeat I can move only the next turn. I can skip a later one, and you can set one in its place.")
        )
    return await _move_reminder(turn, intent, reminder)


async def _move_reminder(turn: Turn, intent: Intent, reminder: Reminder) -> Result[Any] | None:
    words, zone = _new_time(turn, intent), turn.caller.zone
    if await event_moves.move_if_meant(turn, intent, reminder, words):
        return None
    if (shift := moves.shift(words, turn.speaker)) and reminder.timed:
        length, start = shift[0], max(reminder.due_at, turn.sent_at).astimezone(zone)
        moved = wall_time(shifted(start.date(), length), start.time(), zone) + timedelta(seconds=length.seconds)
        if moved <= turn.now:
            raise Refusal(_("That would be in the past, so I haven't moved it."))
        return await reminders.move_reminder(turn, reminder, Schedule(moved))
    draft = Draft((words,), reminder.text, reminder.id, keep_time=not reminder.alerts)
    await clarify.proceed(turn, draft, await clarify.read_draft(turn, draft))
    return None


async def _commitment(turn: Turn, intent: Intent, thing: Thing) -> Result[Any] | None:
    found = await commitments.open_commitment(turn, thing.id)
    if found.repeat and intent.kind in (Kind.CANCEL, Kind.SKIP) and (thing.turn or intent.kind == Kind.SKIP):
        await _skip_turns(turn, found, thing)
        return None
    match intent.kind:
        case Kind.CANCEL | Kind.SKIP:
            return await commitments.cancel_commitment(turn, found.id)
        case Kind.FINISH:
            return await commitments.finish_commitment(turn, found.id)
        case Kind.RENAME:
            return await commitments.rename_commitment(turn, found.id, intent.new)
    if thing.turn and thing.turn != thing.at:
        raise Refusal(
            _("Of a repeat I can move only the next turn. I can skip a later one, and you can add one in its place.")
        )
    return await change_commitment(turn, found, "move", _new_time(turn, intent), turn.speaker)


async def _skip_turns(turn: Turn, found: Commitment, thing: Thing) -> None:
    """Skip a commitment's next turn, and those after it that lie in the days that were named."""

    async def skip() -> None:
        turn.reply(result := await skip_commitment(turn, found, thing.turn))
        for _turn in range(ask.MAX_AT_ONCE):
            following = dates.in_hand(result.value, turn.caller) if result.value.status == "open" else None
            if not (following and any(start <= following.at < end for start, end in thing.periods)):
                break
            turn.reply(result := await skip_commitment(turn, result.value))

    await do_each(turn, [skip])


async def _item(turn: Turn, intent: Intent, thing: Thing) -> Result[Any]:
    item = await lookup.item_by_id(turn.db, turn.user.id, thing.id)
    match intent.kind:
        case Kind.CANCEL | Kind.LIST_REMOVE:
            return await lists.remove_items(turn, [item])
        case Kind.FINISH | Kind.LIST_TICK:
            return await lists.tick_items(turn, [item])
        case Kind.RENAME:
            return await lists.rename_item(turn, item, intent.new)
    turn.require_zone()
    if (schedule := when.read_time(_new_time(turn, intent), turn.speaker).schedule) is None:
        raise Refusal(_("I can't read that as a time for it. Try one such as “Friday 3pm”."))
    return await lists.time_item(turn, item, schedule)


async def _list(turn: Turn, intent: Intent, thing: Thing) -> Result[Any]:
    target = await lookup.list_by_id(turn.db, turn.user.id, thing.id)
    if intent.kind == Kind.RENAME:
        return await lists.rename_list(turn, target, intent.new)
    return await (
        lists.clear_list(turn, target, only_ticked=False)
        if intent.kind == Kind.LIST_CLEAR
        else lists.delete_list(turn, target)
    )


async def _habit(turn: Turn, intent: Intent, thing: Thing) -> Result[Any]:
    if intent.kind == Kind.FINISH:
        return await habits.tick_habit(turn, thing.id, find_day(intent.when, turn.speaker) or turn.speaker.local.date())
    if intent.kind == Kind.RENAME:
        return await habits.rename_habit(turn, thing.id, intent.new)
    switches = {Kind.CANCEL: habits.remove_habit, Kind.PAUSE: habits.pause_habit, Kind.RESUME: habits.resume_habit}
    return await switches[intent.kind](turn, thing.id)


async def _goal(turn: Turn, intent: Intent, thing: Thing) -> Result[Any]:
    if (goal := await stored_goals.get(turn.db, turn.user.id, thing.id)) is None:
        raise Gone(_(_GONE))
    match intent.kind:
        case Kind.RENAME:
            return await goals.rename_goal(turn, goal, intent.new)
        case Kind.MOVE:
            return await goals.replan_goal(turn, goal, _new_deadline(turn, intent, thing))
        case Kind.STEP_ADD:
            added = await steps.add_step(turn, goal, intent.new)
            if not intent.when:
                return added
            goal = added.value.goal
            return await steps.date_step(turn, goal, goal.steps[-1], _new_deadline(turn, intent, thing))
    return await goals.set_goal_status(turn, goal, _GOAL_STATUSES[intent.kind])


async def _step(turn: Turn, intent: Intent, thing: Thing) -> Result[Any]:
    if (goal := await stored_goals.of_step(turn.db, turn.user.id, thing.id)) is None:
        raise Gone(_(_GONE))
    step = next(each for each in goal.steps if each.id == thing.id)
    if intent.kind == Kind.RENAME:
        return await steps.rename_step(turn, goal, step, intent.new)
    if intent.kind == Kind.MOVE:
        return await steps.date_step(turn, goal, step, _new_deadline(turn, intent, thing))
    return await steps.mark_step(turn, goal, step, "done" if intent.kind == Kind.FINISH else "skipped")


async def _sent(turn: Turn, intent: Intent, thing: Thing) -> Result[Any] | None:
    if intent.kind == Kind.CANCEL:
        return await unsend_reminder(turn, thing.id)
    words = _new_time(turn, intent) if intent.kind == Kind.MOVE else ""
    await do_each(turn, [partial(household.send_anew, turn, thing.id, words, intent.new)])
    return None


def _new_time(turn: Turn, intent: Intent) -> str:
    return move_words(intent.when, intent.text.replace(intent.what, ""), turn.speaker)


def _new_deadline(turn: Turn, intent: Intent, thing: Thing) -> datetime:
    words = _new_time(turn, intent)
    if thing.at and (shift := moves.shift(words, turn.speaker)):
        words = shifted(thing.at.astimezone(turn.caller.zone).date(), shift[0]).isoformat()
    deadline = deadline_from(words.removeprefix("by "), turn.speaker)
    assert deadline
    return deadline


_BY_KIND: dict[str, Callable[[Turn, Intent, Thing], Awaitable[Result[Any] | None]]] = {
    "commitment": _commitment,
    "sent": _sent,
    "item": _item,
    "list": _list,
    "habit": _habit,
    "goal": _goal,
    "step": _step,
}
