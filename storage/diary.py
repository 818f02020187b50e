"""What the bot wrote to itself while a user was silent."""

from dataclasses import dataclass
from datetime import datetime

from storage.codec import Codec
from storage.database import Database


@dataclass(frozen=True)
class DiaryEntry:
    at: datetime
    summary: str
    thought: str
    emotions: dict[str, float]  # Each with an intensity from 0 to 1.


_ENTRY = Codec[DiaryEntry](DiaryEntry)


async def add(db: Database, user_id: int, entry: DiaryEntry) -> None:
    await db.run("INSERT INTO diary VALUES (NULL, ?, ?, ?)", user_id, entry.at, _ENTRY.dump(entry))


async def newest(db: Database, user_id: int, limit: int) -> list[DiaryEntry]:
    rows = await db.all("SELECT entry FROM diary WHERE user_id = ? ORDER BY at DESC LIMIT ?", user_id, limit)
    return [_ENTRY.load(row[0]) for row in rows]
