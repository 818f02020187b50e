"""Saves, lists and removes the places that a user has named."""

from actions import place_reminders
from actions.action import Result, action
from actions.context import ActionContext
from actions.undo import undone_by
from core.errors import Refusal
from core.i18n import _, ngettext
from core.message import bold, clip, joined, link, say, styled
from core.place import Place
from geo import place_resolver, position
from geo.maps.links import maps_link
from geo.place_resolver import find_saved, name_key
from storage import places, reminders


@action(writes=True, tool="place_save")
async def save_place(ctx: ActionContext, name: str, where: str | Place = "") -> Result[Place]:
    """Save a place, an address, or by default the user's position, under a name."""
    geo, name = ctx.require_geo(), name.strip('"“” ')
    if isinstance(where, str) and where:
        async with ctx.waiting():
            where = await geo.resolver.unique_match(ctx.caller, where)
    elif isinstance(where, str):
        here = await position.current(ctx.db, ctx.caller)
        # Translators: {ago} is "just now" or like "5 minutes ago".
        where = Place(_("your position as of {ago}", ago=here.ago), here.point)
    before = (await places.saved_places(ctx.db, ctx.user_id)).get(name_key(name))
    await place_resolver.save(ctx.db, ctx.user_id, name, where.point)
    await place_reminders.arm(ctx.db, ctx.caller, name)
    if before:
        undo_id = await _undone_by_saving(ctx, before)
    else:
        undo_id = await undone_by(ctx, "places", f"place {name_key(name)}", remove_place, name)
    receipt = say(
        "📍 ", styled("Saved {name}: {place}.", name=bold(name), place=link(where.label, maps_link(where.point)))
    )
    return Result(Place(name, where.point), receipt, undo_id)


@action(tool="place_list")
async def list_places(ctx: ActionContext) -> Result[list[Place]]:
    ctx.require_geo()
    saved = list((await places.saved_places(ctx.db, ctx.user_id)).values())
    names = joined(", ", (link(each.name, maps_link(each.point)) for each in saved))
    # Translators: The keywords "at" and "remove" stay in English. Use your own words for "home" and "work".
    usage = _(
        "“/place home” saves where you are; “/place work at” and an address saves that; “/place remove work” deletes."
    )
    if not saved:
        return Result(saved, say(_("You have no saved places."), " ", usage))
    return Result(saved, say(styled("Your places: {places}.", places=names), "\n", usage))


@action(writes=True, tool="place_remove")
async def remove_place(ctx: ActionContext, name: str) -> Result[Place]:
    ctx.require_geo()
    if (found := find_saved(await places.saved_places(ctx.db, ctx.user_id), name)) is None:
        raise Refusal(_("You have no place called “{name}”. /place lists yours.", name=clip(name, 40)))
    await places.delete(ctx.db, ctx.user_id, key := name_key(found.name))
    waiting = await reminders.at_places(ctx.db, ctx.user_id)
    stuck = sum(bool(each.place and find_saved({key: found}, each.place.name)) for each in waiting)
    text = _("Removed {place}.", place=found.name)
    if stuck:
        text += " " + ngettext(
            "{count} reminder there can't come until you save it again.",
            "{count} reminders there can't come until you save it again.",
            stuck,
        )
    return Result(found, say(text), await _undone_by_saving(ctx, found))


async def _undone_by_saving(ctx: ActionContext, place: Place) -> int:
    where = Place(_("the same spot as before"), place.point)
    return await undone_by(ctx, "places", f"place {name_key(place.name)}", save_place, place.name, where)
