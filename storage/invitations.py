"""One-time invitation codes, stored as digests, and the record of failed attempts to get access."""

from datetime import datetime
from typing import Literal

from core.user import Access
from storage.database import Database

AttemptKind = Literal["refused", "wrong code"]


async def add(db: Database, digest: str, access: Access, expires_at: datetime | None) -> None:
    await db.run("INSERT INTO invitations VALUES (?, ?, ?)", digest, access, expires_at)


async def take(db: Database, digest: str, now: datetime) -> Access | None:
    sql = "DELETE FROM invitations WHERE digest = ? AND (expires_at IS NULL OR expires_at > ?) RETURNING access"
    access: Access | None = await db.value(sql, digest, now)
    return access


async def withdraw(db: Database, access: Access) -> None:
    await db.run("DELETE FROM invitations WHERE access = ?", access)


async def record_attempt(db: Database, user_id: int, kind: AttemptKind, now: datetime) -> None:
    await db.run("INSERT INTO knocks VALUES (?, ?, ?)", user_id, kind, now)


async def attempts_since(db: Database, user_id: int, kind: AttemptKind, since: datetime) -> int:
    sql = "SELECT count(*) FROM knocks WHERE user_id = ? AND kind = ? AND at > ?"
    return int(await db.value(sql, user_id, kind, since))


async def forget_attempts(db: Database, user_id: int) -> None:
    await db.run("DELETE FROM knocks WHERE user_id = ?", user_id)
