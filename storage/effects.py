"""The journal of a turn with a model."""

from storage.database import Database


async def load(db: Database, inbox_id: int) -> dict[str, str]:
    return {row[0]: row[1] for row in await db.all("SELECT key, value FROM effects WHERE inbox_id = ?", inbox_id)}


async def put(db: Database, inbox_id: int, key: str, value: str) -> None:
    await db.run("INSERT INTO effects VALUES (?, ?, ?)", inbox_id, key, value)
