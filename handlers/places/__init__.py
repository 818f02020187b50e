from handlers.places import disambiguate, lookup, positions, saved_places, trips, visits
from handlers.turn import ButtonHandler, Turn

_ASKERS = {"go": trips.go, "weather": lookup.weather, "near": lookup.near, "place": saved_places.place}


async def _pick(turn: Turn, question_id: int, index: int) -> None:
    await disambiguate.pick(turn, question_id, index, _ASKERS)


COMMANDS = (*trips.COMMANDS, *lookup.COMMANDS, *saved_places.COMMANDS, *visits.COMMANDS)
BUTTONS: dict[str, ButtonHandler] = {"place_pick": _pick} | trips.BUTTONS | positions.BUTTONS | visits.BUTTONS
