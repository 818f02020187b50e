"""A request for a reminder at a place."""

from actions.place_reminders import PlaceReminders
from agenda.reminders.drafts import Draft
from core.errors import Refusal, ZoneNeeded
from geo.maps.types import MapError
from geo.place_resolver import PlaceNotFound
from handlers.reminders.clarify import ask
from handlers.turn import Turn
from language import when
from language.en import place_reminders


async def try_request(turn: Turn, text: str) -> bool:
    if (request := place_reminders.read_place_request(text, turn.speaker)) is None:
        return False
    if not request.task:
        raise Refusal("What should I remind you of there? Try: remind me to buy milk when I get home")
    if turn.context.geo is None:
        return await _ask_for_a_time(turn, request, "Locations are turned off on this bot.")
    arrivals = PlaceReminders(turn.db, turn.context.geo)
    try:
        async with turn.waiting(needed=await arrivals.needs_map(turn.caller, request.place)):
            trigger = await arrivals.locate(turn.caller, request)
    except (PlaceNotFound, MapError) as problem:
        return await _ask_for_a_time(turn, request, str(problem))
    reminder, confirmation = await arrivals.add(turn.caller, request, trigger)
    turn.reply(confirmation, about=reminder.subject)
    return True


async def _ask_for_a_time(turn: Turn, request: place_reminders.PlaceRequest, problem: str) -> bool:
    if not turn.caller.zone_known:
        raise ZoneNeeded
    draft = Draft(task=request.task, options=when.usual_options(turn.caller))
    await ask(turn, draft, f"{problem} Shall I remind you at a time instead?")
    return True
