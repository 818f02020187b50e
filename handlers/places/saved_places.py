"""/place."""

import re

from actions import places
from core.i18n import lazy
from core.place import Place
from geo.place_resolver import SeveralPlaces
from handlers.parsing import split_word
from handlers.places import disambiguate
from handlers.turn import Command, Turn


async def place(turn: Turn, argument: str, chosen: Place | None = None) -> None:
    verb, rest = split_word(argument)
    if verb in ("", "list") and not rest:
        return turn.reply(await places.list_places(turn))
    if verb in ("remove", "delete", "forget") and rest:
        return turn.reply(await places.remove_place(turn, rest))
    argument = rest if verb in ("add", "save", "set") and rest else argument
    name, address, *_ = *re.split(r"(?i)\s+(?:at|is|=)\s+", argument, maxsplit=1), ""
    try:
        turn.reply(await places.save_place(turn, name, chosen or address))
    except SeveralPlaces as several:
        await disambiguate.ask(turn, disambiguate.PlaceChoice("place", argument, several.places))


COMMANDS = (Command("place", lazy("save where you are under a name: /place home"), place, needs_geo=True),)
