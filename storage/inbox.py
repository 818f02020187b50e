"""Events that were accepted. A row waits in a lane, is held until its user's zone is known, or is done."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile
from typing import Annotated, Literal

from pydantic import Field

from core.events import Attachment, Event, IncomingEvent, LocationUpdate
from storage.codec import Codec, from_row
from storage.database import Database, Row, marks

# A row starts in the first lane, and moves to the slow one if it has to wait for a model.
Lane = Literal["pending", "slow"]

_BATCH = 150
_RUSH = 30  # From this many events at once, users who sent only fixes are announced separately.
_EVENT = Codec[Event](Annotated[Event, Field(discriminator="type")])


@dataclass(frozen=True)
class InboxRow:
    id: int
    user_id: int
    channel: str
    at: datetime
    event: Event
    attempts: int
    lane: Lane
    following: tuple["InboxRow", ...] = ()
    thread_id: int | None = None


async def add(db: Database, channel: str, events: Sequence[tuple[int, IncomingEvent]]) -> None:
    """Store events, each given with its user's id. One whose key is already stored is ignored."""
    for start in range(0, len(events), _BATCH):
        some = events[start : start + _BATCH]
        values = [
            each for user_id, a in some for each in (a.key, user_id, channel, a.at, _EVENT.dump(a.event), a.thread_id)
        ]
        placeholders = ", ".join(["(?, ?, ?, ?, ?, ?)"] * len(some))
        columns = "key, user_id, channel, at, event, thread_id"
        await db.run(f"INSERT OR IGNORE INTO inbox ({columns}) VALUES {placeholders}", *values)
    talking = {user_id for user_id, each in events if not _is_fix(each.event)}
    for user_id in dict(events):
        db.notify("inbox" if user_id in talking or len(events) < _RUSH else "inbox in a rush", user_id)


async def first(db: Database, channel: str, user_id: int, lane: Lane) -> InboxRow | None:
    """Return a user's first row in a lane. Consecutive fixes of a live share come with it, as `following`."""
    sql = f"SELECT * FROM inbox WHERE state = '{lane}' AND channel = ? AND user_id = ? ORDER BY id LIMIT ?"
    if (row := await db.one(sql, channel, user_id, 1)) is None:
        return None
    item = _item(row)
    if not _can_join(item):
        return item
    rest = map(_item, (await db.all(sql, channel, user_id, _BATCH))[1:])
    return replace(item, following=tuple(takewhile(_can_join, rest)))


def _item(row: Row) -> InboxRow:
    return from_row(InboxRow, row, event=_EVENT.load(row["event"]), lane=row["state"], following=())


def _is_fix(event: Event) -> bool:
    return isinstance(event, LocationUpdate) and event.phase == "fix"


def _can_join(item: InboxRow) -> bool:
    """Whether a row is a fix that can be batched. One that has failed goes alone, so that it fails no others."""
    return _is_fix(item.event) and not item.attempts


async def gather_album(db: Database, item: InboxRow, first_part: Attachment) -> None:
    """Fold the other parts of an album into the row of its first. The part that has the caption leads."""
    async with db.transaction():
        sql = "SELECT * FROM inbox WHERE state = 'pending' AND channel = ? AND user_id = ? AND id > ? ORDER BY id"
        parts = [first_part]
        for later in map(_item, await db.all(sql, item.channel, item.user_id, item.id)):
            if isinstance(later.event, Attachment) and later.event.album == first_part.album:
                if later.event.caption.text and any(each.caption.text for each in parts):
                    continue  # A second caption is a second request.
                parts.append(later.event)
                await finish(db, later)
        parts.sort(key=lambda each: not each.caption.text)
        await rewrite(db, item, replace(parts[0], album="", others=tuple(parts[1:])), item.at)


async def backlog(db: Database, channel: str, user_id: int) -> int:
    """Count a user's messages that wait to be handled, and the replies that wait to be sent."""
    waiting = "SELECT count(*) FROM inbox WHERE channel = ?1 AND user_id = ?2 AND state ="
    sql = (
        f"SELECT ({waiting} 'slow') + ({waiting} 'pending' AND json_extract(event, '$.type') != 'located') + "
        "(SELECT count(*) FROM outbox WHERE user_id = ?2 AND state = 'pending' AND kind = 'reply')"
    )
    return int(await db.value(sql, channel, user_id))


async def is_pending(db: Database, item: InboxRow) -> bool:
    sql = "SELECT 1 FROM inbox WHERE id = ? AND user_id = ? AND state = ?"
    return bool(await db.value(sql, item.id, item.user_id, item.lane))


async def first_rows(db: Database, channel: str, lane: Lane) -> list[Row]:
    """Return the id, user_id and attempts of every user's first row in a lane."""
    sql = f"SELECT min(id), user_id, attempts FROM inbox WHERE state = '{lane}' AND channel = ? GROUP BY user_id"
    return await db.all(sql, channel)


async def set_attempts(db: Database, item_id: int, attempts: int) -> None:
    await db.run("UPDATE inbox SET attempts = ? WHERE id = ?", attempts, item_id)


async def finish(db: Database, item: InboxRow) -> None:
    ids = [item.id, *(each.id for each in item.following)]
    await db.run(f"UPDATE inbox SET state = 'done', event = NULL WHERE id IN ({marks(ids)})", *ids)
    if item.lane == "slow":
        await db.run("DELETE FROM effects WHERE inbox_id = ?", item.id)


async def move_to_slow_lane(db: Database, item: InboxRow) -> None:
    await db.run("UPDATE inbox SET state = 'slow' WHERE id = ?", item.id)
    db.notify("slow inbox", item.user_id)


async def rewrite(db: Database, item: InboxRow, event: Event, at: datetime) -> None:
    """Replace a row's event and its time, keeping its place in the lane."""
    await db.run("UPDATE inbox SET event = ?, at = ? WHERE id = ?", _EVENT.dump(event), at, item.id)


async def wait_for_zone(db: Database, item_id: int) -> None:
    await db.run("UPDATE inbox SET state = 'held' WHERE id = ?", item_id)


async def drop_if_held(db: Database, item_id: int) -> None:
    await db.run("UPDATE inbox SET state = 'done', event = NULL WHERE id = ? AND state = 'held'", item_id)


async def release(db: Database, user_id: int, channel: str | None) -> bool:
    """Put a user's held rows back in the first lane, on `channel` if given. Returns whether there were any."""
    sql = "UPDATE inbox SET state = 'pending', channel = coalesce(?, channel) WHERE state = 'held' AND user_id = ?"
    released = await db.all(f"{sql} RETURNING id", channel, user_id)
    db.notify("inbox", user_id)
    return bool(released)


async def withdraw(db: Database, user_id: int) -> None:
    """Erase the rows that wait outside the first lane. A turn that is under way for one can store nothing more."""
    waiting = "user_id = ? AND state IN ('held', 'slow')"
    await db.run(f"DELETE FROM effects WHERE inbox_id IN (SELECT id FROM inbox WHERE {waiting})", user_id)
    await db.run(f"UPDATE inbox SET state = 'done', event = NULL WHERE {waiting}", user_id)
