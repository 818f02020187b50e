"""Candidates that were not raised, and what kept them back."""

from dataclasses import dataclass
from datetime import datetime

from storage.database import Database, instant


@dataclass(frozen=True)
class HeldCandidate:
    occasion: str
    layer: str
    gist: str
    at: datetime


async def put(db: Database, user_id: int, hold: HeldCandidate) -> None:
    await db.run(
        "INSERT OR REPLACE INTO holds VALUES (?, ?, ?, ?, ?)", user_id, hold.occasion, hold.layer, hold.gist, hold.at
    )


async def by_occasion(db: Database, user_id: int) -> dict[str, HeldCandidate]:
    """Newest first."""
    rows = await db.all("SELECT occasion, layer, gist, at FROM holds WHERE user_id = ? ORDER BY at DESC", user_id)
    return {row[0]: HeldCandidate(row[0], row[1], row[2], instant(row[3])) for row in rows}
