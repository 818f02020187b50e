"""The buttons on a nudge: each is an ordinary action, and the tap is recorded as the nudge's answer."""

from datetime import timedelta
from functools import partial

from core.message import bold, say
from handlers import goals as goal_handlers
from handlers.turn import STALE, Action, Turn
from storage import goals, ledger, looks

LATER = timedelta(hours=3)
_OFFERED = ("goal", "step", "step_start", "goal_smaller", "goal_replan", "goal_pause", "goal_fail", "goal_archive")


async def _answer(name: str, action: Action, turn: Turn, entry_id: int, target: int) -> None:
    entry = await ledger.get(turn.db, turn.user.id, entry_id)
    if entry is None or (entry.answer and name not in ("goal", "step")):
        turn.toast = STALE
        return
    turn.keep_message = entry.among_others
    await action(turn, target)
    await ledger.answer(turn.db, entry_id, name, again_at=turn.now + LATER if name == "later" else None)
    await looks.soon(turn.db, turn.user.id)


async def _later(turn: Turn, goal_id: int) -> None:
    turn.toast = "All right, later."
    if (goal := await goals.get(turn.db, turn.user.id, goal_id)) and not turn.keep_message:
        turn.rewrite(say("💤 ", bold(goal.title), "\nI'll bring it up in a few hours if it still matters."))


_ACTIONS = {name: goal_handlers.ACTIONS[name] for name in (*_OFFERED, "wish_yes", "wish_no")} | {"later": _later}
ACTIONS: dict[str, Action] = {f"nudge_{name}": partial(_answer, name, action) for name, action in _ACTIONS.items()}
