"""Where a user has stayed, or said that they were."""

from dataclasses import dataclass
from datetime import datetime

from core.place import Point
from storage.codec import from_row, point_of
from storage.database import Database


@dataclass(frozen=True)
class Visit:
    id: int
    arrived_at: datetime
    departed_at: datetime | None
    point: Point | None  # A check-in may have none.
    name: str | None  # None until it has been looked for, and empty where that found nothing.


async def _select(db: Database, user_id: int, clause: str, *values: object) -> list[Visit]:
    rows = await db.all(f"SELECT * FROM visits WHERE user_id = ? {clause}", user_id, *values)
    return [from_row(Visit, row, point=point_of(row)) for row in rows]


async def add(db: Database, user_id: int, visit: Visit, *, checked_in: bool = False) -> int:
    lat, lon = (visit.point.lat, visit.point.lon) if visit.point else (None, None)
    sql = "INSERT INTO visits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id"
    return int(await db.value(sql, user_id, visit.arrived_at, visit.departed_at, lat, lon, visit.name, checked_in))


async def delete(db: Database, user_id: int, visit_id: int) -> None:
    await db.run("DELETE FROM visits WHERE user_id = ? AND id = ?", user_id, visit_id)


async def update(db: Database, user_id: int, arrived_at: datetime, departed_at: datetime | None, point: Point) -> bool:
    """Set the departure and position of the detected visit that began at `arrived_at`. Returns whether it exists."""
    sql = (
        "UPDATE visits SET departed_at = ?, lat = ?, lon = ? "
        "WHERE user_id = ? AND arrived_at = ? AND NOT checked_in RETURNING id"
    )
    return bool(await db.all(sql, departed_at, point.lat, point.lon, user_id, arrived_at))


async def set_name(db: Database, user_id: int, visit: Visit, name: str) -> None:
    sql = "UPDATE visits SET name = ? WHERE user_id = ? AND id = ? AND arrived_at = ?"
    await db.run(sql, name, user_id, visit.id, visit.arrived_at)


async def newest(db: Database, user_id: int, limit: int) -> list[Visit]:
    return await _select(db, user_id, "ORDER BY arrived_at DESC LIMIT ?", limit)


async def between(db: Database, user_id: int, start: datetime, end: datetime, limit: int) -> list[Visit]:
    clause = "AND arrived_at < ? AND (departed_at IS NULL OR departed_at >= ?) ORDER BY arrived_at LIMIT ?"
    return await _select(db, user_id, clause, end, start, limit)


async def unnamed(db: Database, user_id: int, limit: int) -> list[Visit]:
    return await _select(db, user_id, "AND name IS NULL AND lat IS NOT NULL ORDER BY arrived_at DESC LIMIT ?", limit)


async def around(db: Database, user_id: int, point: Point, metres: float) -> list[Visit]:
    degrees = metres / 111_000
    band = await _select(db, user_id, "AND lat BETWEEN ? AND ?", point.lat - degrees, point.lat + degrees)
    return [visit for visit in band if visit.point and visit.point.metres_to(point) <= metres]
