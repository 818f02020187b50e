from functools import partial

from handlers import timezone
from handlers.places import disambiguate, lookup, positions, saved_places, trips, visits
from handlers.turn import ButtonHandler

_PLACE_COMMANDS: dict[str, disambiguate.PlaceCommand] = {
    "go": trips.go,
    "weather": lookup.weather,
    "near": lookup.near,
    "place": saved_places.place,
    disambiguate.PIN: lookup.show_pin,
}

_pick = partial(disambiguate.pick, _PLACE_COMMANDS)

COMMANDS = (*trips.COMMANDS, *lookup.COMMANDS, *saved_places.COMMANDS, *visits.COMMANDS)
BUTTONS: dict[str, ButtonHandler] = {"place_pick": _pick} | trips.BUTTONS | positions.BUTTONS | visits.BUTTONS
BUTTONS |= timezone.BUTTONS
