"""What is carried from one look at a user to the next."""

from dataclasses import dataclass
from datetime import date, datetime

from storage.codec import Codec
from storage.database import Database


@dataclass(frozen=True)
class PlannerState:
    noticed_id: int = 0  # The last history row that the rules have read.
    weighed_id: int = 0  # The last one of a settled conversation that a look has dealt with.
    asked_at: tuple[datetime, ...] = ()  # The Planner's latest model calls.
    decision: str = ""  # The last one, in words.
    decided_at: datetime | None = None
    beats_at: tuple[datetime, ...] = ()  # The latest beats.
    offered_on: date | None = None  # The last day of task discovery.


_STATE = Codec[PlannerState](PlannerState)


async def get(db: Database, user_id: int) -> PlannerState:
    state = await db.value("SELECT state FROM minds WHERE user_id = ?", user_id)
    return _STATE.load(state) if state else PlannerState()


async def save(db: Database, user_id: int, state: PlannerState) -> None:
    await db.run("INSERT OR REPLACE INTO minds VALUES (?, ?)", user_id, _STATE.dump(state))
