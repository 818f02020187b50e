"""The user's latest position, and whether it is fresh enough to use."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from core import formatting
from core.errors import PositionNeeded
from core.i18n import _, lazy
from core.place import Point
from core.user import Caller
from storage import fixes
from storage.database import Database

HOW_TO_SHARE = lazy("In Telegram, tap 📎 → Location to send where you are.")
HOW_TO_SHARE_LIVE = lazy("To start a live share in Telegram, tap 📎 → Location → Share My Live Location.")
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
        raise PositionNeeded(_("I don't know where you are.") + f" {HOW_TO_SHARE}")
    if not position.fresh:
        # Translators: {ago} is like "2 hours ago".
        stale = _("Your last position is from {ago}, so it may be out of date.", ago=position.ago)
        raise PositionNeeded(f"{stale} {HOW_TO_SHARE}")
    return position
