"""Takes in a user's positions: stores them, and finds the visits in them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from core.events import LocationUpdate
from core.place import Point
from core.user import Caller
from geo import stays, visit_log
from geo.geofences import Geofence
from storage import fixes, scheduled_jobs
from storage.codec import Codec
from storage.database import Database
from storage.fixes import Fix, Share


@dataclass(frozen=True)
class Tracker:
    """The tracking state that is stored between one fix and the next."""

    staying: stays.StayState = field(default_factory=stays.StayState)
    fences: dict[int, Geofence] = field(default_factory=dict)  # By reminder.
    zone: tuple[Point, str] | None = None  # Where the time zone was last looked up, and what it was.
    share_id: int | None = None  # The message that is the live share.


_TRACKER = Codec[Tracker](Tracker)


async def load(db: Database, user_id: int) -> Tracker:
    stored = await fixes.tracker(db, user_id)
    return _TRACKER.load(stored) if stored else Tracker()


async def save(db: Database, user_id: int, tracker: Tracker) -> None:
    await fixes.put_tracker(db, user_id, _TRACKER.dump(tracker))


async def record(db: Database, caller: Caller, tracker: Tracker, new: Sequence[Fix], latest: LocationUpdate) -> Tracker:
    """Store new fixes, and update visits and the live share. `latest` is the event that brought the last fix."""
    await fixes.add(db, caller.user_id, new)
    if latest.phase == "once":
        return tracker
    state, found = tracker.staying, list[stays.Stay]()
    for fix in new:
        state, more = stays.advance(state, fix)
        found += more
    await visit_log.store_stays(db, caller, found)
    tracker = replace(tracker, staying=state)
    # Every fix says how long the share runs, and the user can lengthen it on the way.
    if latest.phase != "stop" and await fixes.share(db, caller.user_id) != Share(latest.live_until):
        await fixes.start_share(db, caller.user_id, latest.live_until)
        await scheduled_jobs.put(db, caller.user_id, "share", latest.live_until)
    return tracker


async def end_share(db: Database, caller: Caller, tracker: Tracker) -> Tracker:
    await fixes.end_share(db, caller.user_id)
    await visit_log.store_stays(db, caller, stays.close(tracker.staying))
    return replace(tracker, staying=stays.StayState(seen_at=tracker.staying.seen_at))
