"""/calendar, and the buttons on calendars and leave-by alerts."""

from datetime import timedelta

from actions import calendars, leave_alerts
from actions.trips import watch_trip
from core.errors import Gone, Refusal
from handlers.parsing import split_word
from handlers.turn import ButtonHandler, Command, Turn
from language.when.periods import days_meant
from storage.trips import Trip


async def _calendar(turn: Turn, argument: str) -> None:
    verb, rest = split_word(argument)
    if verb in ("add", "subscribe") or "://" in verb:
        return await subscribe(turn, argument if "://" in verb else rest)
    if verb == "export":
        if not (exported := await calendars.export_calendar(turn)).value:
            raise Refusal("You have no reminders, events or open steps to export.")
        return turn.reply(exported)
    listed = await calendars.list_calendars(turn, refresh=verb == "refresh")
    if verb in ("remove", "delete") and rest.isdecimal() and 0 < int(rest[:9]) <= len(listed.value):
        await _remove(turn, listed.value[int(rest[:9]) - 1].id)
    elif verb in ("list", "remove", "delete", "help") or not listed.value:
        turn.reply(listed)
    else:
        start, end = days_meant("" if verb == "refresh" else argument[:100], turn.caller)
        turn.reply(await calendars.list_events(turn, start, end))


async def subscribe(turn: Turn, address: str) -> None:
    if not address:
        raise Refusal(calendars.HOW_TO_ADD)
    turn.reply(await calendars.add_calendar(turn, address.split()[0]))
    turn.reply("That address is a secret, so you may want to delete your message.", kept=False)


async def _remove(turn: Turn, calendar_id: int) -> None:
    turn.reply(await calendars.remove_calendar(turn, calendar_id))


async def _watch(turn: Turn, key: int) -> None:
    geo = turn.require_geo()
    around = await leave_alerts.events_between(
        turn.db, turn.caller, turn.now - timedelta(hours=1), turn.now + timedelta(days=1)
    )
    if (event := next((each for each in around if each.key == key), None)) is None:
        raise Gone("That event is over, or has changed.")
    async with turn.waiting():
        place = await leave_alerts.locate(geo, turn.caller, event)
    if place is None:
        raise Refusal("I can't find that event's place on the map any more.")
    turn.reply(await watch_trip(turn, Trip(place, geo.trips.max_watch), promised=event.starts_at))


COMMANDS = (Command("calendar", "the week ahead; also add, list, export", _calendar),)
BUTTONS: dict[str, ButtonHandler] = {"calendar_remove": _remove, "event_watch": _watch}
