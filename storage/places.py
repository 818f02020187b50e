"""The places that a user has given a name."""

from core.place import Place, Point
from storage.database import Database


async def put(db: Database, user_id: int, key: str, name: str, point: Point) -> None:
    await db.run("INSERT OR REPLACE INTO places VALUES (?, ?, ?, ?, ?)", user_id, key, name, point.lat, point.lon)


async def saved_places(db: Database, user_id: int) -> dict[str, Place]:
    rows = await db.all("SELECT * FROM places WHERE user_id = ? ORDER BY key", user_id)
    return {row["key"]: Place(row["name"], Point(row["lat"], row["lon"]), "saved place") for row in rows}


async def delete(db: Database, user_id: int, key: str) -> None:
    await db.run("DELETE FROM places WHERE user_id = ? AND key = ?", user_id, key)
