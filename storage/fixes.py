"""Positions, and the live shares that bring them."""

from dataclasses import dataclass
from datetime import datetime

from storage.database import Database, instant


@dataclass(frozen=True)
class Fix:
    at: datetime
    lat: float
    lon: float
    accuracy: float | None
    live: bool


async def add(db: Database, user_id: int, fix: Fix) -> None:
    sql = "INSERT INTO fixes VALUES (?, ?, ?, ?, ?, ?)"
    await db.run(sql, user_id, fix.at, fix.lat, fix.lon, fix.accuracy, fix.live)


async def start_share(db: Database, user_id: int, until: datetime | None) -> None:
    await db.run("INSERT OR REPLACE INTO shares VALUES (?, ?)", user_id, until)


async def end_share(db: Database, user_id: int) -> None:
    await db.run("DELETE FROM shares WHERE user_id = ?", user_id)


async def latest(db: Database, user_id: int) -> Fix | None:
    row = await db.one("SELECT * FROM fixes WHERE user_id = ? ORDER BY at DESC LIMIT 1", user_id)
    return Fix(instant(row["at"]), row["lat"], row["lon"], row["accuracy"], bool(row["live"])) if row else None
