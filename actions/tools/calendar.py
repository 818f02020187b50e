"""Calendars and the daily brief as tools."""

from typing import Any

from pydantic import Field

from actions import brief, calendars
from actions.action import Result
from actions.context import ActionContext
from actions.tools.declare import ToolList, ask_with_button
from core.base_model import Schema
from core.errors import ModelAdvice
from core.i18n import _
from core.tool import Outcome, Words
from language.when.periods import days_meant

TOOLS = ToolList()


class DaysArguments(Schema):
    when: str = ""


class FeedsArguments(Schema):
    refresh: bool = False


class FeedArguments(Schema):
    url: Words


class WhichCalendar(Schema):
    number: int = Field(description="As calendar_feeds lists it")


@TOOLS.add("calendar_list", "Calendar events; default: this week.", outside=True, on_request=True)
async def _events(ctx: ActionContext, arguments: DaysArguments) -> Result[Any] | Outcome:
    if not (await calendars.list_calendars(ctx)).value:
        return Outcome(
            "No calendar is connected. The user can use /calendar add or /calendar connect, or send an .ics."
        )
    return await calendars.list_events(ctx, *days_meant(arguments.when[:100], ctx.caller))


@TOOLS.add("calendar_feeds", "List the connected calendars.", outside=True, on_request=True)
async def _feeds(ctx: ActionContext, arguments: FeedsArguments) -> Result[Any]:
    return await calendars.list_calendars(ctx, refresh=arguments.refresh)


@TOOLS.add("calendar_add", "Subscribe to an iCal address.", writes=True, outside=True, on_request=True, guarded=True)
async def _add(ctx: ActionContext, arguments: FeedArguments) -> Result[Any]:
    if ctx.caller.scene:  # The address is a secret, and a conversation with a model is stored.
        raise ModelAdvice("Ask the user to send /calendar add and the address, which keeps it out of our chat history.")
    return await calendars.add_calendar(ctx, arguments.url)


@TOOLS.add("calendar_remove", "Remove a calendar and its events.", writes=True, on_request=True, guarded=True)
async def _remove(ctx: ActionContext, arguments: WhichCalendar) -> Result[Any] | Outcome:
    known = (await calendars.list_calendars(ctx)).value
    if not 1 <= arguments.number <= len(known):
        raise ModelAdvice("There is no calendar with that number. calendar_feeds lists them.")
    calendar = known[arguments.number - 1]
    if ctx.caller.scene:  # It can't be undone, so a model's say-so is not enough.
        return ask_with_button(
            _("Shall I remove “{name}” and its events?", name=calendar.name), "calendar_remove", calendar.id
        )
    return await calendars.remove_calendar(ctx, calendar.id)


TOOLS.add_action(
    brief.show_brief, "Today's brief: weather, events, reminders and next steps.", outside=True, on_request=True
)
