"""A request for a reminder at a place."""

from actions.context import LocationsOff
from actions.reminders import NewReminder, set_reminder
from agenda.reminders.drafts import Draft
from core.errors import Refusal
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
    try:
        turn.reply(await set_reminder(turn, NewReminder.at_place(request)))
    except LocationsOff:
        await _ask_for_a_time(turn, request, "Locations are turned off on this bot.")
    except (PlaceNotFound, MapError) as problem:
        await _ask_for_a_time(turn, request, str(problem))
    return True


async def _ask_for_a_time(turn: Turn, request: place_reminders.PlaceRequest, problem: str) -> None:
    turn.require_zone()
    draft = Draft(task=request.task, options=when.usual_options(turn.caller))
    await ask(turn, draft, f"{problem} Shall I remind you at a time instead?")
