"""Trips that are being watched, or whose time to leave is still to come."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from core.place import Place, Point, TravelMode
from storage.codec import Codec
from storage.database import Database


@dataclass(frozen=True)
class Trip:
    destination: Place | None
    watch_for: timedelta
    mode: TravelMode | None = None  # None goes by the distance.
    arrive_by: datetime | None = None
    watched_from: datetime | None = None  # None while it waits for the time to leave.
    promised: datetime | None = None  # The arrival time that the user last heard.
    slipped_at: Point | None = None  # Where they were when they last heard of a slip.
    # The latest route:
    origin: Point | None = None
    routed_at: datetime | None = None
    going: TravelMode | None = None
    takes: timedelta | None = None
    kerb: Point | None = None  # Where the road comes closest to the destination.
    id: int = 0


_TRIP = Codec[Trip](Trip)


async def add(db: Database, user_id: int, trip: Trip) -> Trip:
    sql = "INSERT INTO trips (id, user_id, detail) VALUES (?, ?, ?) RETURNING id"
    return replace(trip, id=await db.value(sql, trip.id or None, user_id, _TRIP.dump(trip)))


async def save(db: Database, trip: Trip) -> None:
    await db.run("UPDATE trips SET detail = ? WHERE id = ?", _TRIP.dump(trip), trip.id)


async def list_trips(db: Database, user_id: int) -> list[Trip]:
    rows = await db.all("SELECT id, detail FROM trips WHERE user_id = ? ORDER BY id", user_id)
    return [replace(_TRIP.load(row[1]), id=row[0]) for row in rows]


async def delete(db: Database, trip: Trip) -> None:
    await db.run("DELETE FROM trips WHERE id = ?", trip.id)
