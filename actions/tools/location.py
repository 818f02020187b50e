"""The tools for the user's own position, trips, visits and saved places."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from actions import data, maps, places, trips, visits
from actions.action import Result
from actions.context import ActionContext
from actions.tools import geo_arguments
from actions.tools.declare import ToolList, outcome_of
from core.errors import ModelAdvice
from core.i18n import ENGLISH, speaking
from core.tool import Nothing, Outcome
from geo import routing
from language.when.arrival import arrival_time
from language.when.past import moment_or_period_in
from storage.trips import Trip

TOOLS = ToolList()
_SHOWN = "\n(The user sees this under your answer, so don't repeat it.)"


@TOOLS.add(
    "geo_track_start", "Watch a trip; with arrive_by, alert when to leave.", writes=True, located=True, rare=True
)
async def _start(ctx: ActionContext, arguments: geo_arguments.WatchArguments) -> Outcome:
    if arguments.arrive_by and not arguments.destination:
        raise ModelAdvice("An arrival time needs a destination.")
    arrive_by = arrival_time(arguments.arrive_by, ctx.caller) if arguments.arrive_by else None
    destination = (await maps.find_place(ctx, arguments.destination)).value[0] if arguments.destination else None
    length = timedelta(minutes=arguments.minutes) if arguments.minutes else ctx.require_geo().trips.max_watch
    result = await trips.watch_trip(ctx, Trip(destination, length, arguments.mode, arrive_by))
    with speaking(ENGLISH):
        capped = f" The limit is {routing.minutes(result.value.watch_for)}." if result.value.watch_for < length else ""
    return replace(outcome_of(result, result.text + capped + _SHOWN), with_reply=True)


@TOOLS.add("geo_track_stop", "Stop watching the trip.", writes=True, located=True, on_request=True, guarded=True)
async def _stop(ctx: ActionContext, arguments: Nothing) -> Result[Any]:
    """Stop the trip that is being watched, or if there is none, those that wait."""
    if not (listed := await trips.list_trips(ctx)).value:
        return listed
    return await trips.stop_trips(ctx, [trip.id for trip in listed.value if trip.watched_from] or None)


@TOOLS.add("geo_whereami", "The user's last position.", located=True, on_request=True)
async def _whereami(ctx: ActionContext, arguments: Nothing) -> Outcome:
    last = (result := await maps.last_position(ctx)).value
    return Outcome(result.text, needs_position=not (last and (last.fresh or last.sharing)))


@TOOLS.add(
    "geo_visit_log",
    "Check in, say where the user was `when`, or forget all locations.",
    writes=True,
    located=True,
    on_request=True,
    guarded=True,
)
async def _visit_log(ctx: ActionContext, arguments: geo_arguments.VisitLogArguments) -> Result[Any] | Outcome:
    if arguments.action == "checkin":
        return await visits.check_in(ctx, arguments.place or "here")
    if arguments.action == "query":
        period = moment_or_period_in(arguments.when, ctx.caller) if arguments.when else None
        if arguments.when and period is None:
            raise ModelAdvice("I can't read that time. Restate it, like 'yesterday at 3pm' or 'last Tuesday'.")
        none = "Nothing is on record for that time." if period else "No visits are on record."
        return Outcome("\n".join((await visits.list_visits(ctx, period)).value) or none)
    # It can't be undone, so a model's say-so is not enough.
    if ctx.caller.scene:
        offer = await data.offer_to_forget_locations(ctx.db, ctx.user_id)
        return Outcome("Nothing is deleted yet. The user has been given a button to confirm.", offer)
    return replace(outcome_of(await data.forget_locations(ctx)), private=True)


@TOOLS.add(
    "trip_plan", "Brief a trip in one message, and watch it.", writes=True, outside=True, located=True, on_request=True
)
async def _plan(ctx: ActionContext, arguments: geo_arguments.TripArguments) -> Outcome:
    arrive_by = arrival_time(arguments.arrive_by, ctx.caller) if arguments.arrive_by else None
    result = await trips.plan_trip(ctx, arguments.destination, arguments.mode, arrive_by)
    return replace(outcome_of(result, result.text + _SHOWN), with_reply=True)


TOOLS.add_action(trips.list_trips, "List the trips that are watched or waiting.", located=True, on_request=True)


@TOOLS.add("place_save", "Save a place under a name, such as home.", writes=True, located=True, on_request=True)
async def _save(ctx: ActionContext, arguments: geo_arguments.SavedPlaceArguments) -> Result[Any]:
    return await places.save_place(ctx, arguments.name, arguments.place)


@TOOLS.add("place_list", "List the saved places.", located=True, on_request=True)
async def _places(ctx: ActionContext, arguments: Nothing) -> Outcome:
    saved = (await places.list_places(ctx)).value
    return Outcome("\n".join(f"{each.name}: {each.point}" for each in saved) or "The user has no saved places.")


@TOOLS.add("place_remove", "Remove a saved place.", writes=True, located=True, on_request=True)
async def _remove(ctx: ActionContext, arguments: geo_arguments.WhichPlace) -> Result[Any]:
    return await places.remove_place(ctx, arguments.name)
