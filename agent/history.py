"""Keeps each chat's record, including what the bot said first, so that a reply to that makes sense."""

from collections.abc import Iterable
from datetime import datetime

from core.message import Message
from core.user import Caller, Origin
from storage import history
from storage.database import Database


async def record_exchange(
    db: Database, caller: Caller, said: str | None, said_at: datetime, replies: Iterable[Message]
) -> None:
    if said is not None:
        await history.add(db, caller.user_id, "user", Origin.USER, said, said_at)
    for reply in replies:
        await record_spoken(db, caller, reply)


async def record_spoken(db: Database, caller: Caller, message: Message) -> None:
    await history.add(db, caller.user_id, "assistant", caller.origin, message.text.plain, caller.now)
