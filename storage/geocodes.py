"""Geocoders' answers, kept for good. Each user has their own, since the questions tell where they have been."""

from core.place import Place
from storage.codec import Codec
from storage.database import Database

_PLACES = Codec[tuple[Place, ...]](tuple[Place, ...])


async def get(db: Database, user_id: int, question: str) -> tuple[Place, ...] | None:
    found = await db.value("SELECT places FROM geocodes WHERE user_id = ? AND question = ?", user_id, question)
    return None if found is None else _PLACES.load(found)


async def put(db: Database, user_id: int, question: str, places: tuple[Place, ...]) -> None:
    await db.run("INSERT OR REPLACE INTO geocodes VALUES (?, ?, ?)", user_id, question, _PLACES.dump(places))
