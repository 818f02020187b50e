"""The goal commands and their buttons."""

from agenda import when
from agenda.goals import book, cards
from core.errors import Refusal, ZoneNeeded
from handlers.parsing import split_word
from handlers.turn import STALE, Action, Command, Turn
from storage import goals

_USAGE = """\
Add a goal like this: /goal add Write the report by {year}-03-01
See one with /goal show 1, or all with /goals."""


async def _goal(turn: Turn, argument: str) -> None:
    verb, rest = split_word(argument)
    if verb == "add" and rest:
        await _add(turn, rest)
    elif verb == "list":
        await _list(turn, rest)
    elif verb == "show" and rest.isdecimal() and len(rest) < 10:
        await _show(turn, int(rest))
    else:
        raise Refusal(_USAGE.format(year=turn.caller.local.year + 1))


async def _add(turn: Turn, text: str) -> None:
    if not turn.caller.zone_known:
        raise ZoneNeeded
    reading = when.read(text, turn.speaker, deadline=True)
    if reading.slots.repeats or not reading.has_time:  # "Run every day" has no deadline.
        reading = when.Reading(text)
    if reading.ask:
        problem = reading.ask.question.removesuffix(when.WHEN).strip()
        raise Refusal(f"{problem} Nothing is stored yet: send the goal again with a date such as “by 1 March”.")
    if not reading.task:
        raise Refusal("What is the goal? Put it before the date: /goal add Write the report by tomorrow")
    deadline = reading.schedule.first if reading.schedule else None
    turn.reply(cards.plan(await book.add(turn.db, turn.speaker, reading.task, deadline), turn.caller))


async def _list(turn: Turn, _: str) -> None:
    turn.reply(cards.overview(await goals.active(turn.db, turn.user.id), turn.caller))


async def _show(turn: Turn, number: int) -> None:
    goal = await goals.by_number(turn.db, turn.user.id, number)
    if goal is None:
        raise Refusal(f"You have no goal {number}. /goals lists yours.")
    turn.reply(cards.plan(goal, turn.caller))


async def _step_done(turn: Turn, step_id: int) -> None:
    if goal := await book.finish_step(turn.db, turn.caller, step_id):
        turn.toast = "Step done." if goal.next_step else "That was the last step. Well done!"
        turn.rewrite(cards.plan(goal, turn.caller))
    else:
        turn.toast = STALE


async def _undo(turn: Turn, goal_id: int) -> None:
    goal = await goals.get(turn.db, turn.user.id, goal_id)
    if goal is None or goal.progress:
        turn.toast = "That can't be undone any more."
        return
    await goals.delete(turn.db, turn.user.id, goal_id)
    turn.rewrite(f"Undone: “{goal.title}” is not a goal.")


COMMANDS = (
    Command("goal", "plan a goal: /goal add Write the report by tomorrow", _goal),
    Command("goals", "your goals, with progress and next steps", _list),
)
ACTIONS: dict[str, Action] = {"goal": _show, "step": _step_done, "goal_undo": _undo}
