"""Passes a user's positions to visit tracking, place reminders and trips."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from actions import place_reminders
from actions.location_silence import DAYTIME
from core.events import LocationUpdate
from core.i18n import ngettext
from core.message import say
from core.notification import Notification, Notify
from core.place import Point
from core.user import Caller
from geo import tracking
from geo.services import GeoServices
from storage import fixes, reminders
from storage.database import Database
from storage.fixes import Fix


@dataclass(frozen=True)
class LocationTracker:
    db: Database
    geo: GeoServices
    notify: Notify

    async def take(
        self,
        caller: Caller,
        tracker: tracking.Tracker,
        positions: Sequence[tuple[datetime, LocationUpdate]],
        zone: tuple[Point, str] | None,
    ) -> None:
        """Record new positions, in the transaction that loaded `tracker`. `zone` is set if it was just looked up."""
        new = [Fix(at, each.lat, each.lon, each.accuracy, each.phase != "once") for at, each in positions]
        latest = positions[-1][1]
        tracker = await tracking.record(self.db, caller, tracker, new, latest)
        fences = await place_reminders.advance(self.db, caller, tracker.fences, new)
        await self.geo.trips.check_fixes(caller, new)
        tracker = replace(tracker, fences=fences, zone=zone or tracker.zone)
        if latest.phase == "stop":
            tracker = await self._end_share(caller, tracker)
        await tracking.save(self.db, caller.user_id, tracker)

    async def expire_share(self, caller: Caller) -> datetime | None:
        """End a live share that has run out, which Telegram does not announce. If it is running, return its end."""
        async with self.db.transaction():
            share = await fixes.share(self.db, caller.user_id)
            if share is None or share.runs_at(caller.now):
                return share.until if share else None
            tracker = await self._end_share(caller, await tracking.load(self.db, caller.user_id))
            await tracking.save(self.db, caller.user_id, tracker)
        return None

    async def _end_share(self, caller: Caller, tracker: tracking.Tracker) -> tracking.Tracker:
        await self.geo.trips.stop_watching(caller)
        none_about_to_fire = not any(fence.flips_at for fence in tracker.fences.values())
        waiting = len(await reminders.at_places(self.db, caller.user_id))
        if waiting and none_about_to_fire and caller.local.time() in DAYTIME:
            text = ngettext(
                "Your live location has ended, and {count} reminder at a place can't come without it.",
                "Your live location has ended, and {count} reminders at a place can't come without it.",
                waiting,
            )
            await self.notify(caller, Notification("notice", say(text)))
        return await tracking.end_share(self.db, caller, tracker)
