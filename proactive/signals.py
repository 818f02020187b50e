"""Cheap checks that find something worth saying. Without a signal there is no nudge."""

from agenda.goals import cards
from core.message import bold, compose
from core.user import Caller
from proactive import watches
from proactive.candidate import Candidate, Offer, Priority
from storage import goals, research, wishes
from storage.database import Database
from storage.goals import Goal


async def candidates(db: Database, caller: Caller) -> list[Candidate]:
    """All that hold now, and all that will if nothing but the clock changes."""
    found = [_proposal(wish, caller) for wish in await wishes.of(db, caller.user_id) if wish.state == "new"]
    for goal in await goals.active(db, caller.user_id):
        found += watches.of(goal, await research.of(db, goal), caller)
    return found


def _proposal(wish: wishes.Wish, caller: Caller) -> Candidate:
    due = f", {cards.due(Goal(0, '', wish.at, wish.at, wish.deadline), caller)}" if wish.deadline else ""
    return Candidate(
        topic=f"wish:{wish.id}",
        occasion=f"wish:{wish.id}",
        priority=Priority.LOW,
        starts_at=wish.at,
        ends_at=min(filter(None, [wish.at + watches.WEEK, wish.deadline])),
        text=compose(
            "💡 You mentioned something that sounds like a goal: ", bold(wish.title), f"{due}. Shall I plan it?"
        ),
        offers=(Offer("Make it a goal", "wish_yes", wish.id), Offer("No thanks", "wish_no", wish.id)),
    )
