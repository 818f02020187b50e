"""/place."""

import re

from actions.place_reminders import PlaceReminders
from core import formatting
from core.errors import Refusal
from core.message import bold, clip, compose, joined, link
from core.place import Place
from geo import place_resolver, position
from geo.maps.links import maps_link
from handlers.parsing import split_word
from handlers.places import disambiguate
from handlers.turn import Command, Turn
from storage import places, reminders

_USAGE = "“/place home” saves where you are; “/place work at” and an address saves that; “/place remove work” deletes."


async def place(turn: Turn, argument: str, chosen: Place | None = None) -> None:
    geo = disambiguate.require_geo(turn)
    verb, rest = split_word(argument)
    if verb in ("", "list") and not rest:
        return await _list(turn)
    if verb in ("remove", "delete", "forget") and rest:
        return await _remove(turn, rest)
    argument = rest if verb in ("add", "save", "set") and rest else argument
    name, address, *_ = *re.split(r"(?i)\s+(?:at|is|=)\s+", argument, maxsplit=1), ""
    if address:
        async with turn.waiting():
            found = [chosen] if chosen else await geo.resolver.candidates(turn.caller, address)
        if not disambiguate.is_clear(address, found):
            return await disambiguate.ask(turn, disambiguate.PlaceChoice("place", argument, tuple(found)))
        point, source = found[0].point, found[0].label
    else:
        here = await position.current(turn.db, turn.caller)
        point, source = here.point, f"your position as of {here.ago}"
    await place_resolver.save(turn.db, turn.user.id, name := name.strip('"“” '), point)
    await PlaceReminders(turn.db, geo).arm(turn.caller, name)
    turn.reply(compose("📍 Saved ", bold(name), ": ", link(source, maps_link(point)), "."))


async def _list(turn: Turn) -> None:
    saved = await places.saved_places(turn.db, turn.user.id)
    names = joined(", ", (link(each.name, maps_link(each.point)) for each in saved.values()))
    turn.reply(compose("Your places: ", names, f".\n{_USAGE}") if saved else f"You have no saved places. {_USAGE}")


async def _remove(turn: Turn, name: str) -> None:
    found = place_resolver.find_saved(await places.saved_places(turn.db, turn.user.id), name)
    if found is None:
        raise Refusal(f"You have no place called “{clip(name, 40)}”. /place lists yours.")
    await places.delete(turn.db, turn.user.id, key := place_resolver.key_of(found.name))
    waiting = await reminders.at_places(turn.db, turn.user.id)
    stuck = sum(bool(each.place and place_resolver.find_saved({key: found}, each.place.name)) for each in waiting)
    note = f" {formatting.count(stuck, 'reminder')} there can't come until you save it again." if stuck else ""
    turn.reply(f"Removed {found.name}.{note}")


COMMANDS = (Command("place", "save where you are under a name: /place home", place, needs_geo=True),)
