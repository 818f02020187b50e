"""Finds the message in which a user has a list open."""

from dataclasses import dataclass

from core.subject import SubjectKind
from storage.codec import SUBJECT
from storage.database import Database

_RECENT = 200


@dataclass(frozen=True)
class OpenList:
    channel: str
    message_id: int
    page: int
    unsent_edit: int | None  # An outbox row that another edit would make pointless.


async def latest(db: Database, user_id: int, list_id: int) -> OpenList | None:
    """Return the newest of a user's recent messages that still shows a page of a list. A terminal can't edit one."""
    rows = await db.all(
        "SELECT id, channel, message_id, about, state FROM outbox WHERE user_id = ? ORDER BY id DESC LIMIT ?",
        user_id,
        _RECENT,
    )
    seen = set()
    for row in rows:
        message = (row["channel"], row["message_id"])
        if row["message_id"] is None or row["channel"] == "terminal" or message in seen:
            continue
        seen.add(message)
        about = SUBJECT.load(row["about"]) if row["about"] else None
        if about and (about.kind, about.id) == (SubjectKind.LIST, list_id) and about.part:
            return OpenList(*message, int(about.part), row["id"] if row["state"] == "pending" else None)
    return None
