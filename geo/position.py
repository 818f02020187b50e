"""The user's latest position, and whether it is fresh enough to use."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from core import formatting
from core.errors import PositionNeeded
from core.place import Point
from core.user import Caller
from storage import fixes
from storage.database import Database

HOW_TO_SHARE = "In Telegram, tap 📎 → Location to send where you are."
HOW_TO_SHARE_LIVE = "To start a live share in Telegram, tap 📎 → Location → Share My Live Location."
STALE_AFTER = timedelta(minutes=30)
STALE_WHILE_SHARING = timedelta(hours=12)  # A phone at rest goes quiet.


@dataclass(frozen=True)
class Position:
    point: Point
    at: datetime
    accuracy: float | None
    sharing: bool
    age: timedelta

    @property
    def fresh(self) -> bool:
        return self.age < (STALE_WHILE_SHARING if self.sharing else STALE_AFTER)

    @property
    def ago(self) -> str:
        return formatting.ago(self.age)


async def is_sharing(db: Database, caller: Caller) -> bool:
    share = await fixes.share(db, caller.user_id)
    return share is not None and share.runs_at(caller.now)


async def last(db: Database, caller: Caller) -> Position | None:
    fix = await fixes.latest(db, caller.user_id)
    if fix is None:
        return None
    return Position(fix.point, fix.at, fix.accuracy, await is_sharing(db, caller), caller.now - fix.at)


async def current(db: Database, caller: Caller) -> Position:
    """Return the user's position, or raise PositionNeeded if it is unknown or stale."""
    position = await last(db, caller)
    if position is None:
        raise PositionNeeded(f"I don't know where you are. {HOW_TO_SHARE}")
    if not position.fresh:
        raise PositionNeeded(f"Your last position is from {position.ago}, so it may be out of date. {HOW_TO_SHARE}")
    return position
