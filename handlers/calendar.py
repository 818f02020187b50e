"""/calendar, and the buttons on calendars and leave-by alerts."""

from datetime import timedelta

from actions import caldav, calendars, leave_alerts
from actions.trips import watch_trip
from agenda.calendar.dav.messages import HOW_TO_CONNECT
from core.errors import Gone, Refusal
from core.i18n import _, lazy
from handlers.parsing import split_word
from handlers.turn import ButtonHandler, Command, Turn, rewriting
from language.when.periods import days_meant
from storage.trips import Trip


async def _calendar(turn: Turn, argument: str) -> None:
    verb, rest = split_word(argument)
    if verb in ("add", "subscribe") or "://" in verb:
        return await subscribe(turn, argument if "://" in verb else rest)
    if verb in ("connect", "caldav", "login"):  # With a password in it, the message does not come this far.
        raise Refusal(_(HOW_TO_CONNECT))
    if verb == "export":
        if not (exported := await calendars.export_calendar(turn)).value:
            raise Refusal(_("You have no reminders, events or open steps to export."))
        return turn.reply(exported)
    listed = await calendars.list_calendars(turn, refresh=verb in ("refresh", "sync"))
    number, switch = split_word(rest.casefold())
    chosen = {str(at): each.id for at, each in enumerate(listed.value, 1)}.get(number.lstrip("0"))
    if verb in ("remove", "delete", "disconnect") and chosen and not switch:
        await _remove(turn, chosen)
    elif verb == "alarms" and chosen and switch in ("on", "off"):
        await _switch_alarms(turn, chosen, int(switch == "on"))
    elif verb == "send" and (chosen or number == "off"):
        turn.reply(await caldav.choose_destination(turn, chosen or 0))
    elif verb in ("list", "remove", "delete", "disconnect", "alarms", "send", "help") or not listed.value:
        turn.reply(listed)
    else:
        start, end = days_meant("" if verb in ("refresh", "sync") else argument[:100], turn.caller)
        turn.reply(await calendars.list_events(turn, start, end))


async def subscribe(turn: Turn, address: str) -> None:
    if not address:
        raise Refusal(_(calendars.HOW_TO_ADD))
    turn.reply(await calendars.add_calendar(turn, address.split()[0]))
    turn.reply(_("That address is a secret, so you may want to delete your message."), kept=False)


async def _remove(turn: Turn, calendar_id: int) -> None:
    turn.reply(await calendars.remove_calendar(turn, calendar_id))


async def _switch_alarms(turn: Turn, calendar_id: int, on: int) -> None:
    turn.reply(await calendars.switch_alarms(turn, calendar_id, bool(on)))


async def _keep(turn: Turn, commitment_id: int, number: int, side: int) -> None:
    turn.rewrite(await caldav.settle_difference(turn, commitment_id, number, "there" if side else "here"))


async def _watch(turn: Turn, key: int) -> None:
    geo = turn.require_geo()
    around = await leave_alerts.events_between(
        turn.db, turn.caller, turn.now - timedelta(hours=1), turn.now + timedelta(days=1)
    )
    if (event := next((each for each in around if each.key == key), None)) is None:
        raise Gone(_("That event is over, or has changed."))
    async with turn.waiting():
        place = await leave_alerts.locate(geo, turn.caller, event)
    if place is None:
        raise Refusal(_("I can't find that event's place on the map any more."))
    turn.reply(await watch_trip(turn, Trip(place, geo.trips.max_watch), promised=event.starts_at))


COMMANDS = (Command("calendar", lazy("the week ahead; also add, connect, list, export"), _calendar),)
BUTTONS: dict[str, ButtonHandler] = {
    "calendar_remove": _remove,
    "calendar_alarms": _switch_alarms,
    "calendar_send": rewriting(caldav.choose_destination),
    "calendar_keep": _keep,
    "event_watch": _watch,
}
