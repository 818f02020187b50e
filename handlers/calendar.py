"""/calendar, and calendar files."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from actions import leave_alerts
from agenda.calendar import export, messages
from agenda.calendar.parse import Contents
from core import formatting
from core.errors import Refusal, ZoneNeeded
from core.message import Document, button, say
from geo import position, routing
from geo.maps.types import MapError
from geo.trips import messages as trip_cards
from handlers.parsing import split_word
from handlers.places.disambiguate import require_geo
from handlers.turn import STALE, ButtonHandler, Command, Turn
from storage import calendars, places
from storage.calendars import Calendar
from storage.trips import Trip

_HOW = "Send “/calendar add” and your calendar's private iCal address, or send me an .ics file."
_SHOWN = 40


async def _calendar(turn: Turn, argument: str) -> None:
    verb, rest = split_word(argument)
    if verb in ("add", "subscribe") or "://" in verb:
        await subscribe(turn, argument if "://" in verb else rest)
    elif verb == "export":
        await _export(turn)
    elif verb in ("remove", "delete") and rest.isdecimal() and 0 < int(rest[:9]) <= len(known := await _known(turn)):
        await _remove(turn, known[int(rest[:9]) - 1].id)
    elif verb in ("list", "remove", "delete", "help") or not await _known(turn):
        await _list(turn)
    else:
        if verb == "refresh":
            async with turn.waiting():
                await turn.context.feeds.refresh(turn.caller, older_than=timedelta(minutes=1))
        days = messages.days_meant("" if verb == "refresh" else argument[:100], turn.caller)
        events = await calendars.between(turn.db, turn.user.id, *days, _SHOWN + 1)
        stale = "".join(
            f"\n“{each.name}” may be out of date. {each.problem}" for each in await _known(turn) if each.problem
        )
        turn.reply(messages.listing(events, _SHOWN, turn.caller) + stale)


async def subscribe(turn: Turn, address: str) -> None:
    if not address:
        raise Refusal(_HOW)
    if not turn.caller.zone_known:
        raise ZoneNeeded
    async with turn.waiting():
        calendar, contents = await turn.context.feeds.fetch(turn.caller, address.split()[0])
    await _keep(turn, calendar, contents, f"Subscribed to “{calendar.name}”")
    turn.reply("That address is a secret, so you may want to delete your message.", kept=False)


async def import_file(turn: Turn, data: bytes) -> None:
    async with turn.waiting():
        calendar, contents = await turn.context.feeds.read_file(turn.caller, data)
    if contents.cancelling:
        await turn.context.feeds.keep(turn.caller, calendar, contents)
        return turn.reply("📅 That is a cancellation. If I had imported the event, it is gone.")
    await _keep(turn, calendar, contents, "Imported")


async def _keep(turn: Turn, calendar: Calendar, contents: Contents, what: str) -> None:
    first = not await _known(turn)
    await turn.context.feeds.keep(turn.caller, calendar, contents)
    note = "\n\nI'll tell you when to leave for an event with a place."
    note += (
        ""
        if "home" in await places.saved_places(turn.db, turn.user.id)
        else " “/place home” gives me a starting point."
    )
    turn.reply(f"📅 {what}: {messages.summary(contents, turn.caller)}{note * (first and turn.can_locate)}")


async def _export(turn: Turn) -> None:
    async with turn.waiting():
        data, number = await export.export(turn.db, turn.caller)
    if not number:
        raise Refusal("You have no reminders or open steps to export.")
    text = say(f"📅 Your reminders and step deadlines: {number} in all.")
    turn.reply(replace(text, document=Document("betimes.ics", data)))


async def _list(turn: Turn) -> None:
    known = list(enumerate(await _known(turn), 1))
    lines = [
        f"{number}. {each.name}"
        + f", checked {formatting.ago(turn.now - each.checked_at)}" * bool(each.url)
        + f". {each.problem}" * bool(each.problem)
        for number, each in known
    ]
    buttons = [[button(f"Remove {number}", "calendar_remove", each.id)] for number, each in known]
    turn.reply(say("\n".join([*(lines or ["You have no calendar here yet."]), _HOW]), buttons=buttons))


async def _remove(turn: Turn, calendar_id: int) -> None:
    if calendar := next((each for each in await _known(turn) if each.id == calendar_id), None):
        await calendars.delete(turn.db, turn.user.id, calendar)
        turn.reply(f"Removed “{calendar.name}” and its events.")
    else:
        turn.toast = STALE


async def _watch(turn: Turn, key: int) -> None:
    geo, caller = require_geo(turn), turn.caller
    around = await calendars.between(turn.db, turn.user.id, turn.now - timedelta(hours=1), turn.now + timedelta(days=1))
    if (event := next((each for each in around if each.key == key), None)) is None:
        turn.toast = "That event is over, or has changed."
        return
    last, way = await position.last(turn.db, caller), None
    origin, mode = last.point if last and last.fresh else None, turn.user.preferences.travel_mode
    async with turn.waiting():
        if (place := await leave_alerts.locate(geo, caller, event)) and origin:
            mode = routing.mode_for(geo.maps, origin, place.point, mode)
            with suppress(MapError):
                way = await routing.find(geo.maps, origin, place.point, mode)
    if place is None:
        raise Refusal("I can't find that event's place on the map any more.")
    trip = await geo.trips.begin(caller, Trip(place, geo.trips.max_watch, mode), origin, way, promised=event.starts_at)
    turn.reply(trip_cards.begun(trip, caller, sharing=bool(last and last.sharing)))


async def _known(turn: Turn) -> list[Calendar]:
    return await calendars.list_calendars(turn.db, turn.user.id)


COMMANDS = (Command("calendar", "the week ahead; also add, list, export", _calendar),)
BUTTONS: dict[str, ButtonHandler] = {"calendar_remove": _remove, "event_watch": _watch}
