"""Who has agreed to take lists and reminders from whom."""

from datetime import datetime
from typing import Literal

from storage.database import Database

ConsentState = Literal["asked", "agreed", "refused"]


async def state(db: Database, user_id: int, sender_id: int) -> ConsentState | None:
    found: ConsentState | None = await db.value(
        "SELECT state FROM consents WHERE user_id = ? AND sender_id = ?", user_id, sender_id
    )
    return found


async def put(db: Database, user_id: int, sender_id: int, new: ConsentState, now: datetime) -> None:
    await db.run("INSERT OR REPLACE INTO consents VALUES (?, ?, ?, ?)", user_id, sender_id, new, now)
