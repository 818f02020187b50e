"""Carries out the intents about weather, places and the time."""

from actions import clock, maps, visits
from handlers import memory, timezone
from handlers.places import lookup, saved_places, trips
from handlers.turn import Turn
from language import when
from language.answers import is_everyday_words
from language.intents import Intent
from language.when.arrival import split_arrival
from language.when.past import moment_or_period_in


async def weather(turn: Turn, intent: Intent) -> None:
    await lookup.weather_at(turn, intent.place, intent.when)


async def nearby(turn: Turn, intent: Intent) -> None:
    turn.require_geo()
    await lookup.near(turn, f"{intent.what} near {intent.place}" if intent.place else intent.what)


async def find_place(turn: Turn, intent: Intent) -> None:
    """Show where a place is. What the user has told of it comes first, since it may be a thing and not a place."""
    if not await memory.answer_from_notes(turn, intent.place):
        await lookup.find_or_nearest(turn, intent.place)


async def route(turn: Turn, intent: Intent) -> None:
    """Say how far a place is and how long it takes, with a link to directions. No trip is watched."""
    turn.require_geo()
    _, arrive_by = (
        split_arrival(f"there {intent.when}", turn.speaker) if intent.when.casefold().startswith("by ") else ("", None)
    )
    turn.reply(
        await maps.find_route(
            turn, intent.origin or "here", intent.place, trips.mode_in(intent.text.replace(intent.place, "")), arrive_by
        )
    )


async def heading(turn: Turn, intent: Intent) -> None:
    turn.require_geo()
    mode = trips.mode_in(intent.text.replace(intent.place, ""))
    timed = when.read(intent.when, turn.speaker).slots.times is not None
    await trips.go(turn, " ".join(filter(None, [intent.place, intent.when if timed else "", mode])))


async def where_am_i(turn: Turn, _: Intent) -> None:
    await lookup.where(turn, "")


async def where_was_i(turn: Turn, intent: Intent) -> None:
    turn.reply(await visits.list_visits(turn, moment_or_period_in(intent.when, turn.speaker)))


async def save_place(turn: Turn, intent: Intent) -> None:
    await saved_places.place(turn, f"save {intent.what} at {intent.place}" if intent.place else f"save {intent.what}")


async def tell_time(turn: Turn, intent: Intent) -> None:
    turn.reply(await clock.tell_time(turn, intent.place, intent.when))


async def set_zone(turn: Turn, intent: Intent) -> None:
    # "I'm in hospital now" must not move anyone to the village of that name.
    await timezone.move_to(turn, intent.place, exactly=intent.place.islower() and is_everyday_words(intent.place))
