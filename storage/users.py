"""People, admitted or not."""

import json
from collections.abc import Collection

from core.user import Access, Preferences, User
from storage.codec import Codec, from_row
from storage.database import Database, Row

ADMITTED = "IN ('owner', 'listed', 'invited')"  # Follows the column `access`.
# Those whom the bot may speak to first, for queries that join `users`.
REACHABLE = f"users.access {ADMITTED} AND NOT users.blocked"

_PREFERENCES = Codec[Preferences](Preferences)


def _user(row: Row | None) -> User:
    if row is None:
        raise LookupError("no such user")
    return from_row(User, row, preferences=_PREFERENCES.load(row["preferences"]))


async def get(db: Database, user_id: int) -> User:
    return _user(await db.one("SELECT * FROM users WHERE id = ?", user_id))


async def owner(db: Database) -> User:
    return _user(await db.one("SELECT * FROM users WHERE access = 'owner'"))


async def find(db: Database, telegram_id: int) -> User | None:
    row = await db.one("SELECT * FROM users WHERE telegram_id = ?", telegram_id)
    return _user(row) if row else None


async def among(db: Database, telegram_ids: Collection[int]) -> list[User]:
    sql = "SELECT * FROM users WHERE telegram_id IN (SELECT value FROM json_each(?))"
    return [_user(row) for row in await db.all(sql, json.dumps(list(telegram_ids)))]


async def find_or_add(db: Database, telegram_id: int) -> User:
    return await find(db, telegram_id) or _user(
        await db.one("INSERT INTO users (telegram_id, access) VALUES (?, 'stranger') RETURNING *", telegram_id)
    )


async def members(db: Database) -> list[User]:
    rows = await db.all("SELECT * FROM users WHERE access IN ('listed', 'invited') ORDER BY id")
    return [_user(row) for row in rows]


async def outsiders(db: Database) -> list[User]:
    return [_user(row) for row in await db.all("SELECT * FROM users WHERE access IN ('removed', 'stranger')")]


async def languages_in_use(db: Database) -> set[str]:
    language = "coalesce(json_extract(preferences, '$.language'), first_language)"
    return {row[0] for row in await db.all(f"SELECT DISTINCT {language} FROM users WHERE {REACHABLE}") if row[0]}


async def set_access(db: Database, user_id: int, access: Access) -> None:
    await db.run("UPDATE users SET access = ? WHERE id = ?", access, user_id)
    db.notify("language", user_id)
    _resume(db, user_id)


async def set_blocked(db: Database, user_id: int, blocked: bool) -> None:
    await db.run("UPDATE users SET blocked = ? WHERE id = ?", blocked, user_id)
    if not blocked:
        _resume(db, user_id)


async def set_name(db: Database, user_id: int, name: str) -> None:
    await db.run("UPDATE users SET name = ? WHERE id = ?", name, user_id)


async def set_zone(db: Database, user_id: int, zone: str) -> None:
    await db.run("UPDATE users SET zone = ? WHERE id = ?", zone, user_id)


async def adopt_language(db: Database, user: User, language: str) -> None:
    """Give a language to a user who has none yet."""
    if language and user.first_language is None:
        await db.run("UPDATE users SET first_language = ? WHERE id = ?", language, user.id)
        if user.admitted:
            db.notify("language", user.id)


async def set_preferences(db: Database, user_id: int, preferences: Preferences) -> None:
    await db.run("UPDATE users SET preferences = ? WHERE id = ?", _PREFERENCES.dump(preferences), user_id)
    await db.run("INSERT OR REPLACE INTO looks VALUES (?, 0)", user_id)  # What the gate lets through may have changed.


async def connect_owner(db: Database, account: User) -> User:
    """Move a stranger's Telegram account and unread messages to the owner, who has no account yet."""
    owner_id = (await owner(db)).id
    await db.run("UPDATE inbox SET user_id = ? WHERE user_id = ?", owner_id, account.id)
    await db.run("DELETE FROM users WHERE id = ?", account.id)
    await db.run("UPDATE users SET telegram_id = ?, name = ? WHERE id = ?", account.telegram_id, account.name, owner_id)
    await adopt_language(db, await get(db, owner_id), account.first_language or "")
    db.notify("language", owner_id)  # They may have chosen one in the terminal.
    db.notify("inbox", owner_id)
    _resume(db, owner_id)
    return await get(db, owner_id)


def _resume(db: Database, user_id: int) -> None:
    db.notify("outbox", user_id)
    db.notify("reminders", user_id)
