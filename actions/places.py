"""Saves, lists and removes the places that a user has named."""

from actions import place_reminders
from actions.action import Result, action
from actions.context import ActionContext
from actions.undo import undone_by
from core import formatting
from core.errors import Refusal
from core.message import bold, clip, joined, link, say
from core.place import Place
from geo import place_resolver, position
from geo.maps.links import maps_link
from geo.place_resolver import find_saved, name_key
from storage import places, reminders

_USAGE = "“/place home” saves where you are; “/place work at” and an address saves that; “/place remove work” deletes."


@action(writes=True, tool="place_save")
async def save_place(ctx: ActionContext, name: str, where: str | Place = "") -> Result[Place]:
    """Save a place, an address, or by default the user's position, under a name."""
    geo, name = ctx.require_geo(), name.strip('"“” ')
    if isinstance(where, str) and where:
        async with ctx.waiting():
            where = await geo.resolver.unique_match(ctx.caller, where)
    elif isinstance(where, str):
        here = await position.current(ctx.db, ctx.caller)
        where = Place(f"your position as of {here.ago}", here.point)
    before = (await places.saved_places(ctx.db, ctx.user_id)).get(name_key(name))
    await place_resolver.save(ctx.db, ctx.user_id, name, where.point)
    await place_reminders.arm(ctx.db, ctx.caller, name)
    if before:
        undo_id = await _undone_by_saving(ctx, before)
    else:
        undo_id = await undone_by(ctx, "places", f"place {name_key(name)}", remove_place, name)
    receipt = say("📍 Saved ", bold(name), ": ", link(where.label, maps_link(where.point)), ".")
    return Result(Place(name, where.point), receipt, undo_id)


@action(tool="place_list")
async def list_places(ctx: ActionContext) -> Result[list[Place]]:
    ctx.require_geo()
    saved = list((await places.saved_places(ctx.db, ctx.user_id)).values())
    names = joined(", ", (link(each.name, maps_link(each.point)) for each in saved))
    message = say("Your places: ", names, f".\n{_USAGE}") if saved else say(f"You have no saved places. {_USAGE}")
    return Result(saved, message)


@action(writes=True, tool="place_remove")
async def remove_place(ctx: ActionContext, name: str) -> Result[Place]:
    ctx.require_geo()
    if (found := find_saved(await places.saved_places(ctx.db, ctx.user_id), name)) is None:
        raise Refusal(f"You have no place called “{clip(name, 40)}”. /place lists yours.")
    await places.delete(ctx.db, ctx.user_id, key := name_key(found.name))
    waiting = await reminders.at_places(ctx.db, ctx.user_id)
    stuck = sum(bool(each.place and find_saved({key: found}, each.place.name)) for each in waiting)
    note = f" {formatting.count(stuck, 'reminder')} there can't come until you save it again." if stuck else ""
    return Result(found, say(f"Removed {found.name}.{note}"), await _undone_by_saving(ctx, found))


async def _undone_by_saving(ctx: ActionContext, place: Place) -> int:
    where = Place("the same spot as before", place.point)
    return await undone_by(ctx, "places", f"place {name_key(place.name)}", save_place, place.name, where)
