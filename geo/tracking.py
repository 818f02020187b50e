"""Takes in a user's positions."""

from datetime import datetime

from core.events import Located
from storage import fixes
from storage.database import Database


async def record(db: Database, user_id: int, position: Located, at: datetime) -> None:
    async with db.transaction():
        fix = fixes.Fix(at, position.lat, position.lon, position.accuracy, live=position.phase != "once")
        await fixes.add(db, user_id, fix)
        if position.phase == "stop":
            await fixes.end_share(db, user_id)
        elif fix.live:
            # Every fix says how long the share runs, and the user can lengthen it on the way.
            await fixes.start_share(db, user_id, position.live_until)
