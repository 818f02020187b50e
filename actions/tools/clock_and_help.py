"""The clock and the help as tools. Neither is needed every day, so a model has to ask for them."""

from typing import Any

from actions.action import Result
from actions.clock import tell_time
from actions.context import ActionContext
from actions.help import show_help
from actions.tools.declare import ToolList
from core.base_model import Schema

TOOLS = ToolList()


class ClockArguments(Schema):
    place: str = ""
    when: str = ""


class HelpArguments(Schema):
    topic: str = ""


@TOOLS.add("clock", "The time or a date, here or in a place.", outside=True, on_request=True)
async def _clock(ctx: ActionContext, arguments: ClockArguments) -> Result[Any]:
    return await tell_time(ctx, arguments.place, arguments.when)


@TOOLS.add("help", "What the bot can do, in all or on one topic.", on_request=True)
async def _help(ctx: ActionContext, arguments: HelpArguments) -> Result[Any]:
    return await show_help(ctx, arguments.topic)
