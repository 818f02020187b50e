"""Standing tasks as tools."""

from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from actions import standing_tasks
from actions.action import Result
from actions.context import ActionContext
from actions.tools.declare import ToolList, ask_for_tap
from agent.web.urls import urls_in
from core.base_model import Schema
from core.errors import Refusal
from core.tool import Words
from language.keywords import word_overlap
from storage.standing_tasks import StandingTask, Status

TOOLS = ToolList()
_STATUSES: dict[str, Status] = {"pause": "paused", "resume": "active", "end": "ended"}


class AddArguments(Schema):
    instruction: Annotated[Words, Field(description="What to look up, with any address")]
    when: Annotated[Words, Field(description="In English, like 'every day at 7'")]
    only_if: str = Field("", description="Speak only when this becomes true")


class ChangeArguments(Schema):
    which: Annotated[Words, Field(description="Its number in task_list, or words from it")]
    action: Literal["pause", "resume", "end"]


_ADDS = "Look up the weather, news or a page later or on a schedule, and send it."


@TOOLS.add("task_add", _ADDS, writes=True, ask_first=partial(ask_for_tap, "task_add", _ADDS))
async def _add(ctx: ActionContext, arguments: AddArguments) -> Result[StandingTask]:
    scene = ctx.caller.scene
    if scene and not urls_in(f"{arguments.instruction} {arguments.only_if}") <= scene.addresses:
        raise Refusal("A task may open only an address that the user gave, or that a search returned.")
    return await standing_tasks.add_task(ctx, arguments.instruction, arguments.when, arguments.only_if)


@TOOLS.add("task_change", "Pause, resume or end a standing task.", writes=True, on_request=True)
async def _change(ctx: ActionContext, arguments: ChangeArguments) -> Result[StandingTask]:
    listed, which = await standing_tasks.list_tasks(ctx), arguments.which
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
        raise Refusal(f"Name one task by its number.\n{listed.text}")
    return await standing_tasks.set_task_status(ctx, found[0].id, _STATUSES[arguments.action])


TOOLS.add_action(standing_tasks.list_tasks, "List the standing tasks.", on_request=True)
