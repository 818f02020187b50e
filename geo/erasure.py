"""Forgets a user's locations."""

import re

from core.message import Message, ask_to_erase, button
from geo.maps.client import MapClient
from storage import conversations, erasure
from storage.database import Database

ASKS_TO_FORGET = re.compile(
    r"\W*(?:(?:please|can you|could you)\s+)*(?:forget|delete|erase|wipe|clear)\s+(?:(?:all|of|my|the)\s+)*"
    r"(?:locations?(?: history| data)?|where i(?:['’]ve| have) been)(?:\W+please)?\W*",
    re.IGNORECASE,
)
DONE = (
    "I've forgotten your locations: positions, visits, saved places, trips and look-ups, and what we said about them."
)


async def offer(db: Database, user_id: int) -> Message:
    erasures = await conversations.erasures(db, user_id)
    question = "Forget all your positions, visits, saved places and trips? This can't be undone. "
    question += "Reminders at a saved place will wait until you save it again, and those for “here” are cancelled. "
    question += "My diary and my summary of our chats go too, since they may name places."
    return ask_to_erase(question, button("Yes, forget my locations", "forget_locations", erasures))


async def forget(db: Database, maps: MapClient | None, user_id: int) -> None:
    await erasure.locations(db, user_id)
    if maps:
        maps.forget()
