"""What is carried from one look at a user to the next."""

from dataclasses import dataclass
from datetime import date, datetime

from storage.codec import Codec
from storage.database import Database


@dataclass(frozen=True)
class Mind:
    noticed_id: int = 0  # The last history row that the rules have read.
    weighed_id: int = 0  # The last one of a settled conversation that a look has dealt with.
    asked_at: tuple[datetime, ...] = ()  # The Planner's latest model calls.
    decision: str = ""  # The last one, in words.
    decided_at: datetime | None = None
    beats_at: tuple[datetime, ...] = ()  # The latest beats.
    offered_on: date | None = None  # The last day of task discovery.


_MIND = Codec[Mind](Mind)


async def get(db: Database, user_id: int) -> Mind:
    state = await db.value("SELECT state FROM minds WHERE user_id = ?", user_id)
    return _MIND.load(state) if state else Mind()


async def save(db: Database, user_id: int, mind: Mind) -> None:
    await db.run("INSERT OR REPLACE INTO minds VALUES (?, ?)", user_id, _MIND.dump(mind))
