"""Events that were accepted. A row is pending, held until its user's zone is known, or done."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from pydantic import Field

from core.events import Arrival, Event
from storage.codec import Codec
from storage.database import Database, instant

_EVENT = Codec[Event](Annotated[Event, Field(discriminator="type")])


@dataclass(frozen=True)
class Item:
    id: int
    user_id: int
    channel: str
    at: datetime
    event: Event
    attempts: int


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


async def first(db: Database, channel: str, user_id: int) -> Item | None:
    row = await db.one(
        "SELECT * FROM inbox WHERE state = 'pending' AND channel = ? AND user_id = ? ORDER BY id LIMIT 1",
        channel,
        user_id,
    )
    if row is None:
        return None
    return Item(row["id"], user_id, channel, instant(row["at"]), _EVENT.load(row["event"]), row["attempts"])


async def is_pending(db: Database, item: Item) -> bool:
    sql = "SELECT 1 FROM inbox WHERE id = ? AND user_id = ? AND state = 'pending'"
    return bool(await db.value(sql, item.id, item.user_id))


async def heads(db: Database, channel: str) -> list[tuple[int, int]]:
    """The first pending row of every user, as (row id, user id)."""
    sql = "SELECT min(id), user_id FROM inbox WHERE state = 'pending' AND channel = ? GROUP BY user_id"
    return [(row[0], row[1]) for row in await db.all(sql, channel)]


async def count_attempt(db: Database, item_id: int) -> None:
    await db.run("UPDATE inbox SET attempts = attempts + 1 WHERE id = ?", item_id)


async def finish(db: Database, item_id: int) -> None:
    await db.run("UPDATE inbox SET state = 'done', event = NULL WHERE id = ?", item_id)


async def hold(db: Database, item_id: int) -> None:
    await db.run("UPDATE inbox SET state = 'held' WHERE id = ?", item_id)


async def release(db: Database, user_id: int, channel: str) -> bool:
    """Put a user's held rows back in their lanes, on the channel where the user is now. Were there any?"""
    sql = "UPDATE inbox SET state = 'pending', channel = ? WHERE state = 'held' AND user_id = ? RETURNING id"
    released = await db.all(sql, channel, user_id)
    db.notify("inbox", user_id)
    return bool(released)
