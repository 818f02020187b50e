"""The geo tools about the user's own whereabouts."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from actions.tools import geo_arguments
from actions.tools.maps import TimeOf
from core.errors import Refusal
from core.message import clip, say
from core.tool import AnyTool, Nothing, Outcome, Tool
from core.user import Caller
from geo import erasure, position, routing, surroundings, visit_log
from geo.maps.types import MapError
from geo.place_resolver import HERE, PlaceNotFound, name_at
from geo.services import GeoServices
from geo.trips import messages
from storage import fixes, places, users, visits
from storage.database import Database
from storage.trips import Trip
from storage.visits import Visit

# The stretch of the past that some words name. An instant has equal ends.
PastOf = Callable[[str, Caller], tuple[datetime, datetime] | None]

_MAX_VISITS = 30
_CLOSE_IN_TIME = timedelta(minutes=30)


@dataclass(frozen=True)
class FollowingTools:
    db: Database
    geo: GeoServices
    time_of: TimeOf
    past_of: PastOf

    def all(self) -> list[AnyTool]:
        watch = "Watch a trip; with arrive_by, alert when to leave."
        log = "Check in, say where the user was `when`, or forget all locations."
        tools: list[AnyTool] = [
            Tool("geo_track_start", watch, geo_arguments.WatchArguments, self._start, writes=True),
            Tool("geo_track_stop", "Stop watching.", Nothing, self._stop, writes=True),
            Tool("geo_whereami", "The user's last position.", Nothing, self._whereami),
            Tool("geo_visit_log", log, geo_arguments.VisitLogArguments, self._log, writes=True),
        ]
        return [replace(tool, located=True, rare=True) for tool in tools]

    async def _start(self, asked: geo_arguments.WatchArguments, caller: Caller) -> Outcome:
        if asked.arrive_by and not asked.destination:
            raise Refusal("An arrival time needs a destination.")
        arrive_by = self.time_of(asked.arrive_by, caller) if asked.arrive_by else None
        last, destination, way = await position.last(self.db, caller), None, None
        origin = last.point if last and last.fresh else None
        mode = asked.mode or (await users.get(self.db, caller.user_id)).preferences.travel_mode
        async with self.db.paused():
            if asked.destination:
                destination = await self.geo.resolver.one(caller, asked.destination)
            if origin and destination:
                chosen = asked.mode or routing.mode_for(self.geo.maps, origin, destination.point, mode)
                with suppress(MapError):  # The watch can do without, and tries again.
                    way = await routing.find(self.geo.maps, origin, destination.point, chosen)
        length = timedelta(minutes=asked.minutes) if asked.minutes else self.geo.trips.max_watch
        trip = await self.geo.trips.begin(caller, Trip(destination, length, mode, arrive_by), origin, way)
        receipt = messages.begun(trip, caller, sharing=bool(last and last.sharing))
        capped = f" The limit is {routing.minutes(trip.watch_for)}." if trip.watch_for < length else ""
        return Outcome(receipt.text.plain + capped, receipt, stored=True)

    async def _stop(self, _: Nothing, caller: Caller) -> Outcome:
        ended = await self.geo.trips.stop(caller, watched_only=True) or await self.geo.trips.stop(caller)
        text = messages.stopped(ended)
        return Outcome(text, say(text) if ended else None, stored=bool(ended))

    async def _whereami(self, _: Nothing, caller: Caller) -> Outcome:
        last = await position.last(self.db, caller)
        return Outcome(
            await surroundings.last_seen(self.db, caller), needs_position=not (last and (last.fresh or last.sharing))
        )

    async def _log(self, asked: geo_arguments.VisitLogArguments, caller: Caller) -> Outcome:
        if asked.action == "checkin":
            return await self._check_in(asked.place or "here", caller)
        if asked.action == "query":
            return Outcome(await self._whereabouts(asked.when, caller))
        # It can't be undone, so a model's say-so is not enough.
        if caller.scene and not erasure.ASKS_TO_FORGET.fullmatch(caller.scene.message):
            offer = await erasure.offer(self.db, caller.user_id)
            return Outcome("Nothing is deleted yet. The user has been given a button to confirm.", offer)
        await erasure.forget(self.db, self.geo.maps, caller.user_id)
        return Outcome(erasure.DONE, say(erasure.DONE), stored=True, private=True)

    async def _check_in(self, words: str, caller: Caller) -> Outcome:
        """The user's own name for the place is kept, whether or not a map knows it."""
        name: str | None = clip(words, 100)
        point = None
        try:
            async with self.db.paused():
                place = await self.geo.resolver.one(caller, words)
            point = place.point
            if place.kind in (HERE, "coordinates"):
                name = name_at(await places.saved_places(self.db, caller.user_id), point)
        except (PlaceNotFound, MapError):
            last = await position.last(self.db, caller)
            point = last.point if last and last.fresh else None
        visit = Visit(0, caller.now, caller.now, point, name)
        await visits.add(self.db, caller.user_id, visit, checked_in=True)
        text = f"📍 Checked in. {(await visit_log.lines(self.db, caller, [visit]))[0]}"
        return Outcome(text, say(text), stored=True)

    async def _whereabouts(self, words: str | None, caller: Caller) -> str:
        if words is None:
            found = (await visits.newest(self.db, caller.user_id, 10))[::-1]
            return "\n".join(await visit_log.lines(self.db, caller, found)) or "No visits are on record."
        if (period := self.past_of(words, caller)) is None:
            raise Refusal("I can't read that time. Restate it, like 'yesterday at 3pm' or 'last Tuesday'.")
        start, end = period
        slack = _CLOSE_IN_TIME if start == end else timedelta()
        found = await visits.between(self.db, caller.user_id, start, end + timedelta(seconds=1), _MAX_VISITS)
        if not found and slack and (seen := await fixes.between(self.db, caller.user_id, start - slack, end + slack)):
            fix = min(seen, key=lambda fix: abs(fix.at - start))
            return f"At no place for long. At {fix.at.astimezone(caller.zone):%H:%M} the position was {fix.point}."
        found = found or await visits.between(self.db, caller.user_id, start - slack, end + slack, _MAX_VISITS)
        return "\n".join(await visit_log.lines(self.db, caller, found)) or "Nothing is on record for that time."
