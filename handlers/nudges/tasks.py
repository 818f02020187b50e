"""A task that the user picks: done at once, in the background, or after a confirmation if it writes."""

from dataclasses import replace

from core.errors import Refusal
from core.events import TextMessage
from core.message import button, say
from handlers.turn import STALE, ButtonHandler, Turn
from proactive.signals import conversation
from storage import tasks, users
from storage.ledger import LedgerEntry
from storage.tasks import Task


async def pick(turn: Turn, task_id: int) -> None:
    if (task := await _offered(turn, task_id)) is None:
        return
    if task.kind == "writes":
        question = f"{task.title}. Shall I?"
        turn.reply(
            say(question, buttons=[[button("Yes, confirm", "task_yes", task.id), button("No", "task_no", task.id)]])
        )
    elif task.kind == "say":
        turn.reply(task.words)
    else:
        await _start(turn, task)


async def run_offered(turn: Turn, entry: LedgerEntry, _: int) -> None:
    found = [
        each.task for each in await conversation.candidates(turn.db, turn.caller) if each.occasion == entry.occasion
    ]
    if found and found[0]:
        await _start(turn, found[0])
    else:
        turn.toast = STALE


async def allow(turn: Turn) -> str:
    """Returns what to tell the user, if this is news."""
    if turn.user.preferences.tasks:
        return ""
    await users.set_preferences(turn.db, turn.user.id, replace(turn.user.preferences, tasks=True))
    return " I may now look things up in the background; “/settings tasks off” stops that."


async def _start(turn: Turn, task: Task) -> None:
    await tasks.save(turn.db, turn.user.id, replace(task, state="queued", channel=turn.channel), turn.now)
    turn.reply(f"On it.{await allow(turn)}")


async def _confirm(turn: Turn, task_id: int) -> None:
    if (task := await _offered(turn, task_id)) is None or task.kind != "writes":
        return
    outcome = await turn.context.toolbox.call(task.tool, task.words, turn.caller)
    if outcome.error:
        raise Refusal("That can't be done any more.")
    await tasks.save(turn.db, turn.user.id, replace(task, state="done"), turn.now)
    turn.rewrite(outcome.receipt or "That is set already.", about=outcome.subject)


async def _decline(turn: Turn, task_id: int) -> None:
    if await _offered(turn, task_id):
        turn.rewrite("All right, I've left it.")


async def _offered(turn: Turn, task_id: int) -> Task | None:
    task = next((each for each in await tasks.in_states(turn.db, turn.user.id, "offered") if each.id == task_id), None)
    if task is None and isinstance(turn.event, TextMessage):
        turn.reply("That one is no longer on offer.")
    turn.toast = "" if task else STALE
    return task


BUTTONS: dict[str, ButtonHandler] = {"task_yes": _confirm, "task_no": _decline}
