"""Reminders as tools. A model passes words, and only the time grammar turns them into a time."""

import re
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from actions import reminder_pauses
from actions import reminders as reminder_actions
from actions.action import Result
from actions.context import ActionContext
from actions.place_reminders import with_goal
from actions.reminders import NewReminder
from actions.tools.declare import AWAITS_A_TAP, ToolList, ask_for_tap, ask_with_button, outcome_of
from agenda.reminders import drafts, messages, search, service
from core.base_model import Schema
from core.errors import ModelAdvice, Refusal, ZoneNeeded
from core.i18n import ENGLISH, _, speaking
from core.message import clip
from core.schedule import Schedule
from core.tool import Nothing, Outcome, Words
from core.user import Caller
from language import when
from language.answers import is_everyday_words
from language.classifier import classify
from language.en.place_reminders import read_place_change, read_place_request
from language.en.timers import read_pause_end
from language.english import is_plainly_english
from language.intents import IntentKind
from language.keywords import word_overlap
from language.splitting import clauses
from storage import reminders
from storage.reminders import Reminder, ReminderKind

TOOLS = ToolList()
_MAX_LISTED = 25
When = Annotated[Words, Field(description="The user's own time words, in English")]


class SetArguments(Schema):
    task: Words
    when: When


class SetOrRingArguments(Schema):
    task: Words | Literal[""] = Field("", description="Omit for a timer or alarm")
    when: When


class OneOrAll(Schema):
    which: Words | Literal[""] = Field("", description="Words from its task, or its #number. Omit for all")


class PauseArguments(OneOrAll):
    until: When


class WhichReminder(Schema):
    which: Annotated[Words, Field(description="Words from its task, or its #number")]


class MoveArguments(WhichReminder):
    """Move a reminder to another time."""

    when: When


class ChangeArguments(WhichReminder):
    when: Words | Literal[""] = Field("", description="The user's own time words, in English")
    task: str = Field("", description="New text, to rename it")
    skip_next: bool = False


@TOOLS.add(
    "reminder_set",
    "Set a reminder, whenever the user names a task or event with a time.",
    writes=True,
    basic_arguments=SetArguments,
)
async def _set(ctx: ActionContext, arguments: SetOrRingArguments) -> Result[Reminder] | Outcome:
    task, said, in_task = arguments.task, [arguments.when], when.read(arguments.task, ctx.caller)
    if link := None if in_task.has_time else in_task.slots.goal:  # "Draft the intro for goal 1".
        task, said = in_task.task, [arguments.task, arguments.when]
    if task and (request := read_place_request(arguments.when, ctx.caller, task)):
        return await reminder_actions.set_reminder(ctx, NewReminder.at_place(with_goal(request, link, ctx.caller)))
    reading = _read(arguments.when, ctx.caller, when.Slots(goal=link) if link else None)
    kind: ReminderKind = "reminder" if task else "alarm" if reading.needs_zone else "timer"
    if reminder_actions.UNTITLED.get(task.strip().casefold(), kind) == "alarm":
        reading = _as_alarm(arguments.when, reading, ctx.caller, None)
    if asked := await _ask_if_unsure(ctx, drafts.Draft(tuple(said), task, kind=kind), reading):
        return asked
    assert reading.schedule
    new = NewReminder.at_time(task, reading.schedule, reading, kind)
    for existing in await reminders.pending(ctx.db, ctx.user_id):  # Models and scripts repeat their calls.
        same_time = (existing.due_at, existing.repeat) == (reading.schedule.first, reading.schedule.repeat)
        if same_time and word_overlap(existing.text, new.task) == word_overlap(new.task, existing.text) == 1:
            return Outcome(f"Already set: {_line(existing, ctx.caller)}", stored=True)
    result = await reminder_actions.set_reminder(ctx, new)
    return outcome_of(result, f"Set: {_line(result.value, ctx.caller)}")


@TOOLS.add("reminder_list", "List the user's reminders.")
async def _list(ctx: ActionContext, arguments: Nothing) -> Outcome:
    page = (await reminder_actions.list_reminders(ctx, size=_MAX_LISTED)).value
    lines = [_line(each, ctx.caller) for each in page.shown]
    more = [f"…and {page.total - len(lines)} later ones."] if page.total > len(lines) else []
    return Outcome("\n".join(lines + more) or "The user has no reminders.")


async def _ask_unless_moving(ctx: ActionContext, arguments: ChangeArguments) -> Result[Any] | Outcome:
    if arguments.when:
        return await _change(ctx, arguments)
    return await ask_for_tap("reminder_change", ctx, arguments)


@TOOLS.add(
    "reminder_change",
    "Move or rename a reminder, or skip its next turn.",
    writes=True,
    ask_first=_ask_unless_moving,
    basic_arguments=MoveArguments,
)
async def _change(ctx: ActionContext, arguments: ChangeArguments) -> Result[Reminder] | Outcome:
    if [bool(arguments.when), bool(arguments.task), arguments.skip_next].count(True) != 1:
        raise ModelAdvice("Give exactly one of when, task and skip_next. For two changes, call it twice.")
    reminder = await _find(ctx, arguments.which)
    if arguments.task:
        return await reminder_actions.rename_reminder(ctx, reminder, arguments.task.strip())
    if arguments.skip_next:
        return await reminder_actions.skip_reminder(ctx, reminder)
    # A turn that is snoozed, or still asking to be confirmed, goes before its series.
    reminder = next(
        (each for each in await reminders.open_turns(ctx.db, reminder.id) if each.status == "pending"), reminder
    )
    if request := read_place_change(arguments.when, ctx.caller, reminder.text):
        turn = await search.open_turn(ctx.db, ctx.caller, reminder)
        return await reminder_actions.move_reminder_to_place(ctx, turn, request)
    given = when.slots_at(reminder.due_at, ctx.caller) if reminder.timed and reminder.status == "pending" else None
    reading = _read(arguments.when, ctx.caller, given)
    if reminder.kind == "alarm":
        reading = _as_alarm(arguments.when, reading, ctx.caller, given)
    if asked := await _ask_if_unsure(ctx, drafts.Draft((arguments.when,), reminder.text, reminder.id), reading, given):
        return asked
    assert reading.schedule
    schedule = service.retimed(reminder, [arguments.when], reading.schedule, ctx.caller)
    return await reminder_actions.move_reminder(ctx, reminder, schedule)


async def _offer_cancel(ctx: ActionContext, arguments: WhichReminder) -> Outcome:
    reminder = await _find(ctx, arguments.which)
    due = messages.when_it_comes(reminder, ctx.caller, brief=True)
    question = _("Shall I cancel “{title}”, due {when}?", title=clip(reminder.text, 200), when=due)
    return ask_with_button(question, "cancel", reminder.id, _("Yes, cancel it"))


@TOOLS.add("reminder_cancel", "Cancel a reminder.", writes=True, ask_first=_offer_cancel)
async def _cancel(ctx: ActionContext, arguments: WhichReminder) -> Result[Reminder]:
    return await reminder_actions.cancel_reminder(ctx, await _find(ctx, arguments.which))


@TOOLS.add("reminder_done", "Tick off a reminder, early or late.", writes=True, on_request=True)
async def _done(ctx: ActionContext, arguments: WhichReminder) -> Result[Reminder]:
    reminder = await _one_of(ctx, await search.find(ctx.db, ctx.caller, arguments.which))
    return await reminder_actions.finish_reminder(ctx, await search.turn_to_tick(ctx.db, ctx.caller, reminder))


@TOOLS.add("reminder_log", "Show when a reminder was done or missed, as for “did I take it today?”", on_request=True)
async def _log(ctx: ActionContext, arguments: WhichReminder) -> Result[list[Reminder]]:
    matches = await search.find(ctx.db, ctx.caller, arguments.which, or_done=True)
    return await reminder_actions.show_reminder_log(ctx, await _one_of(ctx, search.distinct(matches)))


@TOOLS.add("reminder_pause", "Pause one reminder, or all, until a date.", writes=True, on_request=True)
async def _pause(ctx: ActionContext, arguments: PauseArguments) -> Result[int]:
    ctx.require_zone()
    until = read_pause_end(arguments.until, ctx.caller)
    return await reminder_pauses.pause_reminders(ctx, until, await _one_or_all(ctx, arguments.which))


@TOOLS.add("reminder_resume", "End the pause of one reminder, or of all.", writes=True, on_request=True)
async def _resume(ctx: ActionContext, arguments: OneOrAll) -> Result[int]:
    return await reminder_pauses.resume_reminders(ctx, await _one_or_all(ctx, arguments.which))


async def _one_or_all(ctx: ActionContext, which: str) -> Reminder | None:
    return None if search.means_all(which) else await _find(ctx, which)


async def _ask_if_unsure(
    ctx: ActionContext, draft: drafts.Draft, reading: when.Reading, given: when.Slots | None = None
) -> Outcome | None:
    """Ask the user about a time that is unclear, or is not what they said. Returns None if it can be stored."""
    if reading.ask:
        question, options = reading.ask.question, reading.ask.options
    elif reading.schedule and (options := _times_to_confirm(draft, reading.schedule, ctx.caller, given)):
        question = _("Have I got the time right?") if len(options) == 1 else _("Which time do you mean?")
    else:
        return None
    options = tuple(replace(option, task="") for option in options)
    return Outcome(AWAITS_A_TAP, await drafts.ask(ctx.db, ctx.caller, replace(draft, options=options), question))


async def _find(ctx: ActionContext, which: str) -> Reminder:
    """Return the reminder that some words or a number name. One that is waiting goes before one that has come."""
    return await _one_of(ctx, search.waiting_first(await search.find(ctx.db, ctx.caller, which)))


async def _one_of(ctx: ActionContext, matches: list[Reminder]) -> Reminder:
    if len(matches) == 1:
        return matches[0]
    shown = matches[:_MAX_LISTED] or await reminders.pending(ctx.db, ctx.user_id, _MAX_LISTED)
    lines = "\n".join(_line(each, ctx.caller) for each in shown) or "(none)"
    problem = "Several reminders match" if matches else "No reminder matches"
    raise ModelAdvice(f"{problem}. Use the #number, or ask the user:\n{lines}")


def _read(words: str, caller: Caller, given: when.Slots | None = None) -> when.Reading:
    reading = when.read_time(words, caller, given=given)
    if reading.needs_zone and not caller.zone_known:
        raise ZoneNeeded
    if reading.ask and reading.ask.passed:
        raise ModelAdvice(
            "That time is in the past, so nothing was stored. Pass the user's own words, or ask them when."
        )
    if reading.ask and (reading.ask.refusal or (caller.scene is None and reading.has_time)):
        raise Refusal(reading.ask.problem)
    untranslated = caller.scene and not (is_plainly_english(caller.scene.message, caller) or is_everyday_words(words))
    if reading.ask and (untranslated or not (reading.has_time and reading.ask.options)):
        raise ModelAdvice(
            "I can't read that time. Put all of the user's time words into plain English, or ask them when."
        )
    return reading


def _as_alarm(words: str, reading: when.Reading, caller: Caller, given: when.Slots | None) -> when.Reading:
    alarm = drafts.read_for_alarm(words, caller, given=given)
    return alarm if alarm.schedule else reading


def _times_to_confirm(
    draft: drafts.Draft, schedule: Schedule, caller: Caller, given: when.Slots | None
) -> tuple[when.TimeOption, ...]:
    """Return the times for the user to confirm, if the model's conflicts with theirs or drops a part of it."""
    if caller.scene is None:
        return ()
    message, words = caller.scene.message, " ".join(draft.said[-1].casefold().split())
    if not is_plainly_english(message, caller):
        clocks = " ".join(re.findall(r"\b\d\d?:\d\d\b", message))  # Any other number may be no time, or "a quarter to".
        return (when.TimeOption(schedule),) if _numbers_differ(words, clocks) else ()
    said = [each for part in {message, *clauses(message)} if (each := _schedule_in(part, caller, given))]
    if schedule in said or when.is_whole_time(words, message):
        return ()
    if len(set(said)) == 1:
        return when.TimeOption(said[0]), when.TimeOption(schedule)
    # With several times, each may borrow its day from another. With none, a remark is no reason for a reminder.
    conflicts = _numbers_differ(words, message) if said else classify(message)[IntentKind.REMARK] >= 0.9
    return (when.TimeOption(schedule),) if conflicts else ()


def _schedule_in(text: str, caller: Caller, given: when.Slots | None) -> Schedule | None:
    heard = when.read(text, caller, given=given)
    # In "move it to Friday" the grammar alone can't be sure, and offers Friday as its one option.
    offered = heard.ask.options if heard.ask and heard.has_time else ()
    return heard.schedule or (offered[0].schedule if len(offered) == 1 else None)


def _numbers_differ(words: str, message: str) -> bool:
    """Whether the model's time and the user's words both have numbers, and none in common. 19 is as good as 7."""
    ours, theirs = (
        {int(each) % 12 for each in re.findall(r"(?<![\d:])\d{1,2}(?!\d)", text)} for text in (words, message)
    )
    return bool(ours and theirs) and not ours & theirs


def _line(reminder: Reminder, caller: Caller) -> str:
    """Return a reminder as a model or a script reads it."""
    with speaking(ENGLISH):
        repeat = f", {when.describe(reminder.repeat, caller)}" if reminder.repeat else ""
        pause = f" (paused until {end})" if (end := messages.paused_until(reminder, caller)) else ""
        return f"#{reminder.id} {clip(reminder.text, 120)}: {messages.when_it_comes(reminder, caller)}{repeat}{pause}"
