"""Candidates that were not raised, and what kept them back."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto

from storage.database import Database, instant


class HoldReason(StrEnum):
    """The gate's layers, in the order in which it checks them, and then the reasons that are final."""

    OFF = auto()
    QUIET_HOURS = auto()
    DO_NOT_DISTURB = auto()
    MUTED = auto()
    IN_EVENT = auto()
    UNWELCOME_HOUR = auto()
    HARD_LIMIT = auto()
    DAILY_QUOTA = auto()
    HOURLY_QUOTA = auto()
    GAP = auto()
    DISMISSAL = auto()
    NEVER = auto()
    COOL_DOWN = auto()
    DUPLICATE = auto()
    REMINDER = auto()
    TOPIC_QUOTA = auto()
    IGNORED = auto()
    PASSED_OVER = auto()
    HANDED_ON = auto()
    EXPIRED = auto()


FINAL = (HoldReason.PASSED_OVER, HoldReason.HANDED_ON, HoldReason.EXPIRED)


@dataclass(frozen=True)
class HeldCandidate:
    occasion: str
    reason: HoldReason
    gist: str
    at: datetime


async def put(db: Database, user_id: int, held: HeldCandidate) -> None:
    sql = "INSERT OR REPLACE INTO holds VALUES (?, ?, ?, ?, ?)"
    await db.run(sql, user_id, held.occasion, held.reason, held.gist, held.at)


async def by_occasion(db: Database, user_id: int) -> dict[str, HeldCandidate]:
    """Return the user's held candidates by occasion, newest first."""
    rows = await db.all("SELECT occasion, layer, gist, at FROM holds WHERE user_id = ? ORDER BY at DESC", user_id)
    return {row[0]: HeldCandidate(row[0], HoldReason(row[1]), row[2], instant(row[3])) for row in rows}
