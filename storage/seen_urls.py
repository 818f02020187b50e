"""Web addresses that searches have returned."""

from collections.abc import Iterable
from datetime import datetime

from storage.database import Database


async def add(db: Database, user_id: int, urls: Iterable[str], now: datetime) -> None:
    for url in urls:
        await db.run("INSERT OR REPLACE INTO addresses VALUES (?, ?, ?)", user_id, url, now)


async def for_user(db: Database, user_id: int) -> set[str]:
    return {row[0] for row in await db.all("SELECT url FROM addresses WHERE user_id = ?", user_id)}
