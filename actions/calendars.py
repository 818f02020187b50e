"""Connects calendars, lists their events, and exports the user's own."""

from dataclasses import replace
from datetime import datetime, timedelta

from actions.action import Result, action
from actions.context import ActionContext
from actions.undo import undone_by
from agenda.calendar import messages
from agenda.calendar.dav.messages import HOW_TO_CONNECT
from agenda.calendar.export import export
from agenda.calendar.feeds import Reading
from core import formatting
from core.errors import Gone
from core.i18n import _, lazy, ngettext
from core.message import Button, Document, Text, button, joined, say
from geo.place_resolver import find_saved
from storage import calendar_links, calendars, places
from storage.calendars import Calendar, CalendarEvent

HOW_TO_ADD = lazy("Send “/calendar add” and your calendar's private iCal address, or send me an .ics file.")
NEEDS_A_FILE = "It takes or gives a file, which a tool can't carry."
_MAX_EVENTS = 40


@action(tool="calendar_list")
async def list_events(ctx: ActionContext, start: datetime, end: datetime) -> Result[list[CalendarEvent]]:
    events = await calendars.between(ctx.db, ctx.user_id, start, end, _MAX_EVENTS + 1)
    notes = [
        # Translators: {problem} is one or more whole sentences.
        _("“{name}” may be out of date. {problem}", name=each.name, problem=each.problem)
        for each in await _stored_calendars(ctx)
        if each.problem
    ]
    if await calendar_links.exist(ctx.db, ctx.user_id):
        notes.append(_("What you added here is in /agenda."))
    listing = Text(messages.listing(events, _MAX_EVENTS, ctx.caller), untrusted=bool(events))
    return Result(events, say(joined("\n", [listing, *notes])))


@action(tool="calendar_feeds")
async def list_calendars(ctx: ActionContext, *, refresh: bool = False) -> Result[list[Calendar]]:
    if refresh:
        async with ctx.waiting():
            await ctx.services.feeds.refresh(ctx.caller, older_than=timedelta(minutes=1))
    known, lines = await _stored_calendars(ctx), []
    for number, each in enumerate(known, 1):
        ago = formatting.ago(ctx.caller.now - each.checked_at)
        # Translators: {name} is a calendar's, and {ago} is "5 minutes ago" or "just now".
        label = _("{name}, checked {ago}", name=each.name, ago=ago) if each.url else each.name
        notes = [
            _("What you add here goes to it.") if each.receives else "",
            "" if each.alarms else _("Its alarms are off."),
            each.problem,
        ]
        lines.append(" ".join(filter(None, [f"{number}. {label}{'.' if any(notes) else ''}", *notes])))
    buttons = [_buttons(number, each) for number, each in enumerate(known, 1)]
    lines = lines or [_("You have no calendar here yet.")]
    advice = [HOW_TO_ADD] if any(each.login for each in known) else [HOW_TO_ADD, HOW_TO_CONNECT]
    return Result(known, say("\n".join([*lines, "", *map(_, advice)]), buttons=buttons))


@action(writes=True, tool="calendar_add")
async def add_calendar(ctx: ActionContext, url: str) -> Result[Calendar]:
    ctx.require_zone()
    async with ctx.waiting():
        read = await ctx.services.feeds.fetch(ctx.caller, url)
    number, name = read.contents.read, read.calendar.name
    heading = ngettext(
        "Subscribed to “{name}”: {count} event.", "Subscribed to “{name}”: {count} events.", number, name=name
    )
    result = await _store(ctx, read, heading)
    if read.calendar.id:  # It was subscribed to already.
        return result
    undo_id = await undone_by(ctx, "settings", f"calendar {result.value.id}", remove_calendar, result.value.id)
    return replace(result, undo_id=undo_id)


@action(writes=True, no_tool=NEEDS_A_FILE, no_undo="Its events are merged with those of earlier files.")
async def import_calendar(ctx: ActionContext, data: bytes) -> Result[Calendar]:
    async with ctx.waiting():
        read = await ctx.services.feeds.read_file(ctx.caller, data)
    heading = ngettext("Imported: {count} event.", "Imported: {count} events.", read.contents.read)
    result = await _store(ctx, read, heading)
    cancelled = say(_("📅 That is a cancellation. If I had imported the event, it is gone."))
    return replace(result, receipt=cancelled) if read.contents.cancelling else result


@action(writes=True, no_tool="Each alarm has a button for it, and so has each calendar in the list.")
async def switch_alarms(ctx: ActionContext, calendar_id: int, on: bool) -> Result[Calendar]:
    """Choose whether the alarms of a calendar's events bring a message."""
    before = await stored_calendar(ctx, calendar_id)
    if on and not before.alarms:
        await calendars.drop_past_alarms(ctx.db, calendar_id, ctx.caller.now)
    await calendars.save_details(ctx.db, after := replace(before, alarms=on))
    await calendars.schedule_alarms(ctx.db, ctx.user_id)
    undo_id = await undone_by(ctx, "settings", f"alarms {calendar_id}", switch_alarms, calendar_id, before.alarms)
    if on:
        text = _("I'll send the alarms of “{name}”.", name=after.name)
    else:
        text = _("I won't send the alarms of “{name}”.", name=after.name)
    return Result(after, say(text), undo_id)


@action(writes=True, tool="calendar_remove", no_undo="Its address is a secret, so no copy is kept.")
async def remove_calendar(ctx: ActionContext, calendar_id: int) -> Result[Calendar]:
    calendar = await stored_calendar(ctx, calendar_id)
    await calendars.delete(ctx.db, ctx.user_id, calendar, ctx.caller.now)
    sentences = [_("Removed “{name}” and its events.", name=calendar.name)]
    if calendar.login:
        sentences.append(_("Nothing was deleted on its server, and what you added here stays here."))
        if all(each.login != calendar.login for each in await _stored_calendars(ctx)):
            sentences.append(_("I've erased its password."))
    return Result(calendar, say(" ".join(sentences)))


@action(no_tool=NEEDS_A_FILE)
async def export_calendar(ctx: ActionContext) -> Result[int]:
    """Write reminders, commitments and step deadlines as an iCalendar file. The value is how many there are."""
    async with ctx.waiting():
        data, number = await export(ctx.db, ctx.caller)
    caption = say(
        ngettext(
            "📅 Your reminders, events and step deadlines: {count} in all.",
            "📅 Your reminders, events and step deadlines: {count} in all.",
            number,
        )
    )
    return Result(number, replace(caption, document=Document("betimes.ics", data)))


async def stored_calendar(ctx: ActionContext, calendar_id: int) -> Calendar:
    if (calendar := await calendars.get(ctx.db, ctx.user_id, calendar_id)) is None:
        raise Gone
    return calendar


async def first_calendar_note(ctx: ActionContext) -> str:
    """Return what to add to the receipt for a user's first calendar. Call it before that is stored."""
    if not ctx.can_locate or await _stored_calendars(ctx):
        return ""
    has_home = find_saved(await places.saved_places(ctx.db, ctx.user_id), "home") is not None
    note = "\n\n" + _("I'll tell you when to leave for an event with a place.")
    return note if has_home else note + " " + _("“/place home” gives me a starting point.")


async def _store(ctx: ActionContext, read: Reading, heading: str) -> Result[Calendar]:
    note = await first_calendar_note(ctx)
    stored = await ctx.services.feeds.store(ctx.caller, read)
    text = f"📅 {heading} {messages.outlook(read.contents, ctx.caller)}"
    if read.contents.has_alarms and stored.alarms:
        text += "\n" + _("I'll send you a message when an event's alarm rings.")
    return Result(stored, say(Text(text + note, untrusted=True)))


def _buttons(number: int, calendar: Calendar) -> list[Button]:
    # Translators: Buttons under a list of calendars, in which {number} is one's place.
    switch = _("Alarms off {number}", number=number) if calendar.alarms else _("Alarms on {number}", number=number)
    row = [button(_("Remove {number}", number=number), "calendar_remove", calendar.id)]
    row.append(button(switch, "calendar_alarms", calendar.id, int(not calendar.alarms)))
    if calendar.receives:
        row.append(button(_("Stop sending"), "calendar_send", 0))
    elif calendar.writable:
        row.append(button(_("Send to {number}", number=number), "calendar_send", calendar.id))
    return row


async def _stored_calendars(ctx: ActionContext) -> list[Calendar]:
    return await calendars.list_calendars(ctx.db, ctx.user_id)
