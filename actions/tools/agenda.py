"""The agenda and overdue reminders as tools."""

from typing import Any, Literal

from actions import agenda
from actions.action import Result
from actions.context import ActionContext
from actions.tools.declare import ToolList
from core.base_model import Schema
from language.when.periods import days_meant

TOOLS = ToolList()


class PeriodArguments(Schema):
    when: str = ""


class OverdueArguments(PeriodArguments):
    action: Literal["move", "drop"]


@TOOLS.add("agenda_show", "Everything on a day or in a period, and what is overdue.", outside=True)
async def _show(ctx: ActionContext, arguments: PeriodArguments) -> Result[Any]:
    return await agenda.show_agenda(ctx, *days_meant(arguments.when[:100], ctx.caller))


@TOOLS.add("overdue_change", "Move or drop all overdue reminders.", writes=True, on_request=True)
async def _overdue(ctx: ActionContext, arguments: OverdueArguments) -> Result[int]:
    if arguments.action == "drop":
        return await agenda.drop_overdue(ctx)
    return await agenda.move_overdue(ctx, agenda.read_move_time(arguments.when[:100], ctx.caller))
