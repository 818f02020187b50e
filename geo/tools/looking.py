"""The geo tools that look something up, and change nothing."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from core import wording
from core.errors import Refusal
from core.place import Place
from core.tool import AnyTool, Outcome, Tool
from core.user import Caller
from geo import surroundings, ways
from geo.kit import Geo
from geo.maps.found import OSM_CREDIT, TRAFFIC_CREDIT, WEATHER_CREDIT
from geo.maps.links import maps_link
from geo.tools import arguments
from geo.trips import cards
from storage import users
from storage.database import Database

# Turns the user's time words into an instant to come, or raises Refusal.
TimeOf = Callable[[str, Caller], datetime]

_EVERYDAY = ("geo_route", "geo_nearby", "geo_weather")


@dataclass(frozen=True)
class LookingTools:
    db: Database
    geo: Geo
    time_of: TimeOf

    def all(self) -> list[AnyTool]:
        tools: list[AnyTool] = [
            Tool("geo_geocode", "Find a place's coordinates.", arguments.Query, self._geocode),
            Tool("geo_reverse", "The address of a place.", arguments.Spot, self._reverse),
            Tool("geo_route", "Distance, travel time and when to leave.", arguments.Journey, self._route),
            Tool("geo_traffic", "Live traffic delay.", arguments.Ends, self._traffic),
            Tool("geo_nearby", "Places nearby. tags: OSM, like amenity=cafe.", arguments.Search, self._nearby),
            Tool("geo_weather", "Weather at a place, now or in eta_hours.", arguments.Forecast, self._weather),
            Tool("geo_maps_link", "A link to a map.", arguments.Link, self._link),
        ]
        return [replace(tool, located=True, outside=True, rare=tool.name not in _EVERYDAY) for tool in tools]

    async def _geocode(self, asked: arguments.Query, caller: Caller) -> Outcome:
        found = await self.geo.gazetteer.candidates(caller, asked.query)
        lines = [f"{place.label} ({place.kind or 'place'}): {place.point}" for place in found]
        return Outcome("\n".join(lines), credits=(OSM_CREDIT,))

    async def _reverse(self, asked: arguments.Spot, caller: Caller) -> Outcome:
        spot = await self.geo.gazetteer.one(caller, asked.place)
        if (place := await self.geo.atlas.reverse(caller.user_id, spot.point)) is None:
            raise Refusal(f"The map has no address near {spot.point}.")
        return Outcome(f"{place.label} ({place.point})", credits=(OSM_CREDIT,))

    async def _route(self, asked: arguments.Journey, caller: Caller) -> Outcome:
        arrive_by = self.time_of(asked.arrive_by, caller) if asked.arrive_by else None
        origin, destination = await self._ends(asked, caller)
        usual = (await users.get(self.db, caller.user_id)).preferences.travel_mode
        mode = asked.mode or ways.mode_for(self.geo.atlas, origin.point, destination.point, usual)
        way = await ways.find(self.geo.atlas, origin.point, destination.point, mode)
        facts = f"{wording.distance(way.route.metres)}, {way} {way.route.summary}".strip()
        untimed = " No live traffic." if mode == "drive" and way.traffic is None else ""
        timing = cards.timing(way, arrive_by, caller).plain
        link = maps_link(destination.point, mode=mode)
        return Outcome(
            f"From {origin.label} to {destination.label}: {facts}.{untimed} {timing}\n{link}", credits=way.credits
        )

    async def _traffic(self, asked: arguments.Ends, caller: Caller) -> Outcome:
        if not self.geo.atlas.has_traffic:
            return Outcome("There is no live traffic: this bot has no TomTom key. Route times assume clear roads.")
        origin, destination = await self._ends(asked, caller)
        traffic = await self.geo.atlas.traffic(origin.point, destination.point)
        assert traffic
        delay = wording.count(round(traffic.delay / timedelta(minutes=1)), "minute")
        return Outcome(
            f"To {destination.label}: {delay} of delay, severity {traffic.severity}.", credits=(TRAFFIC_CREDIT,)
        )

    async def _nearby(self, asked: arguments.Search, caller: Caller) -> Outcome:
        centre = await self.geo.gazetteer.one(caller, asked.place)
        found, metres = await surroundings.around(self.geo.atlas, centre, asked.query or "", asked.tags, asked.radius_m)
        if not found:
            return Outcome(
                f"The map has none within {wording.distance(metres)} of {centre.name}.", credits=(OSM_CREDIT,)
            )
        return Outcome("\n".join([f"Near {centre.label}:", *map(cards.nearby_line, found)]), credits=(OSM_CREDIT,))

    async def _weather(self, asked: arguments.Forecast, caller: Caller) -> Outcome:
        place = await self.geo.gazetteer.one(caller, asked.place, roughly=True)
        at = caller.now + timedelta(hours=asked.eta_hours) if asked.eta_hours else None
        weather = await self.geo.atlas.weather(place.point, at)
        when = wording.brief_moment(at, caller) if at else "now"
        dry = "" if weather.wet else ", no rain"
        return Outcome(f"At {place.label}, {when}: {cards.forecast(weather)}{dry}.", credits=(WEATHER_CREDIT,))

    async def _link(self, asked: arguments.Link, caller: Caller) -> Outcome:
        place = await self.geo.gazetteer.one(caller, asked.destination)
        origin = (await self.geo.gazetteer.one(caller, asked.origin)).point if asked.origin else None
        return Outcome(maps_link(place.point, asked.provider, origin=origin, mode=asked.mode, label=place.name))

    async def _ends(self, asked: arguments.Ends, caller: Caller) -> tuple[Place, Place]:
        origin = await self.geo.gazetteer.one(caller, asked.origin)
        return origin, await self.geo.gazetteer.one(caller, asked.destination, near=origin.point)
