"""Positions, and the live shares that bring them."""

from dataclasses import dataclass
from datetime import datetime

from storage.database import Database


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
