"""Watches trips, and tells the user when to leave, when they are running late and when they have arrived."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from core.errors import Refusal
from core.i18n import ngettext
from core.message import Message
from core.notification import Notification, Notify
from core.place import Point
from core.user import Caller
from geo import position, routing
from geo.maps.client import MapClient
from geo.maps.types import MapError, Weather
from geo.trips import messages, progress
from storage import fixes, scheduled_jobs, trips, users
from storage.database import Database
from storage.fixes import Fix
from storage.trips import Trip

MAX_TRIPS = 20

_UNDER_WAY_WITHIN = timedelta(minutes=5)
_UNDER_WAY_METRES = 100


@dataclass(frozen=True)
class TripWatcher:
    db: Database
    maps: MapClient
    max_watch: timedelta
    notify: Notify

    async def begin(
        self,
        caller: Caller,
        trip: Trip,
        origin: Point | None,
        journey: routing.Journey | None,
        *,
        promised: datetime | None = None,
    ) -> Trip:
        """Store a trip, replacing any that it supersedes. It is watched at once unless the time to leave is ahead.

        An arrival before `promised` is never reported as late.
        """
        trip = replace(trip, watch_for=min(trip.watch_for, self.max_watch), origin=origin)
        trip = _routed(trip, origin, journey, caller.now) if origin and journey else trip
        if trip.arrive_by is None or (
            journey and journey.leave_by(trip.arrive_by) - progress.ALERT_MARGIN <= caller.now
        ):
            trip = _watched(trip, caller.now)
        trip = replace(trip, promised=max(filter(None, [trip.promised, promised]), default=None))
        kept = 0
        for other in await trips.list_trips(self.db, caller.user_id):
            same_place = other.destination == trip.destination
            if (other.watched_from and trip.watched_from) or (same_place and _same_outing(other, trip)):
                await trips.delete(self.db, other)
            else:
                kept += 1
        if kept >= MAX_TRIPS and not trip.watched_from:
            raise Refusal(
                ngettext(
                    "You have {count} trip waiting, which is the limit. “/go stop” cancels it.",
                    "You have {count} trips waiting, which is the limit. “/go stop” cancels them.",
                    MAX_TRIPS,
                )
            )
        await scheduled_jobs.no_later_than(self.db, caller.user_id, "trips", caller.now)
        return await trips.add(self.db, caller.user_id, trip)

    async def stop_watching(self, caller: Caller) -> None:
        """End the trip that is being watched. Those that wait for their time to leave stay."""
        for trip in await trips.list_trips(self.db, caller.user_id):
            if trip.watched_from:
                await trips.delete(self.db, trip)

    async def check_fixes(self, caller: Caller, new: list[Fix]) -> None:
        """Check newly stored fixes for an arrival. Whatever needs the network is scheduled for `run`."""
        usable = [fix for fix in new if (fix.accuracy or 0) <= progress.WORST_ACCURACY]
        for trip in await trips.list_trips(self.db, caller.user_id) if usable else ():
            if trip.destination is None:
                continue
            since = trip.watched_from and trip.watched_from.replace(microsecond=0)
            if since and any(fix.at >= since and progress.has_arrived(trip, fix.point) for fix in usable):
                await trips.delete(self.db, trip)
                await self._tell(caller, messages.arrived(trip.destination))
            elif since or progress.has_moved(trip, usable[-1].point):
                due = progress.may_route_at(trip, caller.now)
                due = due if since else max(due, progress.first_check_at(trip, usable[-1].point))
                if (job := await scheduled_jobs.get(self.db, caller.user_id, "trips")) is None or due < job.due_at:
                    await scheduled_jobs.no_later_than(self.db, caller.user_id, "trips", due)
                elif job.due_at <= caller.now:  # It is running, and may not have seen this fix.
                    await scheduled_jobs.no_later_than(self.db, caller.user_id, "trips", job.due_at)

    async def run(self, caller: Caller) -> datetime | None:
        """Check each of the user's trips, and return when to run again."""
        again = []
        for trip in await trips.list_trips(self.db, caller.user_id):
            again.append(await (self._check_watched if trip.watched_from else self._check_waiting)(caller, trip))
        return min(filter(None, again), default=None)

    async def _check_watched(self, caller: Caller, trip: Trip) -> datetime | None:
        """Warn if a trip under way is running late, and return when to check it again."""
        assert trip.watched_from
        now, ends_at = caller.now, trip.watched_from + trip.watch_for
        if now >= ends_at:
            await self._commit(caller, trip, None)
            return None
        last = await position.last(self.db, caller)
        if not (trip.destination and last and last.fresh) or (trip.routed_at and last.at <= trip.routed_at):
            return ends_at
        if (allowed := progress.may_route_at(trip, now)) > now:
            return min(allowed, ends_at)
        after, message = replace(trip, routed_at=now), None
        if journey := await self._find_journey(caller, trip, last.point):
            after = replace(_routed(trip, last.point, journey, now), promised=trip.promised or now + journey.takes)
            if progress.has_slipped(trip, last.point, now + journey.takes):
                after = replace(after, promised=now + journey.takes, slipped_at=last.point)
                message = messages.slipped(trip, journey, caller)
        await self._commit(caller, trip, after, message)
        return ends_at

    async def _check_waiting(self, caller: Caller, trip: Trip) -> datetime | None:
        """Send the alert if it is time to leave, and return when to check the trip again."""
        assert trip.arrive_by
        now, last = caller.now, await position.last(self.db, caller)
        if now > trip.arrive_by + progress.TOO_LATE:
            await self._commit(caller, trip, None)
            return None
        origin = last.point if last and (last.fresh or trip.origin is None) else trip.origin
        if now < (start := progress.first_check_at(trip, origin)):
            return start
        after, journey = trip, None
        traffic_counts = trip.going == "drive" and self.maps.has_traffic
        due = now >= trip.arrive_by - progress.takes(trip, origin) - progress.ALERT_MARGIN
        stale = origin and (traffic_counts or trip.takes is None or progress.has_moved(trip, origin))
        if origin and (due or (stale and progress.may_route_at(trip, now) <= now)):
            journey = await self._find_journey(caller, trip, origin)
            after = _routed(trip, origin, journey, now) if journey else replace(trip, routed_at=now)
        alert_at = trip.arrive_by - progress.takes(after, origin) - progress.ALERT_MARGIN
        if now < alert_at:
            await self._commit(caller, trip, after)
            halfway = max(now + (alert_at - now) / 2, progress.may_route_at(after, now))
            return min(alert_at, halfway) if traffic_counts or (stale and not journey) else alert_at
        if last and last.fresh and progress.has_arrived(after, last.point):
            await self._commit(caller, trip, None)
            return None
        after = _watched(after, now)
        message = None
        if not await self._is_under_way(caller, trip):
            message = messages.leave_now(after, journey, await self._weather(trip), caller)
        await self._commit(caller, trip, after, message)
        return now + after.watch_for

    async def _is_under_way(self, caller: Caller, trip: Trip) -> bool:
        recent = await fixes.between(self.db, caller.user_id, caller.now - _UNDER_WAY_WITHIN, caller.now)
        if not (recent and trip.destination):
            return False
        first, last = (fix.point.metres_to(trip.destination.point) for fix in (recent[0], recent[-1]))
        return first - last >= _UNDER_WAY_METRES + (recent[0].accuracy or 0)

    async def _find_journey(self, caller: Caller, trip: Trip, origin: Point) -> routing.Journey | None:
        assert trip.destination
        usual = trip.mode or (await users.get(self.db, caller.user_id)).preferences.travel_mode
        with suppress(MapError):
            mode = routing.mode_for(self.maps, origin, trip.destination.point, usual)
            return await routing.find(self.maps, origin, trip.destination.point, mode)
        return None

    async def _weather(self, trip: Trip) -> Weather | None:
        with suppress(MapError):
            return await self.maps.weather(trip.destination.point, trip.arrive_by) if trip.destination else None
        return None

    async def _commit(self, caller: Caller, before: Trip, after: Trip | None, message: Message | None = None) -> None:
        """Save or delete a trip and send the message, unless the trip changed or ended during the look-ups."""
        async with self.db.transaction():
            if before == after or before not in await trips.list_trips(self.db, caller.user_id):
                return
            await (trips.save(self.db, after) if after else trips.delete(self.db, before))
            if message:
                await self._tell(caller, message)

    async def _tell(self, caller: Caller, message: Message) -> None:
        await self.notify(caller, Notification("requested", message, located=True))


def _routed(trip: Trip, origin: Point, journey: routing.Journey, now: datetime) -> Trip:
    return replace(
        trip, origin=origin, routed_at=now, takes=journey.takes, kerb=journey.route.end, going=journey.route.mode
    )


def _watched(trip: Trip, now: datetime) -> Trip:
    return replace(trip, watched_from=now, promised=now + trip.takes if trip.takes else None)


def _same_outing(one: Trip, other: Trip) -> bool:
    """Whether two trips' arrival times are so close that the newer is a correction of the older."""
    return bool(one.arrive_by and other.arrive_by and abs(one.arrive_by - other.arrive_by) < timedelta(hours=3))
