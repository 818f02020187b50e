"""Lists where a user has been, and checks them in."""

from datetime import datetime, timedelta

from actions.action import Result, action
from actions.context import ActionContext
from actions.undo import ONLY_FOR_UNDO, undone_by
from core import formatting
from core.i18n import _, ngettext
from core.message import button, clip, compose, say
from core.place import Point
from geo import position, visit_log
from geo.maps.types import OSM_CREDIT, MapError
from geo.place_resolver import HERE, PlaceNotFound, name_at
from geo.trips.messages import credit_line
from storage import fixes, places, users, visits
from storage.visits import Visit

_NEWEST = 12
_MAX_VISITS = 40
_CLOSE_IN_TIME = timedelta(minutes=30)


@action(tool="geo_visit_log")
async def list_visits(ctx: ActionContext, period: tuple[datetime, datetime] | None = None) -> Result[list[str]]:
    """List the latest visits, or those of a period. A period with equal ends asks where the user was just then."""
    db, geo = ctx.db, ctx.require_geo()
    if period is None:
        found = (await visits.newest(db, ctx.user_id, _NEWEST))[::-1]
    elif period[0] < period[1]:
        found = await visits.between(db, ctx.user_id, *period, _MAX_VISITS)
    elif not (found := await visits.between(db, ctx.user_id, period[0], period[0] + timedelta(seconds=1), _MAX_VISITS)):
        around = period[0] - _CLOSE_IN_TIME, period[0] + _CLOSE_IN_TIME
        if seen := await fixes.between(db, ctx.user_id, *around):
            fix = min(seen, key=lambda fix: abs(fix.at - period[0]))
            clock = formatting.time_of_day(fix.at.astimezone(ctx.caller.zone), ctx.caller)
            line = _(
                "At no place for long. At {time} the position was {coordinates}.", time=clock, coordinates=fix.point
            )
            return Result([line], say(line))
        found = await visits.between(db, ctx.user_id, *around, _MAX_VISITS)
    if not found:
        none = _("I have no visits for that time.") if period else _("I have no visits yet.")
        return Result([], say(none, " ", _("I find them in your live location."), f" {position.HOW_TO_SHARE_LIVE}"))
    lines = await visit_log.lines(db, ctx.caller, found)
    agreed = (await users.get(db, ctx.user_id)).preferences.name_visits
    text, buttons = compose("\n".join(lines), credit_line([OSM_CREDIT] if agreed else [])), []
    if not agreed and any(visit.name is None for visit in found):
        text = compose(text, "\n\n", _("To name the unnamed ones, I would send their positions to the geocoder."))
        buttons.append([button(_("Yes, name them"), "name_visits")])
    erased = ngettext(
        "Positions are erased after {count} day.", "Positions are erased after {count} days.", geo.keep_days
    )
    kept = _("Visits, and what we said about places, stay until you send “/visits forget”.")
    return Result(lines, say(text, f"\n\n{erased} {kept}", buttons=buttons))


@action(writes=True, tool="geo_visit_log")
async def check_in(ctx: ActionContext, words: str) -> Result[Visit]:
    """Record a visit now. The user's own name for the place is kept, whether or not a map knows it."""
    geo, now = ctx.require_geo(), ctx.caller.now
    name: str | None = clip(words, 100)
    try:
        async with ctx.waiting():
            place = await geo.resolver.best_match(ctx.caller, words)
        point: Point | None = place.point
        if place.kind in (HERE, "coordinates"):
            name = name_at(await places.saved_places(ctx.db, ctx.user_id), place.point)
    except (PlaceNotFound, MapError):
        last = await position.last(ctx.db, ctx.caller)
        point = last.point if last and last.fresh else None
    visit_id = await visits.add(ctx.db, ctx.user_id, visit := Visit(0, now, now, point, name), checked_in=True)
    [line] = await visit_log.lines(ctx.db, ctx.caller, [visit])
    undo_id = await undone_by(ctx, "places", f"visit {visit_id}", remove_visit, visit_id)
    return Result(visit, say("📍 ", _("Checked in."), f" {line}"), undo_id)


@action(writes=True, no_tool=ONLY_FOR_UNDO, no_undo=ONLY_FOR_UNDO)
async def remove_visit(ctx: ActionContext, visit_id: int) -> Result[None]:
    await visits.delete(ctx.db, ctx.user_id, visit_id)
    return Result(None, say(_("That check-in is gone.")))
