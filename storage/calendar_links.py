"""Which event on a CalDAV server belongs to which commitment, and what the two last agreed on."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from core.calendar_event import SharedFields
from core.message import Message
from storage import scheduled_jobs
from storage.codec import Codec
from storage.database import Database

Side = Literal["here", "there"]


@dataclass(frozen=True)
class Difference:
    """Two versions between which the user is asked to choose. None stands for one that is cancelled or deleted."""

    here: SharedFields | None
    there: SharedFields | None
    number: int  # Its buttons name it.
    can_follow: bool = True  # The commitment can be made to say what the server does.
    told: bool = False
    answer: Side | None = None


@dataclass(frozen=True)
class Link:
    commitment_id: int
    calendar_id: int
    uid: str
    file: str  # Its name within the calendar.
    agreed: SharedFields | None = None  # None while the server has no such event.
    # A write whose answer has not come. It may or may not have happened.
    sending: bool = False
    sent: SharedFields | None = None
    text: str = field(default="", repr=False)  # The whole event as it last was, so that Undo brings back its notes.
    seen_here: str = ""  # The commitment's fingerprint, when the two were last compared.
    seen_there: str = ""  # Likewise a mark of the server's state.
    question: Difference | None = None
    receipt: Message | None = None  # Of a change that came from the server, until quiet hours are over.
    failures: int = 0
    failing_since: datetime | None = None
    problem: str = ""
    problem_told: bool = False


_LINK = Codec[Link](Link)


async def list_links(db: Database, user_id: int) -> list[Link]:
    rows = await db.all("SELECT detail FROM calendar_links WHERE user_id = ? ORDER BY commitment_id", user_id)
    return [_LINK.load(row[0]) for row in rows]


async def exist(db: Database, user_id: int) -> bool:
    return bool(await db.value("SELECT 1 FROM calendar_links WHERE user_id = ? LIMIT 1", user_id))


async def get(db: Database, user_id: int, commitment_id: int) -> Link | None:
    sql = "SELECT detail FROM calendar_links WHERE user_id = ? AND commitment_id = ?"
    detail = await db.value(sql, user_id, commitment_id)
    return _LINK.load(detail) if detail else None


async def put(db: Database, user_id: int, link: Link) -> bool:
    """Store a link and return True, unless its calendar or its commitment has been erased."""
    row = (
        "SELECT commitments.id, ?1, calendars.id, ?4, ?5 FROM commitments JOIN calendars USING (user_id) "
        "WHERE user_id = ?1 AND commitments.id = ?2 AND calendars.id = ?3"
    )
    values = user_id, link.commitment_id, link.calendar_id, link.uid, _LINK.dump(link)
    return bool(await db.all(f"INSERT OR REPLACE INTO calendar_links {row} RETURNING 1", *values))


async def delete(db: Database, user_id: int, commitment_id: int) -> None:
    await db.run("DELETE FROM calendar_links WHERE user_id = ? AND commitment_id = ?", user_id, commitment_id)


async def sync_soon(db: Database, user_id: int, now: datetime) -> None:
    """Have the user's commitments compared with their CalDAV calendars, if they have any."""
    if await db.value("SELECT 1 FROM calendars WHERE user_id = ? AND login IS NOT NULL", user_id):
        await scheduled_jobs.no_later_than(db, user_id, "caldav", now)
