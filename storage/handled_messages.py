"""What is kept of each text message for the case that it is edited: a checksum, and what it did."""

import zlib
from dataclasses import dataclass
from datetime import datetime

from storage.codec import from_row
from storage.current_message import Handling
from storage.database import Database


@dataclass(frozen=True)
class HandledMessage:
    checksum: int
    at: datetime
    inbox_id: int
    changes: int  # How many undo records it made.
    for_good: bool

    def said(self, text: str) -> bool:
        """Whether this was the message's text."""
        return _checksum(text) == self.checksum


async def put(db: Database, user_id: int, message_id: int, text: str, at: datetime, handled: Handling) -> None:
    """Record a message that has just been handled, in place of any earlier version of it."""
    changes = "(SELECT count(*) FROM undo WHERE inbox_id = ?5)"
    sql = f"INSERT OR REPLACE INTO handled_messages VALUES (?1, ?2, ?3, ?4, ?5, {changes}, ?6)"
    await db.run(sql, user_id, message_id, _checksum(text), at, handled.inbox_id, handled.for_good)


async def get(db: Database, user_id: int, message_id: int) -> HandledMessage | None:
    row = await db.one("SELECT * FROM handled_messages WHERE user_id = ? AND message_id = ?", user_id, message_id)
    return from_row(HandledMessage, row) if row else None


async def set_text(db: Database, user_id: int, message_id: int, text: str) -> None:
    """Record a message's new text, and keep the record of what it did."""
    sql = "UPDATE handled_messages SET checksum = ? WHERE user_id = ? AND message_id = ?"
    await db.run(sql, _checksum(text), user_id, message_id)


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
