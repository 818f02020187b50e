"""Connects calendars, lists their events, and exports the user's own."""

from dataclasses import replace
from datetime import datetime, timedelta

from actions.action import Result, action
from actions.context import ActionContext
from actions.undo import undone_by
from agenda.calendar import messages
from agenda.calendar.export import export
from agenda.calendar.parse import Contents
from core import formatting
from core.errors import Gone
from core.message import Document, Text, button, say
from storage import calendars, places
from storage.calendars import Calendar, CalendarEvent

HOW_TO_ADD = "Send “/calendar add” and your calendar's private iCal address, or send me an .ics file."
NEEDS_A_FILE = "It takes or gives a file, which a tool can't carry."
_MAX_EVENTS = 40


@action(tool="calendar_list")
async def list_events(ctx: ActionContext, start: datetime, end: datetime) -> Result[list[CalendarEvent]]:
    events = await calendars.between(ctx.db, ctx.user_id, start, end, _MAX_EVENTS + 1)
    stale = [
        f"\n“{each.name}” may be out of date. {each.problem}" for each in await _stored_calendars(ctx) if each.problem
    ]
    return Result(events, say(Text(messages.listing(events, _MAX_EVENTS, ctx.caller), untrusted=bool(events)), *stale))


@action(tool="calendar_feeds")
async def list_calendars(ctx: ActionContext, *, refresh: bool = False) -> Result[list[Calendar]]:
    if refresh:
        async with ctx.waiting():
            await ctx.services.feeds.refresh(ctx.caller, older_than=timedelta(minutes=1))
    known, lines = await _stored_calendars(ctx), []
    for number, each in enumerate(known, 1):
        checked = f", checked {formatting.ago(ctx.caller.now - each.checked_at)}" if each.url else ""
        lines.append(f"{number}. {each.name}{checked}" + (f". {each.problem}" if each.problem else ""))
    buttons = [[button(f"Remove {number}", "calendar_remove", each.id)] for number, each in enumerate(known, 1)]
    return Result(known, say("\n".join([*(lines or ["You have no calendar here yet."]), HOW_TO_ADD]), buttons=buttons))


@action(writes=True, tool="calendar_add")
async def add_calendar(ctx: ActionContext, url: str) -> Result[Calendar]:
    ctx.require_zone()
    async with ctx.waiting():
        calendar, contents = await ctx.services.feeds.fetch(ctx.caller, url)
    result = await _store(ctx, calendar, contents, f"Subscribed to “{calendar.name}”")
    if calendar.id:  # It was subscribed to already.
        return result
    undo_id = await undone_by(ctx, "settings", f"calendar {result.value.id}", remove_calendar, result.value.id)
    return replace(result, undo_id=undo_id)


@action(writes=True, no_tool=NEEDS_A_FILE, no_undo="Its events are merged with those of earlier files.")
async def import_calendar(ctx: ActionContext, data: bytes) -> Result[Calendar]:
    async with ctx.waiting():
        calendar, contents = await ctx.services.feeds.read_file(ctx.caller, data)
    result = await _store(ctx, calendar, contents, "Imported")
    cancelled = say("📅 That is a cancellation. If I had imported the event, it is gone.")
    return replace(result, receipt=cancelled) if contents.cancelling else result


@action(writes=True, tool="calendar_remove", no_undo="Its address is a secret, so no copy is kept.")
async def remove_calendar(ctx: ActionContext, calendar_id: int) -> Result[Calendar]:
    if (calendar := next((each for each in await _stored_calendars(ctx) if each.id == calendar_id), None)) is None:
        raise Gone
    await calendars.delete(ctx.db, ctx.user_id, calendar)
    return Result(calendar, say(f"Removed “{calendar.name}” and its events."))


@action(no_tool=NEEDS_A_FILE)
async def export_calendar(ctx: ActionContext) -> Result[int]:
    """Write reminders, commitments and step deadlines as an iCalendar file. The value is how many there are."""
    async with ctx.waiting():
        data, number = await export(ctx.db, ctx.caller)
    caption = say(f"📅 Your reminders, events and step deadlines: {number} in all.")
    return Result(number, replace(caption, document=Document("betimes.ics", data)))


async def _store(ctx: ActionContext, calendar: Calendar, contents: Contents, what: str) -> Result[Calendar]:
    note = ""
    if ctx.can_locate and not await _stored_calendars(ctx):
        note = "\n\nI'll tell you when to leave for an event with a place."
        if "home" not in await places.saved_places(ctx.db, ctx.user_id):
            note += " “/place home” gives me a starting point."
    stored = await ctx.services.feeds.store(ctx.caller, calendar, contents)
    return Result(stored, say(Text(f"📅 {what}: {messages.summary(contents, ctx.caller)}{note}", untrusted=True)))


async def _stored_calendars(ctx: ActionContext) -> list[Calendar]:
    return await calendars.list_calendars(ctx.db, ctx.user_id)
