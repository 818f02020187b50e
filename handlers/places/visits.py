"""/visits, and forgetting locations."""

from actions import preferences
from core.errors import Refusal
from core.message import button, compose, say
from geo import erasure, visit_log
from geo.maps.types import OSM_CREDIT
from geo.position import HOW_TO_SHARE_LIVE
from geo.trips.messages import credit_line
from handlers.places.disambiguate import require_geo
from handlers.turn import STALE, ButtonHandler, Command, Turn
from language.when.past import period_in
from storage import conversations, visits

_NEWEST = 12
_MAX_VISITS = 40


async def _visits(turn: Turn, argument: str) -> None:
    geo, caller = require_geo(turn), turn.caller
    if argument.casefold() in ("forget", "clear", "delete", "forget all"):
        return turn.reply(await erasure.offer(turn.db, turn.user.id))
    if not argument:
        found = (await visits.newest(turn.db, turn.user.id, _NEWEST))[::-1]
    elif period := period_in(argument, caller):
        found = await visits.between(turn.db, turn.user.id, *period, _MAX_VISITS)
    else:
        raise Refusal("Try /visits, /visits yesterday, /visits last week, or /visits forget.")
    if not found:
        none = "I have no visits for that time." if argument else "I have no visits yet."
        return turn.reply(f"{none} I find them in your live location. {HOW_TO_SHARE_LIVE}")
    agreed = turn.user.preferences.name_visits
    text = compose("\n".join(await visit_log.lines(turn.db, caller, found)), credit_line([OSM_CREDIT] * agreed))
    rows = []
    if not agreed and any(visit.name is None for visit in found):
        text = compose(text, "\n\nTo name the unnamed ones, I would send their positions to the geocoder.")
        rows.append([button("Yes, name them", "name_visits")])
    note = f"\n\nPositions are erased after {geo.keep_days} days. "
    note += "Visits, and what we said about places, stay until you send “/visits forget”."
    turn.reply(say(text, note, buttons=rows))


async def _agree(turn: Turn) -> None:
    turn.user = await preferences.change(turn.db, turn.user, "name_visits", "on", turn.caller)
    turn.reply("I'll name your visits from now on. “/settings name_visits off” stops that.")


async def _forget(turn: Turn, erasures: int) -> None:
    if await conversations.erasures(turn.db, turn.user.id) != erasures:
        turn.toast = STALE
        return
    await erasure.forget(turn.db, turn.context.geo.maps if turn.context.geo else None, turn.user.id)
    turn.rewrite(erasure.DONE)


COMMANDS = (Command("visits", "where you have been", _visits, needs_geo=True),)
BUTTONS: dict[str, ButtonHandler] = {"name_visits": _agree, "forget_locations": _forget}
