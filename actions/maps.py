"""Looks up places, addresses, routes and traffic, and says where the user is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from actions.action import Result, action
from actions.context import ActionContext
from actions.trips import usual_mode
from core import formatting
from core.i18n import _, lazy_pgettext, ngettext
from core.message import Message, compose, joined, link, say
from core.place import Place, Point, TravelMode
from geo import position, routing
from geo.maps.kinds import kind_label
from geo.maps.links import Provider, maps_link
from geo.maps.types import OSM_CREDIT, Nearby, Traffic
from geo.place_resolver import PlaceNotFound, name_at
from geo.position import Position
from geo.trips import messages
from storage import places

_SEARCH_RADII = (1000, 5000)  # Metres. The wider is searched only where the first is empty.
_SEVERITIES = {
    "none": lazy_pgettext("severity of traffic", "none"),
    "light": lazy_pgettext("severity of traffic", "light"),
    "moderate": lazy_pgettext("severity of traffic", "moderate"),
    "heavy": lazy_pgettext("severity of traffic", "heavy"),
}


@dataclass(frozen=True)
class Surroundings:
    centres: list[Place]  # All that the words may mean. The search is around the first.
    found: list[Nearby]
    metres: float  # The widest radius that may have been searched.


@action(tool="geo_geocode")
async def find_place(ctx: ActionContext, words: str) -> Result[list[Place]]:
    async with ctx.waiting():
        found = await ctx.require_geo().resolver.candidates(ctx.caller, words)
    return Result(found, show_places(found))


def show_places(found: Sequence[Place]) -> Message:
    """Return a line with a link for each place, and a pin of the first."""
    lines = [
        compose(
            link(each.label, maps_link(each.point)),
            f" ({kind_label(each.kind)})" if each.kind else "",
            f": {each.point}",
        )
        for each in found
    ]
    return replace(say(joined("\n", lines), messages.credit_line([OSM_CREDIT])), pin=found[0])


@action(tool="geo_reverse")
async def find_address(ctx: ActionContext, where: str | Point) -> Result[Place]:
    geo = ctx.require_geo()
    async with ctx.waiting():
        point = where if isinstance(where, Point) else (await geo.resolver.best_match(ctx.caller, where)).point
        if (place := await geo.maps.reverse(ctx.user_id, point)) is None:
            raise PlaceNotFound(_("The map has no address near {coordinates}.", coordinates=point))
    return Result(place, say(f"{place.label} ({place.point})"))


@action(tool="geo_whereami")
async def last_position(ctx: ActionContext) -> Result[Position | None]:
    ctx.require_geo()
    if (last := await position.last(ctx.db, ctx.caller)) is None:
        return Result(None, say(_("I don't have a position yet."), f" {position.HOW_TO_SHARE}"))
    name = name_at(await places.saved_places(ctx.db, ctx.user_id), last.point)
    place = f"{name}, {last.point}" if name else str(last.point)
    if last.accuracy:
        within = formatting.distance(max(10, last.accuracy))
        # Translators: {ago} is like "5 minutes ago".
        text = _("Last position, {ago}: {place}, to within {distance}.", ago=last.ago, place=place, distance=within)
    else:
        # Translators: {ago} is like "5 minutes ago".
        text = _("Last position, {ago}: {place}.", ago=last.ago, place=place)
    state = _("A live share is running.") if last.sharing else "" if last.fresh else _(position.HOW_TO_SHARE)
    return Result(last, say(f"{text} {state}".rstrip()))


@action(tool="geo_nearby")
async def find_nearby(
    ctx: ActionContext, what: str, where: str | Place, tags: Sequence[str] = (), metres: float | None = None
) -> Result[Surroundings]:
    """Find places of a kind, or with some OpenStreetMap tags, nearest first."""
    geo = ctx.require_geo()
    async with ctx.waiting():
        centres = [where] if isinstance(where, Place) else await geo.resolver.candidates(ctx.caller, where)
        radii = (metres,) if metres else _SEARCH_RADII
        found = await geo.maps.nearby(centres[0].point, what, tags, radii)
    lines = []
    for each in found:
        name = link(each.place.name, maps_link(each.place.point))
        lines.append(compose("\n• ", name, f", {each.whereabouts}"))
    none = _(
        "The map has no “{words}” within {distance} of {place}.",
        words=what[:60],
        distance=formatting.distance(radii[-1]),
        place=centres[0].name,
    )
    heading = _("Near {place}:", place=centres[0].label) if found else none
    message = say(heading, *lines, messages.credit_line([OSM_CREDIT]))
    return Result(Surroundings(centres, found, radii[-1]), replace(message, pin=found[0].place if found else None))


@action(tool="geo_route")
async def find_route(
    ctx: ActionContext, start: str, end: str, mode: TravelMode | None, arrive_by: datetime | None
) -> Result[routing.Journey]:
    maps = ctx.require_geo().maps
    async with ctx.waiting():
        origin, destination = await _resolve_ends(ctx, start, end)
        mode = mode or routing.mode_for(maps, origin.point, destination.point, await usual_mode(ctx))
        journey = await routing.find(maps, origin.point, destination.point, mode)
    # Translators: {journey} is like "2 km, 20 minutes on foot via High Street".
    heading = _(
        "From {origin} to {place}: {journey}.", origin=origin.label, place=destination.label, journey=journey.in_full
    )
    untimed = " " + _("No live traffic.") if mode == "drive" and journey.traffic is None else ""
    timing = messages.timing(journey, arrive_by, ctx.caller)
    message = say(heading, untimed, " ", timing, "\n", messages.directions(destination, mode))
    return Result(journey, replace(message, pin=destination))


@action(tool="geo_traffic")
async def check_traffic(ctx: ActionContext, start: str, end: str) -> Result[Traffic | None]:
    if not (maps := ctx.require_geo().maps).has_traffic:
        text = _("There is no live traffic: this bot has no TomTom key. Route times assume clear roads.")
        return Result(None, say(text))
    async with ctx.waiting():
        origin, destination = await _resolve_ends(ctx, start, end)
        traffic = await maps.traffic(origin.point, destination.point)
    assert traffic
    text = ngettext(
        "To {place}: {count} minute of delay, severity {severity}.",
        "To {place}: {count} minutes of delay, severity {severity}.",
        round(traffic.delay / timedelta(minutes=1)),
        place=destination.label,
        severity=_SEVERITIES[traffic.severity],
    )
    return Result(traffic, say(text))


@action(tool="geo_maps_link")
async def link_to_map(
    ctx: ActionContext, start: str | None, end: str, mode: TravelMode | None, provider: Provider
) -> Result[str]:
    resolver = ctx.require_geo().resolver
    async with ctx.waiting():
        place = await resolver.best_match(ctx.caller, end)
        origin = (await resolver.best_match(ctx.caller, start)).point if start else None
    url = maps_link(place.point, provider, origin=origin, mode=mode, label=place.name)
    return Result(url, say(url))


async def _resolve_ends(ctx: ActionContext, start: str, end: str) -> tuple[Place, Place]:
    resolver = ctx.require_geo().resolver
    origin = await resolver.best_match(ctx.caller, start)
    return origin, await resolver.best_match(ctx.caller, end, near=origin.point)
