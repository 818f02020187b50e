"""The Planner's state for each user, carried from one tick to the next."""

from dataclasses import dataclass
from datetime import date, datetime

from storage.codec import Codec
from storage.database import Database


@dataclass(frozen=True)
class LastDecision:
    action: str
    reason: str
    at: datetime


@dataclass(frozen=True)
class PlannerState:
    scanned_id: int = 0  # The last history row that was scanned for routines.
    reviewed_id: int = 0  # The last history row that the Planner's model was asked about.
    asked_at: tuple[datetime, ...] = ()  # The Planner's latest model calls.
    diary_at: tuple[datetime, ...] = ()  # The latest diary entries.
    decision: LastDecision | None = None
    offered_on: date | None = None  # The last day on which tasks were suggested.


_STATE = Codec[PlannerState](PlannerState)


async def get(db: Database, user_id: int) -> PlannerState:
    state = await db.value("SELECT state FROM minds WHERE user_id = ?", user_id)
    return _STATE.load(state) if state else PlannerState()


async def save(db: Database, user_id: int, state: PlannerState) -> None:
    await db.run("INSERT OR REPLACE INTO minds VALUES (?, ?)", user_id, _STATE.dump(state))
