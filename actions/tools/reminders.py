"""Reminders as tools. A model passes words, and only the time grammar turns them into a time."""

from dataclasses import replace
from datetime import timedelta
from typing import Annotated, Any, Literal

from pydantic import Field

from actions import reminders as reminder_actions
from actions.action import Result
from actions.context import ActionContext
from actions.reminders import NewReminder
from actions.tools.declare import AWAITS_A_TAP, ToolList, ask_for_tap, ask_with_button, outcome_of
from agenda.reminders import drafts, messages, service
from core.base_model import Schema
from core.errors import Refusal, ZoneNeeded
from core.message import clip
from core.schedule import Schedule
from core.tool import Nothing, Outcome, Words
from core.user import Caller
from language import when
from language.en.place_reminders import read_place_request
from language.keywords import keywords, looks_english, word_overlap
from storage import reminders
from storage.reminders import Reminder

TOOLS = ToolList()
_MAX_LISTED = 25
_ANSWERED_WITHIN = timedelta(days=7)
When = Annotated[Words, Field(description="The user's own time words, in English")]


class SetArguments(Schema):
    task: Words
    when: When


class WhichReminder(Schema):
    which: Annotated[Words, Field(description="Words from its task, or its #number")]


class MoveArguments(WhichReminder):
    """Move a reminder to another time."""

    when: When


class ChangeArguments(WhichReminder):
    when: Words | Literal[""] = Field("", description="The user's own time words, in English")
    task: str = Field("", description="New text, to rename it")
    skip_next: bool = False


@TOOLS.add("reminder_set", "Set a reminder, whenever the user names a task or event with a time.", writes=True)
async def _set(ctx: ActionContext, arguments: SetArguments) -> Result[Reminder] | Outcome:
    task, said, in_task = arguments.task, [arguments.when], when.read(arguments.task, ctx.caller)
    if link := None if in_task.has_time else in_task.slots.goal:  # "Draft the intro for goal 1".
        task, said = in_task.task, [arguments.task, arguments.when]
    if request := read_place_request(arguments.when, ctx.caller, task):
        return await reminder_actions.set_reminder(
            ctx, NewReminder.at_place(replace(request, goal=request.goal or link))
        )
    reading = _read(arguments.when, ctx.caller, when.Slots(goal=link) if link else None)
    if asked := await _ask_if_unsure(ctx, drafts.Draft(tuple(said), task), reading):
        return asked
    assert reading.schedule
    for existing in await reminders.pending(ctx.db, ctx.user_id):  # Models and scripts repeat their calls.
        same_time = (existing.due_at, existing.repeat) == (reading.schedule.first, reading.schedule.repeat)
        if same_time and word_overlap(existing.text, task) == word_overlap(task, existing.text) == 1:
            return Outcome(f"Already set: {_line(existing, ctx.caller)}", stored=True)
    result = await reminder_actions.set_reminder(ctx, NewReminder.at_time(task, reading.schedule, reading))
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
    return await ask_for_tap("reminder_change", "Change a reminder.", ctx, arguments)


@TOOLS.add(
    "reminder_change",
    "Move or rename a reminder, or skip its next turn.",
    writes=True,
    ask_first=_ask_unless_moving,
    basic_arguments=MoveArguments,
)
async def _change(ctx: ActionContext, arguments: ChangeArguments) -> Result[Reminder] | Outcome:
    if [bool(arguments.when), bool(arguments.task), arguments.skip_next].count(True) != 1:
        raise Refusal("Give exactly one of when, task and skip_next. For two changes, call it twice.")
    reminder = await _find(ctx, arguments.which, may_have_come=bool(arguments.when))
    if arguments.task:
        return await reminder_actions.rename_reminder(ctx, reminder, arguments.task.strip())
    if arguments.skip_next:
        return await reminder_actions.skip_reminder(ctx, reminder)
    given = None if reminder.awaits or reminder.status == "fired" else when.slots_at(reminder.due_at, ctx.caller)
    reading = _read(arguments.when, ctx.caller, given)
    if asked := await _ask_if_unsure(ctx, drafts.Draft((arguments.when,), reminder.text, reminder.id), reading, given):
        return asked
    assert reading.schedule
    schedule = service.retimed(reminder, [arguments.when], reading.schedule, ctx.caller)
    return await reminder_actions.move_reminder(ctx, reminder, schedule)


async def _offer_cancel(ctx: ActionContext, arguments: WhichReminder) -> Outcome:
    reminder = await _find(ctx, arguments.which)
    due = messages.when_it_comes(reminder, ctx.caller, brief=True)
    question = f"Shall I cancel “{clip(reminder.text, 200)}”, due {due}?"
    return ask_with_button(question, "cancel", reminder.id, "Yes, cancel it")


@TOOLS.add("reminder_cancel", "Cancel a reminder.", writes=True, ask_first=_offer_cancel)
async def _cancel(ctx: ActionContext, arguments: WhichReminder) -> Result[Reminder]:
    return await reminder_actions.cancel_reminder(ctx, await _find(ctx, arguments.which))


@TOOLS.add("reminder_done", "Tick off a reminder, early or late.", writes=True, on_request=True)
async def _done(ctx: ActionContext, arguments: WhichReminder) -> Result[Reminder]:
    reminder, now = await _find(ctx, arguments.which, may_have_come=True), ctx.caller.now
    # Of a repeat, it is the turn that is nearest in time: one that has come, or the next.
    came = await reminders.last_delivered(ctx.db, ctx.user_id, reminder.id) if reminder.repeat else None
    if came and came.delivered_at and now - came.delivered_at < reminder.due_at - now:
        if came.status == "done":
            next_turn = messages.when_it_comes(reminder, ctx.caller)
            raise Refusal(f"That is ticked off already. Its next turn is {next_turn}.")
        reminder = came
    return await reminder_actions.finish_reminder(ctx, reminder)


async def _ask_if_unsure(
    ctx: ActionContext, draft: drafts.Draft, reading: when.Reading, given: when.Slots | None = None
) -> Outcome | None:
    """Ask the user about a time that is unclear, or is not what they said. Returns None if it can be stored."""
    if reading.ask:
        question, options = reading.ask.question, reading.ask.options
    elif reading.schedule and (options := _times_to_confirm(draft, reading.schedule, ctx.caller, given)):
        question = "Have I got the time right?" if len(options) == 1 else "Which time do you mean?"
    else:
        return None
    options = tuple(replace(option, task="") for option in options)
    return Outcome(AWAITS_A_TAP, await drafts.ask(ctx.db, ctx.caller, replace(draft, options=options), question))


async def _find(ctx: ActionContext, which: str, *, may_have_come: bool = False) -> Reminder:
    """Return the waiting reminder that some words or a number name, or else one that `may_have_come` unanswered."""
    waiting = await reminders.pending(ctx.db, ctx.user_id)
    if not (best := _best_matches(which, waiting)) and may_have_come:
        best = _best_matches(which, await reminders.unanswered(ctx.db, ctx.user_id, ctx.caller.now - _ANSWERED_WITHIN))
    if may_have_come:  # A turn that is snoozed, or still asking to be confirmed, goes before its series.
        best = [each for each in best if each.id not in {other.series_id for other in best}]
    if len(best) == 1:
        return best[0]
    lines = "\n".join(_line(each, ctx.caller) for each in (best or waiting)[:_MAX_LISTED]) or "(none)"
    problem = "Several reminders match" if best else "No reminder matches"
    raise Refusal(f"{problem}. Use the #number, or ask the user:\n{lines}")


def _best_matches(which: str, among: list[Reminder]) -> list[Reminder]:
    words = which.casefold().replace("reminder", "")
    scores = [2 if which.lstrip("#") == str(each.id) else word_overlap(words, each.text) for each in among]
    top = max(scores, default=0)
    return [each for each, score in zip(among, scores, strict=True) if score == top > 0.5]


def _read(words: str, caller: Caller, given: when.Slots | None = None) -> when.Reading:
    reading = when.read_time(words, caller, given=given)
    if reading.needs_zone and not caller.zone_known:
        raise ZoneNeeded
    if reading.ask and reading.ask.passed:
        raise Refusal("That time is in the past, so nothing was stored. Pass the user's own words, or ask them when.")
    if reading.ask and (reading.ask.refusal or (caller.scene is None and reading.has_time)):
        raise Refusal(reading.ask.problem)
    if reading.ask and not (reading.has_time and reading.ask.options):
        raise Refusal(
            "I can't read that time. Restate it in plain English, like 'friday at 5pm', or ask the user when."
        )
    return reading


def _times_to_confirm(
    draft: drafts.Draft, schedule: Schedule, caller: Caller, given: when.Slots | None
) -> tuple[when.TimeOption, ...]:
    """Return the times for the user to confirm, if the model has reworded theirs or dropped a part of it."""
    if caller.scene is None:
        return ()
    message, words = caller.scene.message, " ".join(draft.said[-1].casefold().split())
    heard = when.read(message, caller, given=given)
    if not looks_english(message):
        return (when.TimeOption(schedule),)
    # In "move it to Friday" the grammar alone can't be sure, and offers Friday as its one option.
    offered = heard.ask.options if heard.ask and heard.has_time else ()
    said = heard.schedule or (offered[0].schedule if len(offered) == 1 else None)
    if said == schedule or when.is_whole_time(words, message):
        return ()
    if said:
        return when.TimeOption(said), when.TimeOption(schedule)
    # "Yes, do that" takes its time from what was said before.
    agreed = not heard.has_time and len(keywords(message)) <= 1 and words in caller.scene.earlier.casefold()
    return () if agreed else (when.TimeOption(schedule),)


def _line(reminder: Reminder, caller: Caller) -> str:
    repeat = f", {when.describe(reminder.repeat, caller)}" if reminder.repeat else ""
    return f"#{reminder.id} {clip(reminder.text, 120)}: {messages.when_it_comes(reminder, caller)}{repeat}"
