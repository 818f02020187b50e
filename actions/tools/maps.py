"""The geo tools that look something up, and change nothing."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from actions.tools import geo_arguments
from core import formatting
from core.errors import Refusal
from core.place import Place
from core.tool import AnyTool, Outcome, Tool
from core.user import Caller
from geo import routing, surroundings
from geo.maps.links import maps_link
from geo.maps.types import OSM_CREDIT, TRAFFIC_CREDIT, WEATHER_CREDIT
from geo.services import GeoServices
from geo.trips import messages
from storage import users
from storage.database import Database

# Turns the user's time words into an instant to come, or raises Refusal.
TimeOf = Callable[[str, Caller], datetime]

_EVERYDAY = ("geo_route", "geo_nearby", "geo_weather")


@dataclass(frozen=True)
class LookingTools:
    db: Database
    geo: GeoServices
    time_of: TimeOf

    def all(self) -> list[AnyTool]:
        tools: list[AnyTool] = [
            Tool("geo_geocode", "Find a place's coordinates.", geo_arguments.GeocodeArguments, self._geocode),
            Tool("geo_reverse", "The address of a place.", geo_arguments.PlaceArguments, self._reverse),
            Tool("geo_route", "Distance, travel time and when to leave.", geo_arguments.RouteArguments, self._route),
            Tool("geo_traffic", "Live traffic delay.", geo_arguments.EndsArguments, self._traffic),
            Tool(
                "geo_nearby",
                "Places nearby. tags: OSM, like amenity=cafe.",
                geo_arguments.NearbyArguments,
                self._nearby,
            ),
            Tool(
                "geo_weather", "Weather at a place, now or in eta_hours.", geo_arguments.WeatherArguments, self._weather
            ),
            Tool("geo_maps_link", "A link to a map.", geo_arguments.LinkArguments, self._link),
        ]
        return [replace(tool, located=True, outside=True, rare=tool.name not in _EVERYDAY) for tool in tools]

    async def _geocode(self, asked: geo_arguments.GeocodeArguments, caller: Caller) -> Outcome:
        found = await self.geo.resolver.candidates(caller, asked.query)
        lines = [f"{place.label} ({place.kind or 'place'}): {place.point}" for place in found]
        return Outcome("\n".join(lines), credits=(OSM_CREDIT,))

    async def _reverse(self, asked: geo_arguments.PlaceArguments, caller: Caller) -> Outcome:
        spot = await self.geo.resolver.one(caller, asked.place)
        if (place := await self.geo.maps.reverse(caller.user_id, spot.point)) is None:
            raise Refusal(f"The map has no address near {spot.point}.")
        return Outcome(f"{place.label} ({place.point})", credits=(OSM_CREDIT,))

    async def _route(self, asked: geo_arguments.RouteArguments, caller: Caller) -> Outcome:
        arrive_by = self.time_of(asked.arrive_by, caller) if asked.arrive_by else None
        origin, destination = await self._ends(asked, caller)
        usual = (await users.get(self.db, caller.user_id)).preferences.travel_mode
        mode = asked.mode or routing.mode_for(self.geo.maps, origin.point, destination.point, usual)
        way = await routing.find(self.geo.maps, origin.point, destination.point, mode)
        facts = f"{formatting.distance(way.route.metres)}, {way} {way.route.summary}".strip()
        untimed = " No live traffic." if mode == "drive" and way.traffic is None else ""
        timing = messages.timing(way, arrive_by, caller).plain
        link = maps_link(destination.point, mode=mode)
        return Outcome(
            f"From {origin.label} to {destination.label}: {facts}.{untimed} {timing}\n{link}", credits=way.credits
        )

    async def _traffic(self, asked: geo_arguments.EndsArguments, caller: Caller) -> Outcome:
        if not self.geo.maps.has_traffic:
            return Outcome("There is no live traffic: this bot has no TomTom key. Route times assume clear roads.")
        origin, destination = await self._ends(asked, caller)
        traffic = await self.geo.maps.traffic(origin.point, destination.point)
        assert traffic
        delay = formatting.count(round(traffic.delay / timedelta(minutes=1)), "minute")
        return Outcome(
            f"To {destination.label}: {delay} of delay, severity {traffic.severity}.", credits=(TRAFFIC_CREDIT,)
        )

    async def _nearby(self, asked: geo_arguments.NearbyArguments, caller: Caller) -> Outcome:
        centre = await self.geo.resolver.one(caller, asked.place)
        found, metres = await surroundings.around(self.geo.maps, centre, asked.query or "", asked.tags, asked.radius_m)
        if not found:
            return Outcome(
                f"The map has none within {formatting.distance(metres)} of {centre.name}.", credits=(OSM_CREDIT,)
            )
        return Outcome("\n".join([f"Near {centre.label}:", *map(messages.nearby_line, found)]), credits=(OSM_CREDIT,))

    async def _weather(self, asked: geo_arguments.WeatherArguments, caller: Caller) -> Outcome:
        place = await self.geo.resolver.one(caller, asked.place, roughly=True)
        at = caller.now + timedelta(hours=asked.eta_hours) if asked.eta_hours else None
        weather = await self.geo.maps.weather(place.point, at)
        when = formatting.brief_moment(at, caller) if at else "now"
        dry = "" if weather.wet else ", no rain"
        return Outcome(f"At {place.label}, {when}: {messages.forecast(weather)}{dry}.", credits=(WEATHER_CREDIT,))

    async def _link(self, asked: geo_arguments.LinkArguments, caller: Caller) -> Outcome:
        place = await self.geo.resolver.one(caller, asked.destination)
        origin = (await self.geo.resolver.one(caller, asked.origin)).point if asked.origin else None
        return Outcome(maps_link(place.point, asked.provider, origin=origin, mode=asked.mode, label=place.name))

    async def _ends(self, asked: geo_arguments.EndsArguments, caller: Caller) -> tuple[Place, Place]:
        origin = await self.geo.resolver.one(caller, asked.origin)
        return origin, await self.geo.resolver.one(caller, asked.destination, near=origin.point)
