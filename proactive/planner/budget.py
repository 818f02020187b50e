"""Limits the model calls that the bot makes unprompted, so that a quiet user costs next to nothing."""

from datetime import datetime, timedelta

from agent.history import REFLECT_AFTER
from core.user import Caller, User
from language.en import cues
from language.english import is_plainly_english
from language.keywords import keywords, word_overlap
from proactive.candidate import Priority
from proactive.context import PlannerContext
from proactive.gate.policy import DAY
from proactive.signals import conversation
from storage import goals, history, routines
from storage.database import Database
from storage.planner_state import PlannerState

BETWEEN_CALLS = timedelta(minutes=30)
CALLS_A_DAY = 4
CALLS_IN_A_SILENCE = 4  # Planner and diary together, for a user with no goal, routine or discovery.

_REVIEW_WITHIN = timedelta(hours=12)  # After that, a conversation is no longer news.


async def may_ask_at(db: Database, user: User, state: PlannerState, context: PlannerContext) -> datetime | None:
    """Return when the Planner may next call the model, or None if its calls are used up."""
    now = context.caller.now
    spent = sum(now - at < DAY for at in state.asked_at) >= CALLS_A_DAY
    if spent or await silence_budget_spent(db, user, state, context.heard_at):
        return None
    return state.asked_at[-1] + BETWEEN_CALLS if state.asked_at else now


async def silence_budget_spent(db: Database, user: User, state: PlannerState, heard_at: datetime | None) -> bool:
    if sum(heard_at is None or at > heard_at for at in state.asked_at + state.diary_at) < CALLS_IN_A_SILENCE:
        return False
    running = any(each.state == "active" for each in await routines.list_routines(db, user.id))
    return not (running or user.preferences.discovery or await goals.active(db, user.id))


async def conversation_to_review(
    db: Database, state: PlannerState, context: PlannerContext
) -> tuple[int | None, datetime | None]:
    """Return (last line id, None) if the model should review the conversation now, or else (None, when it may)."""
    now, heard_at = context.caller.now, context.heard_at
    if heard_at is None or now - heard_at > _REVIEW_WITHIN:
        return None, None
    lines = [each for each in await history.latest(db, context.caller.user_id, 24) if each.id > state.reviewed_id]
    watched = [note.text for note in context.policy.notes if note.kind == "watch"]
    found = [each.gist for each in (*context.candidates, *context.coming)]
    if not any(
        (
            _may_be_unfinished(line.text, context.caller)
            or any(word_overlap(words, line.text) >= 0.5 for words in watched)
        )
        and not any(word_overlap(gist, line.text) >= 0.6 for gist in found)
        for line in lines
        if conversation.is_own_remark(line) and now - line.at < _REVIEW_WITHIN
    ):
        return None, None
    if now < heard_at + REFLECT_AFTER:
        return None, heard_at + REFLECT_AFTER
    if context.policy.closed(Priority.LOW, now):
        return None, now + BETWEEN_CALLS
    return lines[-1].id, None


def _may_be_unfinished(text: str, caller: Caller) -> bool:
    """Whether a remark may leave something open. Of a sentence in another language, only the model can tell."""
    return bool(cues.UNFINISHED.search(text)) or (len(keywords(text)) > 3 and not is_plainly_english(text, caller))
