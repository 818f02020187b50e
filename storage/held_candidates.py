"""Candidates that were not raised, and what kept them back."""

from dataclasses import dataclass
from datetime import datetime

from storage.database import Database, instant


@dataclass(frozen=True)
class Hold:
    occasion: str
    layer: str
    gist: str
    at: datetime


async def put(db: Database, user_id: int, hold: Hold) -> None:
    await db.run(
        "INSERT OR REPLACE INTO holds VALUES (?, ?, ?, ?, ?)", user_id, hold.occasion, hold.layer, hold.gist, hold.at
    )


async def of(db: Database, user_id: int) -> dict[str, Hold]:
    """Newest first."""
    rows = await db.all("SELECT occasion, layer, gist, at FROM holds WHERE user_id = ? ORDER BY at DESC", user_id)
    return {row[0]: Hold(row[0], row[1], row[2], instant(row[3])) for row in rows}
