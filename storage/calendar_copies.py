"""Writes and deletes the readings of calendars, in steps short enough that a huge one holds up nobody."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from core.errors import Gone
from core.i18n import _
from storage.database import Database

_PIECE = 256 * 1024  # Bytes of text.
_ROWS_AT_ONCE = 400
_KEPT_FOR = timedelta(hours=1)  # If it is never published, as after a crash.
_COLUMNS = ", ".join(f"json_extract(value, '$[{index}]')" for index in range(10))
_UNUSED = "SELECT id FROM calendar_copies WHERE user_id = ?1 AND calendar_id IS NULL AND keep_until <= ?2"


@dataclass(frozen=True)
class StagedCopy:
    """A copy of which all but the first piece of text and the first chunk of events is stored. Most have no more."""

    id: int | None
    piece: bytes
    chunk: str


async def stage(db: Database, user_id: int, body: bytes, chunks: Sequence[str], now: datetime) -> StagedCopy:
    """Store most of a copy where nothing reads it yet. Call it outside any transaction."""
    copy_id = await _new(db, user_id, now + _KEPT_FOR) if len(body) > _PIECE or len(chunks) > 1 else None
    if copy_id:
        for start in range(_PIECE, len(body), _PIECE):
            await _add(db, user_id, copy_id, piece=(start // _PIECE, body[start : start + _PIECE]))
        for chunk in chunks[1:]:
            await _add(db, user_id, copy_id, chunk=chunk)
    return StagedCopy(copy_id, body[:_PIECE], chunks[0] if chunks else "[]")


async def publish(db: Database, user_id: int, calendar_id: int, staged: StagedCopy, now: datetime) -> None:
    """Complete a copy, and put it in the place of the calendar's last."""
    copy_id = staged.id or await _new(db, user_id, now)
    await _add(db, user_id, copy_id, (0, staged.piece), staged.chunk)
    await db.run("UPDATE calendar_copies SET calendar_id = NULL WHERE calendar_id = ?", calendar_id)
    await db.run("UPDATE calendar_copies SET calendar_id = ?, keep_until = 0 WHERE id = ?", calendar_id, copy_id)


async def delete_some_unused(db: Database, user_id: int, now: datetime) -> bool:
    """Delete a part of the copies that no calendar uses, and return whether there may be more."""
    if not await db.value(_UNUSED, user_id, now):
        return False
    more = False
    async with db.transaction():
        for table, key, limit in (
            ("events", "rowid", _ROWS_AT_ONCE),
            ("event_alarms", "copy_id, at, key", _ROWS_AT_ONCE),
            ("calendar_texts", "rowid", 2),
        ):
            some = f"SELECT {key} FROM {table} WHERE copy_id IN ({_UNUSED}) LIMIT {limit}"
            await db.run(f"DELETE FROM {table} WHERE ({key}) IN ({some})", user_id, now)
            more |= await db.value("SELECT changes()") == limit
        if not more:
            await db.run(f"DELETE FROM calendar_copies WHERE id IN ({_UNUSED})", user_id, now)
    return more


async def body(db: Database, calendar_id: int) -> bytes:
    """Return a calendar's compressed text."""
    sql = "SELECT body FROM calendar_texts JOIN calendar_copies ON id = copy_id WHERE calendar_id = ? ORDER BY number"
    return b"".join(row[0] for row in await db.all(sql, calendar_id))


async def _new(db: Database, user_id: int, keep_until: datetime) -> int:
    """Add an empty copy. Its id is random, so that a reading whose copy was erased can't write into a later one."""
    sql = "INSERT INTO calendar_copies VALUES (abs(random() >> 12) + 1, ?, NULL, ?) RETURNING id"
    return int(await db.value(sql, user_id, keep_until))


async def _add(
    db: Database, user_id: int, copy_id: int, piece: tuple[int, bytes] | None = None, chunk: str = ""
) -> None:
    async with db.transaction():
        if not await db.value("SELECT 1 FROM calendar_copies WHERE id = ?", copy_id):
            raise Gone(_("Your calendars were erased while I was reading that one."))
        if piece:
            await db.run("INSERT INTO calendar_texts VALUES (?, ?, ?, ?)", user_id, copy_id, *piece)
        if chunk:
            events = f"SELECT ?, ?, {_COLUMNS} FROM json_each(?)"
            await db.run(f"INSERT OR IGNORE INTO events {events}", user_id, copy_id, chunk)
            alarms = (
                "SELECT ?, ?, alarm.value, json_extract(event.value, '$[0]') "
                "FROM json_each(?) AS event, json_each(event.value, '$[10]') AS alarm"
            )
            await db.run(f"INSERT OR IGNORE INTO event_alarms {alarms}", user_id, copy_id, chunk)
