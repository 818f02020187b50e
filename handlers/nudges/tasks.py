"""A task that the user picks: done at once, in the background, or after a confirmation if it writes."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from actions.action import Result
from actions.preferences import allow_tasks
from actions.tools.declare import confirmation_of
from agent.toolbox import Toolbox
from core.errors import Gone, Refusal
from core.events import TextMessage
from core.i18n import _
from core.message import Text, clip, say
from core.tool import AnyTool
from core.user import Caller
from handlers.turn import ButtonHandler, NeedsSlowLane, Turn
from proactive.signals import conversation
from storage import tasks
from storage.ledger import LedgerEntry
from storage.tasks import Task


async def pick(turn: Turn, task_id: int) -> None:
    task = await _offered(turn, task_id)
    if task.kind == "writes":
        turn.reply(confirmation_of(task))
    elif task.kind == "say":
        turn.reply(task.words)
    else:
        await _start(turn, task)


async def run_offered(turn: Turn, entry: LedgerEntry, _target: int) -> None:
    candidates = await conversation.candidates(turn.db, turn.caller)
    if (task := next((each.task for each in candidates if each.occasion == entry.occasion), None)) is None:
        raise Gone
    await _start(turn, task)


async def _start(turn: Turn, task: Task) -> None:
    await tasks.save(turn.db, turn.user.id, replace(task, state="queued", channel=turn.channel), turn.now)
    turn.reply(_("On it.") + await allow_tasks(turn))


async def _confirm(turn: Turn, task_id: int) -> None:
    if (task := await _offered(turn, task_id)).kind != "writes":
        raise Gone
    if turn.progress is None:  # The tool may wait for the network.
        raise NeedsSlowLane
    toolbox, assistant = turn.context.toolbox, turn.context.assistant
    if toolbox.get(task.tool) is None and assistant and assistant.mcp_tools:
        return await _run_guest_tool(turn, task, assistant.mcp_tools)
    outcome = await toolbox.call(task.tool, task.words, turn.caller)
    if outcome.error:
        raise Refusal(outcome.reason or _("That can't be done any more."))
    await tasks.save(turn.db, turn.user.id, replace(task, state="done"), turn.now)
    turn.located = outcome.located
    turn.rewrite(Result(None, outcome.receipt or say(_("That is set already.")), about=outcome.subject))


async def _run_guest_tool(turn: Turn, task: Task, tools: Callable[[Caller], Awaitable[Sequence[AnyTool]]]) -> None:
    """Run a confirmed call to an MCP server. It is marked as done first, so that no crash can repeat it."""
    async with turn.waiting():
        toolbox = Toolbox(turn.db, await tools(turn.caller))
        if toolbox.get(task.tool) is None:
            raise Refusal(_("That server isn't answering just now, so I haven't run it."))
        await tasks.save(turn.db, turn.user.id, replace(task, state="done"), turn.now)
        outcome = await toolbox.call(task.tool, task.words, turn.caller)
    if outcome.error:
        answer = _("That didn't work: {problem}", problem=outcome.error)
    else:
        # Translators: "It" is a server that the user had the bot call.
        answer = _("Done. It answered: {answer}", answer=outcome.content)
    turn.rewrite(Text(clip(answer, 1000), untrusted=True))


async def _decline(turn: Turn, task_id: int) -> None:
    await tasks.save(turn.db, turn.user.id, replace(await _offered(turn, task_id), state="done"), turn.now)
    turn.rewrite(_("All right, I've left it."))


async def _offered(turn: Turn, task_id: int) -> Task:
    for task in await tasks.in_states(turn.db, turn.user.id, "offered"):
        if task.id == task_id:
            return task
    if isinstance(turn.event, TextMessage):
        turn.reply(_("That one is no longer on offer."))
    raise Gone


BUTTONS: dict[str, ButtonHandler] = {"task_yes": _confirm, "task_no": _decline}
