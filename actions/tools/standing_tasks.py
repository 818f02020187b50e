"""Standing tasks as tools."""

from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from actions import standing_tasks
from actions.action import Result
from actions.context import ActionContext
from actions.tools.declare import ToolList, ask_for_tap, ask_with_button
from agent.web.urls import urls_in
from core.base_model import Schema
from core.errors import ModelAdvice
from core.i18n import _
from core.tool import Outcome, Words
from language.keywords import word_overlap
from storage.standing_tasks import StandingTask, Status

TOOLS = ToolList()
_STATUSES: dict[str, Status] = {"pause": "paused", "resume": "active", "end": "ended"}


class AddArguments(Schema):
    instruction: Annotated[Words, Field(description="What to look up, with any address")]
    when: Annotated[Words, Field(description="In English, like 'every day at 7'")]
    only_if: str = Field("", description="Speak only once this is true")


class ChangeArguments(Schema):
    which: Annotated[Words, Field(description="Its number in task_list, or words from it")]
    action: Literal["pause", "resume", "end", "move"]
    when: str = Field("", description="To move it: its whole new schedule, like 'every day at 6:45'")


@TOOLS.add(
    "task_add",
    "Send the weather, news or a page on a schedule.",
    writes=True,
    ask_first=partial(ask_for_tap, "task_add"),
)
async def _add(ctx: ActionContext, arguments: AddArguments) -> Result[StandingTask]:
    scene = ctx.caller.scene
    if scene and not urls_in(f"{arguments.instruction} {arguments.only_if}") <= scene.addresses:
        raise ModelAdvice("A task may open only an address that the user gave, or that a search returned.")
    return await standing_tasks.add_task(ctx, arguments.instruction, arguments.when, arguments.only_if)


async def _ask_before_ending(ctx: ActionContext, arguments: ChangeArguments) -> Result[StandingTask] | Outcome:
    if arguments.action != "end":
        return await _change(ctx, arguments)
    task = await _named(ctx, arguments.which)
    return ask_with_button(_("End “{title}”?", title=standing_tasks.title(task)), "standing_end", task.id)


@TOOLS.add(
    "task_change",
    "Pause, resume, move or end a standing task.",
    writes=True,
    on_request=True,
    ask_first=_ask_before_ending,
)
async def _change(ctx: ActionContext, arguments: ChangeArguments) -> Result[StandingTask]:
    task = await _named(ctx, arguments.which)
    if arguments.action != "move":
        return await standing_tasks.set_task_status(ctx, task.id, _STATUSES[arguments.action])
    schedule = standing_tasks.read_schedule(arguments.when, ctx.caller)
    if task.repeat and not schedule.repeat:
        raise ModelAdvice("That task repeats. Give its whole new schedule, as in “every day at 6:45”.")
    return await standing_tasks.move_task(ctx, task.id, schedule)


async def _named(ctx: ActionContext, which: str) -> StandingTask:
    listed = await standing_tasks.list_tasks(ctx)
    found = [
        each
        for number, each in enumerate(listed.value, 1)
        if (
            which == str(number)
            if which.isdecimal()
            else word_overlap(which, f"{each.instruction} {each.only_if}") > 0.5
        )
    ]
    if len(found) != 1:
        raise ModelAdvice(f"Name one task by its number.\n{listed.text}")
    return found[0]


TOOLS.add_action(standing_tasks.list_tasks, "List the standing tasks.", on_request=True)
