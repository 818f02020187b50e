"""Forgets a user's locations."""

from core.message import Message, button, say
from geo.maps.atlas import Atlas
from storage import conversations, erasing
from storage.database import Database

DONE = (
    "I've forgotten your locations: positions, visits, saved places, trips and look-ups, and what we said about them."
)


async def offer(db: Database, user_id: int) -> Message:
    erasures = (await conversations.get(db, user_id)).erasures  # So that an old button can't erase newer data.
    question = "Forget all your positions, visits, saved places and trips? This can't be undone."
    return say(question, buttons=[[button("Yes, forget my locations", "forget_locations", erasures)]])


async def forget(db: Database, atlas: Atlas | None, user_id: int) -> None:
    await erasing.locations(db, user_id)
    if atlas:
        atlas.forget()
