"""The tools that look something up on a map, and change nothing."""

from datetime import timedelta

from actions import maps, weather
from actions.action import Result
from actions.context import ActionContext
from actions.tools import geo_arguments
from actions.tools.declare import ToolList
from core import formatting
from core.i18n import ENGLISH, speaking
from core.tool import Outcome
from geo.maps.types import OSM_CREDIT, TRAFFIC_CREDIT, WEATHER_CREDIT
from geo.trips import messages
from language.when.arrival import arrival_time

TOOLS = ToolList()


@TOOLS.add("geo_geocode", "Find a place's coordinates.", located=True, outside=True, on_request=True)
async def _geocode(ctx: ActionContext, arguments: geo_arguments.GeocodeArguments) -> Outcome:
    found = (await maps.find_place(ctx, arguments.query)).value
    lines = [f"{place.label} ({place.kind or 'place'}): {place.point}" for place in found]
    return Outcome("\n".join(lines), credits=(OSM_CREDIT,), places=tuple(found))


@TOOLS.add("geo_reverse", "The address of a place.", located=True, outside=True, on_request=True)
async def _reverse(ctx: ActionContext, arguments: geo_arguments.PlaceArguments) -> Outcome:
    return Outcome((await maps.find_address(ctx, arguments.place)).text, credits=(OSM_CREDIT,))


@TOOLS.add("geo_route", "Distance, travel time and when to leave.", located=True, outside=True)
async def _route(ctx: ActionContext, arguments: geo_arguments.RouteArguments) -> Outcome:
    arrive_by = arrival_time(arguments.arrive_by, ctx.caller) if arguments.arrive_by else None
    result = await maps.find_route(ctx, arguments.origin, arguments.destination, arguments.mode, arrive_by)
    return Outcome(result.text, credits=result.value.credits)


@TOOLS.add("geo_traffic", "Live traffic delay.", located=True, outside=True, on_request=True)
async def _traffic(ctx: ActionContext, arguments: geo_arguments.EndsArguments) -> Outcome:
    result = await maps.check_traffic(ctx, arguments.origin, arguments.destination)
    return Outcome(result.text, credits=(TRAFFIC_CREDIT,) if result.value else ())


@TOOLS.add("geo_nearby", "Places nearby. tags: OSM, like amenity=cafe.", located=True, outside=True, rare=True)
async def _nearby(ctx: ActionContext, arguments: geo_arguments.NearbyArguments) -> Outcome:
    result = await maps.find_nearby(ctx, arguments.query or "", arguments.place, arguments.tags, arguments.radius_m)
    around = result.value
    with speaking(ENGLISH):
        text = "\n".join([f"Near {around.centres[0].label}:", *map(messages.nearby_line, around.found)])
        none = f"The map has none within {formatting.distance(around.metres)} of {around.centres[0].name}."
    return Outcome(
        text if around.found else none, credits=(OSM_CREDIT,), places=tuple(each.place for each in around.found)
    )


@TOOLS.add("geo_weather", "Weather at a place: now, `when` (words) or in eta_hours.", located=True, outside=True)
async def _weather(ctx: ActionContext, arguments: geo_arguments.WeatherArguments) -> Outcome:
    if arguments.when.strip():
        query = weather.weather_query(arguments.place, arguments.when, ctx.caller)
        return Outcome((await weather.report_weather(ctx, query)).text, credits=(WEATHER_CREDIT,))
    at = ctx.caller.now + timedelta(hours=arguments.eta_hours) if arguments.eta_hours else None
    report = (await weather.report_weather(ctx, weather.WeatherQuery(arguments.place, at, for_day=False))).value
    assert report.weather
    with speaking(ENGLISH):
        moment = formatting.brief_moment(at, ctx.caller) if at else "now"
        dry = "" if report.weather.wet else ", no rain"
        text = f"At {report.places[0].label}, {moment}: {messages.forecast(report.weather)}{dry}."
    return Outcome(text, credits=(WEATHER_CREDIT,))


@TOOLS.add("geo_maps_link", "A link to a map.", located=True, outside=True, on_request=True)
async def _link(ctx: ActionContext, arguments: geo_arguments.LinkArguments) -> Result[str]:
    return await maps.link_to_map(ctx, arguments.origin, arguments.destination, arguments.mode, arguments.provider)
