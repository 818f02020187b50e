"""Briefs, watches and stops trips."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from actions.action import Result, action
from actions.context import ActionContext
from actions.undo import ONLY_FOR_UNDO, undone_by
from core.errors import Gone, Refusal
from core.i18n import _
from core.message import joined, say
from core.place import Place, TravelMode
from geo import position, routing
from geo.maps.types import MapError
from geo.trips import briefing, messages
from storage import scheduled_jobs, trips, users
from storage.trips import Trip

_THERE_METRES = 75


@action(writes=True, tool="trip_plan")
async def plan_trip(
    ctx: ActionContext, words: str, mode: TravelMode | None, arrive_by: datetime | None, chosen: Place | None = None
) -> Result[Trip | None]:
    """Brief a trip from where the user is to the place that `words` name, and start watching it."""
    geo, caller, usual = ctx.require_geo(), ctx.caller, await usual_mode(ctx)
    here = await position.current(ctx.db, caller)
    async with ctx.waiting():
        deadline = asyncio.get_running_loop().time() + briefing.SECONDS
        try:
            async with asyncio.timeout_at(deadline):
                place = chosen or await geo.resolver.unique_match(caller, words)
        except TimeoutError:
            raise Refusal(_("The geocoder took too long to find that place. Please try again.")) from None
        if arrive_by is None and here.point.metres_to(place.point) < _THERE_METRES:
            return Result(None, say(_("You're already there: {place}.", place=place.label)))
        chosen_mode = mode or routing.mode_for(geo.maps, here.point, place.point, usual)
        brief = briefing.Briefing(place, chosen_mode, arrive_by)
        await briefing.look_up(geo.maps, brief, here.point, caller.now, deadline)
    brief = replace(brief, personal=await briefing.personal_line(ctx.db, caller, words, place))
    # A trip that is still to come may start from somewhere else, so the distance chooses its mode then.
    trip = Trip(place, geo.trips.max_watch, (mode or usual) if arrive_by else chosen_mode, arrive_by)
    earlier = await trips.list_trips(ctx.db, ctx.user_id)
    trip = await geo.trips.begin(caller, trip, here.point, brief.journey)
    receipt = messages.briefing(brief, trip, caller, sharing=here.sharing)
    return Result(trip, receipt, await _undo_id(ctx, earlier, trip), offers_undo=True)


@action(writes=True, tool="geo_track_start")
async def watch_trip(ctx: ActionContext, trip: Trip, *, promised: datetime | None = None) -> Result[Trip]:
    """Watch a trip, or wait for its time to leave. An arrival before `promised` is never called late."""
    geo, last, journey = ctx.require_geo(), await position.last(ctx.db, ctx.caller), None
    origin, usual = last.point if last and last.fresh else None, await usual_mode(ctx)
    if origin and trip.destination:
        mode = trip.mode or routing.mode_for(geo.maps, origin, trip.destination.point, usual)
        async with ctx.waiting():
            with suppress(MapError):  # The watch can do without, and tries again.
                journey = await routing.find(geo.maps, origin, trip.destination.point, mode)
    earlier = await trips.list_trips(ctx.db, ctx.user_id)
    trip = await geo.trips.begin(ctx.caller, replace(trip, mode=trip.mode or usual), origin, journey, promised=promised)
    receipt = messages.trip_started(trip, ctx.caller, sharing=bool(last and last.sharing))
    return Result(trip, receipt, await _undo_id(ctx, earlier, trip), offers_undo=True)


@action(tool="trip_list")
async def list_trips(ctx: ActionContext) -> Result[list[Trip]]:
    """List the trips that are being watched, or wait for their time to leave."""
    ctx.require_geo()
    known, sharing = await trips.list_trips(ctx.db, ctx.user_id), await position.is_sharing(ctx.db, ctx.caller)
    shown = [messages.trip_started(each, ctx.caller, sharing=sharing) for each in known] or [say(messages.stopped([]))]
    return Result(known, say(joined("\n", (each.text for each in shown))))


@action(writes=True, tool="geo_track_stop")
async def stop_trips(ctx: ActionContext, trip_ids: list[int] | None = None) -> Result[list[Trip]]:
    """Stop the given trips, or all of them."""
    ended = [each for each in await trips.list_trips(ctx.db, ctx.user_id) if trip_ids is None or each.id in trip_ids]
    if trip_ids and not ended:
        raise Gone(_("That trip is over."))
    for trip in ended:
        await trips.delete(ctx.db, trip)
    ctx.located = True
    return Result(ended, say(messages.stopped(ended)), await _undo_id(ctx, ended) if ended else None)


@action(writes=True, no_tool=ONLY_FOR_UNDO, no_undo=ONLY_FOR_UNDO)
async def restore_trips(ctx: ActionContext, gone: list[Trip], added_id: int | None) -> Result[list[Trip]]:
    if added_id:
        await stop_trips(ctx, [added_id])
    for trip in gone:
        await trips.add(ctx.db, ctx.user_id, trip)
        await scheduled_jobs.no_later_than(ctx.db, ctx.user_id, "trips", ctx.caller.now)
    return await list_trips(ctx)


async def usual_mode(ctx: ActionContext) -> TravelMode | None:
    return (await users.get(ctx.db, ctx.user_id)).preferences.travel_mode


async def _undo_id(ctx: ActionContext, earlier: list[Trip], added: Trip | None = None) -> int:
    """Record how to take back a new trip, and to bring back those `earlier` ones that are gone."""
    current = await trips.list_trips(ctx.db, ctx.user_id)
    gone = [each for each in earlier if each not in current]
    return await undone_by(ctx, "places", "trips", restore_trips, gone, added.id if added else None)
