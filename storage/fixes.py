"""Position fixes, the live shares that bring them, and the tracker's state between fixes."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from core.place import Point
from storage.codec import from_row
from storage.database import Database


@dataclass(frozen=True)
class Fix:
    at: datetime
    lat: float
    lon: float
    accuracy: float | None
    live: bool

    @property
    def point(self) -> Point:
        return Point(self.lat, self.lon)


@dataclass(frozen=True)
class Share:
    until: datetime | None  # None runs until it is stopped.

    def runs_at(self, now: datetime) -> bool:
        return self.until is None or now < self.until


async def add(db: Database, user_id: int, new: Sequence[Fix]) -> None:
    values = [value for fix in new for value in (user_id, fix.at, fix.lat, fix.lon, fix.accuracy, fix.live)]
    await db.run(f"INSERT OR IGNORE INTO fixes VALUES {', '.join(['(?, ?, ?, ?, ?, ?)'] * len(new))}", *values)


async def latest(db: Database, user_id: int) -> Fix | None:
    row = await db.one("SELECT * FROM fixes WHERE user_id = ? ORDER BY at DESC, rowid DESC LIMIT 1", user_id)
    return from_row(Fix, row) if row else None


async def list_fixes(db: Database, user_id: int) -> list[Fix]:
    return [from_row(Fix, row) for row in await db.all("SELECT * FROM fixes WHERE user_id = ? ORDER BY at", user_id)]


async def between(db: Database, user_id: int, start: datetime, end: datetime) -> list[Fix]:
    sql = "SELECT * FROM fixes WHERE user_id = ? AND at BETWEEN ? AND ? ORDER BY at"
    return [from_row(Fix, row) for row in await db.all(sql, user_id, start, end)]


async def start_share(db: Database, user_id: int, until: datetime | None) -> None:
    await db.run("INSERT OR REPLACE INTO shares VALUES (?, ?)", user_id, until)


async def end_share(db: Database, user_id: int) -> None:
    await db.run("DELETE FROM shares WHERE user_id = ?", user_id)


async def share(db: Database, user_id: int) -> Share | None:
    row = await db.one("SELECT until FROM shares WHERE user_id = ?", user_id)
    return from_row(Share, row) if row else None


async def tracker(db: Database, user_id: int) -> str | None:
    state: str | None = await db.value("SELECT state FROM trackers WHERE user_id = ?", user_id)
    return state


async def put_tracker(db: Database, user_id: int, state: str) -> None:
    await db.run("INSERT OR REPLACE INTO trackers VALUES (?, ?)", user_id, state)
