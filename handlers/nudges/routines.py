"""/routines."""

from dataclasses import replace
from functools import partial

from core.message import button, say
from handlers.nudges import tasks
from handlers.turn import STALE, ButtonHandler, Command, Turn
from proactive.routines.patterns import describe
from storage import routines
from storage.routines import RoutineState

_VERBS = {"proposed": "Confirm", "active": "Pause", "paused": "Resume", "retired": "Resume"}


async def _routines(turn: Turn, _: str) -> None:
    known = list(enumerate(await routines.list_routines(turn.db, turn.user.id), 1))
    if not known:
        return turn.reply(
            "No routines yet. When you ask for the same thing at the same time for three weeks, I'll offer one."
        )
    lines = [f"{number}. {describe(each)} ({each.state})" for number, each in known]
    buttons = [
        button(f"{_VERBS[each.state]} {number}", "routine_off" if each.state == "active" else "routine_on", each.id)
        for number, each in known
    ]
    note = "\n\nA routine retires after 60 days in which you neither ask for it nor answer it."
    turn.reply(say("\n".join(lines), note, buttons=[buttons[start : start + 3] for start in range(0, len(buttons), 3)]))


async def _set(state: RoutineState, turn: Turn, routine_id: int) -> None:
    if (routine := await routines.get(turn.db, turn.user.id, routine_id)) is None:
        turn.toast = STALE
        return
    await routines.save(turn.db, turn.user.id, replace(routine, state=state, used_at=turn.now, ran_at=turn.now))
    if state == "active":
        turn.rewrite(f"🔁 I'll send {describe(routine)}. /routines can pause it.{await tasks.allow(turn)}")
    else:
        turn.rewrite(f"All right, I won't send {describe(routine)}. /routines can change that.")


COMMANDS = (Command("routines", "what I send at the same time each week", _routines),)
BUTTONS: dict[str, ButtonHandler] = {"routine_on": partial(_set, "active"), "routine_off": partial(_set, "paused")}
