"""The calendar as a tool."""

from agenda.calendar import messages
from core.base_model import Schema
from core.tool import AnyTool, Outcome, Tool
from core.user import Caller
from storage import calendars
from storage.database import Database

_MAX_EVENTS = 40


class Days(Schema):
    when: str = ""


def calendar_tools(db: Database) -> list[AnyTool]:
    async def events(asked: Days, caller: Caller) -> Outcome:
        if not await calendars.list_calendars(db, caller.user_id):
            return Outcome("No calendar is connected. The user can add one with /calendar add, or send an .ics file.")
        found = await calendars.between(
            db, caller.user_id, *messages.days_meant(asked.when[:100], caller), _MAX_EVENTS + 1
        )
        return Outcome(messages.listing(found, _MAX_EVENTS, caller))

    return [Tool("calendar_list", "Calendar events; default: this week.", Days, events, outside=True, rare=True)]
