"""/routines."""

from functools import partial

from actions.routines import list_routines, switch_routine
from core.i18n import lazy
from handlers.turn import ButtonHandler, Command, Turn, replying


async def _switch(on: bool, turn: Turn, routine_id: int) -> None:
    turn.rewrite(await switch_routine(turn, routine_id, on))


COMMANDS = (Command("routines", lazy("what I send at the same time each week"), replying(list_routines)),)
BUTTONS: dict[str, ButtonHandler] = {"routine_on": partial(_switch, True), "routine_off": partial(_switch, False)}
