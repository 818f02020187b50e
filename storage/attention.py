"""The subjects that a user wants watched or left alone."""

from dataclasses import dataclass, replace
from typing import Literal

from core.subject import Subject
from storage import tick_schedule
from storage.codec import SUBJECT
from storage.database import Database

NoteKind = Literal["watch", "leave", "never"]


@dataclass(frozen=True)
class AttentionNote:
    kind: NoteKind
    text: str
    subject: Subject | None = None  # Set on a "never" note.
    id: int = 0


async def add(db: Database, user_id: int, note: AttentionNote) -> AttentionNote:
    subject = note.subject and SUBJECT.dump(note.subject)
    sql = "INSERT OR REPLACE INTO attention VALUES (?, ?, ?, ?, ?) RETURNING id"
    await tick_schedule.soon(db, user_id)
    return replace(note, id=await db.value(sql, note.id or None, user_id, note.kind, note.text, subject))


async def list_notes(db: Database, user_id: int) -> list[AttentionNote]:
    rows = await db.all("SELECT kind, text, subject, id FROM attention WHERE user_id = ? ORDER BY id", user_id)
    return [AttentionNote(row[0], row[1], row[2] and SUBJECT.load(row[2]), row[3]) for row in rows]


async def delete(db: Database, user_id: int, note: AttentionNote) -> None:
    await db.run("DELETE FROM attention WHERE user_id = ? AND id = ?", user_id, note.id)
    await tick_schedule.soon(db, user_id)
