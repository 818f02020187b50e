"""Events that were accepted. A row waits in a lane, is held until its user's zone is known, or is done."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from core.events import Arrival, Event
from storage.codec import Codec
from storage.database import Database, instant

# A row starts in the first lane, and moves to the slow one if it has to wait for a model.
Lane = Literal["pending", "slow"]

_EVENT = Codec[Event](Annotated[Event, Field(discriminator="type")])


@dataclass(frozen=True)
class Item:
    id: int
    user_id: int
    channel: str
    at: datetime
    event: Event
    attempts: int
    lane: Lane


async def add(db: Database, user_id: int, channel: str, arrival: Arrival) -> None:
    await db.run(
        "INSERT OR IGNORE INTO inbox (key, user_id, channel, at, event) VALUES (?, ?, ?, ?, ?)",
        arrival.key,
        user_id,
        channel,
        arrival.at,
        _EVENT.dump(arrival.event),
    )
    db.notify("inbox", user_id)


async def first(db: Database, channel: str, user_id: int, lane: Lane) -> Item | None:
    row = await db.one(
        f"SELECT * FROM inbox WHERE state = '{lane}' AND channel = ? AND user_id = ? ORDER BY id LIMIT 1",
        channel,
        user_id,
    )
    if row is None:
        return None
    return Item(row["id"], user_id, channel, instant(row["at"]), _EVENT.load(row["event"]), row["attempts"], lane)


async def is_pending(db: Database, item: Item) -> bool:
    sql = "SELECT 1 FROM inbox WHERE id = ? AND user_id = ? AND state = ?"
    return bool(await db.value(sql, item.id, item.user_id, item.lane))


async def heads(db: Database, channel: str, lane: Lane) -> list[tuple[int, int]]:
    """The first row of every user in a lane, as (row id, user id)."""
    sql = f"SELECT min(id), user_id FROM inbox WHERE state = '{lane}' AND channel = ? GROUP BY user_id"
    return [(row[0], row[1]) for row in await db.all(sql, channel)]


async def count_attempt(db: Database, item_id: int) -> None:
    await db.run("UPDATE inbox SET attempts = attempts + 1 WHERE id = ?", item_id)


async def finish(db: Database, item: Item) -> None:
    await db.run("UPDATE inbox SET state = 'done', event = NULL WHERE id = ?", item.id)
    if item.lane == "slow":
        await db.run("DELETE FROM effects WHERE inbox_id = ?", item.id)


async def move_to_slow_lane(db: Database, item: Item) -> None:
    await db.run("UPDATE inbox SET state = 'slow' WHERE id = ?", item.id)
    db.notify("slow inbox", item.user_id)


async def rewrite(db: Database, item: Item, event: Event) -> None:
    """It keeps its place and its time."""
    await db.run("UPDATE inbox SET event = ? WHERE id = ?", _EVENT.dump(event), item.id)


async def hold(db: Database, item_id: int) -> None:
    await db.run("UPDATE inbox SET state = 'held' WHERE id = ?", item_id)


async def release(db: Database, user_id: int, channel: str) -> bool:
    """Put a user's held rows back in their lanes, on the channel where the user is now. Were there any?"""
    sql = "UPDATE inbox SET state = 'pending', channel = ? WHERE state = 'held' AND user_id = ? RETURNING id"
    released = await db.all(sql, channel, user_id)
    db.notify("inbox", user_id)
    return bool(released)
