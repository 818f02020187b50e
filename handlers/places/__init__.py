from handlers.places import choosing, going, looking, positions, saving, visits
from handlers.turn import Action, Turn

_ASKERS = {"go": going.go, "weather": looking.weather, "near": looking.near, "place": saving.place}


async def _pick(turn: Turn, question_id: int, index: int) -> None:
    await choosing.pick(turn, question_id, index, _ASKERS)


COMMANDS = (*going.COMMANDS, *looking.COMMANDS, *saving.COMMANDS, *visits.COMMANDS)
ACTIONS: dict[str, Action] = {"place_pick": _pick} | going.ACTIONS | positions.ACTIONS | visits.ACTIONS
