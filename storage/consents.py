"""Who has agreed to take lists and reminders from whom."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from storage.codec import from_row
from storage.database import Database
from storage.users import ADMITTED

ConsentState = Literal["asked", "agreed", "refused"]


@dataclass(frozen=True)
class Consent:
    """A consent as one of its two users sees it."""

    person_id: int  # The other one.
    name: str
    telegram_id: int | None
    state: ConsentState
    incoming: bool  # The other one is the sender.


async def state(db: Database, user_id: int, sender_id: int) -> ConsentState | None:
    found: ConsentState | None = await db.value(
        "SELECT state FROM consents WHERE user_id = ? AND sender_id = ?", user_id, sender_id
    )
    return found


async def put(db: Database, user_id: int, sender_id: int, new: ConsentState, now: datetime) -> None:
    await db.run("INSERT OR REPLACE INTO consents VALUES (?, ?, ?, ?)", user_id, sender_id, new, now)


async def involving(db: Database, user_id: int) -> list[Consent]:
    """Return a user's consents in both directions, with those who have access. Unanswered requests come first."""
    rows = await db.all(
        "SELECT users.id AS person_id, name, telegram_id, state, user_id = ?1 AS incoming FROM consents "
        "JOIN users ON users.id = iif(user_id = ?1, sender_id, user_id) "
        f"WHERE (user_id = ?1 OR sender_id = ?1) AND access {ADMITTED} "
        "ORDER BY incoming DESC, state != 'asked', name, users.id",
        user_id,
    )
    return [from_row(Consent, row) for row in rows]


async def delete_all(db: Database, user_id: int) -> None:
    """Delete a user's consents in both directions."""
    await db.run("DELETE FROM consents WHERE user_id = ?1 OR sender_id = ?1", user_id)


async def times_told(db: Database, user_id: int, occasion: str, since: datetime) -> int:
    """Count the messages of one occasion that a user has been sent."""
    sql = "SELECT count(*) FROM ledger WHERE user_id = ? AND occasion = ? AND at > ?"
    return int(await db.value(sql, user_id, occasion, since))
