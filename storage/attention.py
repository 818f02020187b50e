"""What a user wants watched, and what left alone."""

from dataclasses import dataclass
from typing import Literal

from storage import tick_schedule
from storage.database import Database

NoteKind = Literal["watch", "leave", "never"]


@dataclass(frozen=True)
class AttentionNote:
    kind: NoteKind
    text: str
    subject: str | None = None  # Of a "never", such as "goal:3".
    id: int = 0


async def add(db: Database, user_id: int, note: AttentionNote) -> None:
    await db.run("INSERT INTO attention VALUES (NULL, ?, ?, ?, ?)", user_id, note.kind, note.text, note.subject)
    await tick_schedule.soon(db, user_id)


async def list_notes(db: Database, user_id: int) -> list[AttentionNote]:
    rows = await db.all("SELECT kind, text, subject, id FROM attention WHERE user_id = ? ORDER BY id", user_id)
    return [AttentionNote(*row) for row in rows]


async def delete(db: Database, user_id: int, note: AttentionNote) -> None:
    await db.run("DELETE FROM attention WHERE user_id = ? AND id = ?", user_id, note.id)
    await tick_schedule.soon(db, user_id)
