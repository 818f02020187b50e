"""Cheap checks that find something worth saying. Without a signal there is no nudge."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import IntEnum

from agenda.goals import cards
from core.message import Text, bold, compose
from core.user import Caller
from storage import goals
from storage.database import Database

DEADLINE_WITHIN = timedelta(hours=48)


class Priority(IntEnum):
    LOW = 1
    MEDIUM = 2
    HIGH = 3


@dataclass(frozen=True)
class Candidate:
    topic: str
    occasion: str  # Each occasion is raised once, unless the user asks to hear of it later.
    priority: Priority
    matters_at: datetime
    text: Text
    step_id: int


async def users_to_look_at(db: Database, now: datetime) -> list[int]:
    """One indexed query, so that an idle tick costs the same for any number of users."""
    return await goals.users_with_deadline(db, now, now + DEADLINE_WITHIN)


async def candidates(db: Database, caller: Caller) -> list[Candidate]:
    found = (_deadline(goal, caller) for goal in await goals.active(db, caller.user_id))
    return [candidate for candidate in found if candidate]


def _deadline(goal: goals.Goal, caller: Caller) -> Candidate | None:
    step = goal.next_step
    if not (step and goal.deadline and caller.now < goal.deadline <= caller.now + DEADLINE_WITHIN):
        return None
    if goal.progress >= 0.5:
        return None
    standing = f"{goal.progress:.0%} done" if goal.progress else "not started yet"
    text = compose("🎯 ", bold(goal.title), f" is {cards.due(goal, caller)}, and {standing}.\nNext step: {step.title}")
    topic = f"goal:{goal.id}"
    return Candidate(
        topic,
        f"{topic}:deadline:{goal.deadline.timestamp():.0f}",
        Priority.HIGH,
        goal.deadline,
        text,
        step.id,
    )
