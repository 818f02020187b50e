"""Facts about the installation as a whole."""

from storage.database import Database

BOT_USERNAME = "bot_username"


async def get(db: Database, name: str) -> str | None:
    value: str | None = await db.value("SELECT value FROM meta WHERE name = ?", name)
    return value


async def put(db: Database, name: str, value: str) -> None:
    await db.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", name, value)
