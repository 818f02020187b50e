"""The buttons on a nudge."""

from datetime import timedelta

from agenda.goals import book, cards
from core.message import bold, say
from handlers.turn import STALE, Action, Turn
from storage import goals, ledger

LATER = timedelta(hours=3)


async def _done(turn: Turn, entry_id: int, step_id: int) -> None:
    entry = await ledger.get(turn.db, turn.user.id, entry_id)
    goal = await book.finish_step(turn.db, turn.caller, step_id) if entry else None
    if goal is None:
        turn.toast = STALE
        return
    await ledger.answer(turn.db, entry_id, "done")
    turn.toast = "Step done."
    turn.rewrite(say("✅ Step done for ", bold(goal.title), f"\n{cards.standing(goal, turn.caller)}"))


async def _later(turn: Turn, entry_id: int, step_id: int) -> None:
    entry = await ledger.get(turn.db, turn.user.id, entry_id)
    goal = await goals.of_step(turn.db, turn.user.id, step_id)
    if entry is None or entry.answer or goal is None:
        turn.toast = STALE
        return
    await ledger.answer(turn.db, entry_id, "later", again_at=turn.now + LATER)
    turn.toast = "All right, later."
    turn.rewrite(say("💤 ", bold(goal.title), "\nI'll bring it up in a few hours if there is still time to act."))


ACTIONS: dict[str, Action] = {"nudge_done": _done, "nudge_later": _later}
