"""What was said in each chat."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from core.user import Origin
from storage.codec import from_row
from storage.database import Database, marks, maybe_instant
from storage.full_text import any_of, unspaced_hits

FORWARDED = "(Forwarded; someone else wrote this.)"
_FLAGS = ("located", "forwarded", "untrusted", "by_model", "tapped")
Role = Literal["user", "assistant"]


@dataclass(frozen=True)
class HistoryLine:
    id: int
    role: Role
    origin: Origin
    text: str
    at: datetime
    located: bool = False  # It tells where the user was.
    forwarded: bool = False
    untrusted: bool = False  # It holds words from outside, such as a forward or a search result.
    by_model: bool = False  # A model's answer, and no receipt or question of the code's.
    tapped: bool = False  # It answers a tap.

    @property
    def attributed(self) -> str:
        """The text as a model is shown it, with a forward marked as someone else's."""
        return f"{FORWARDED} {self.text}" if self.forwarded else self.text


async def _select(db: Database, clause: str, *values: object) -> list[HistoryLine]:
    rows = await db.all(f"SELECT history.* FROM {clause}", *values)
    return [from_row(HistoryLine, row, origin=Origin(row["origin"])) for row in rows]


async def add(db: Database, user_id: int, line: HistoryLine) -> None:
    columns = ("user_id", "role", "origin", "text", "at", *_FLAGS)
    sql = f"INSERT INTO history ({', '.join(columns)}) VALUES ({marks(columns)})"
    await db.run(sql, user_id, line.role, line.origin.value, line.text, line.at, *(getattr(line, f) for f in _FLAGS))


async def latest(db: Database, user_id: int, limit: int) -> list[HistoryLine]:
    """Return the user's last lines, oldest first."""
    return (await _select(db, "history WHERE user_id = ? ORDER BY id DESC LIMIT ?", user_id, limit))[::-1]


async def after(db: Database, user_id: int, last_id: int, limit: int) -> list[HistoryLine]:
    return await _select(db, "history WHERE user_id = ? AND id > ? ORDER BY id LIMIT ?", user_id, last_id, limit)


async def count_after(db: Database, user_id: int, last_id: int, most: int) -> int:
    sql = "SELECT count(*) FROM (SELECT 1 FROM history WHERE user_id = ? AND id > ? LIMIT ?)"
    return int(await db.value(sql, user_id, last_id, most))


async def said_between(db: Database, user_id: int, start: datetime, end: datetime, limit: int) -> list[HistoryLine]:
    clause = "history WHERE user_id = ? AND at >= ? AND at < ? AND role = 'user' ORDER BY at LIMIT ?"
    return await _select(db, clause, user_id, start, end, limit)


async def said_around(
    db: Database, user_id: int, moment: datetime, back: timedelta, leeway: timedelta
) -> list[HistoryLine]:
    """Return up to 400 lines that the user wrote at about this time on earlier days, newest first."""
    clause = (
        "history WHERE user_id = ? AND at BETWEEN ? AND ? AND role = 'user' "
        "AND CAST(? - at + ? AS INTEGER) % 86400 <= ? ORDER BY at DESC LIMIT 400"
    )
    seconds = leeway.total_seconds()
    return await _select(db, clause, user_id, moment - back, moment - leeway, moment, seconds, 2 * seconds)


async def exists(db: Database, user_id: int, line_id: int) -> bool:
    return bool(await db.value("SELECT 1 FROM history WHERE user_id = ? AND id = ?", user_id, line_id))


async def matching(db: Database, user_id: int, terms: Sequence[str], limit: int = -1) -> list[HistoryLine]:
    """Return the lines that have any of the terms, best match first."""
    clause = "history_index JOIN history ON id = history_index.rowid WHERE history_index MATCH ? ORDER BY rank LIMIT ?"
    found = await _select(db, clause, any_of(user_id, terms), limit)
    hits, unspaced = unspaced_hits(terms)
    if unspaced:
        clause = f"history WHERE user_id = ? AND {hits} ORDER BY {hits} DESC, id DESC LIMIT ?"
        found = list(dict.fromkeys(await _select(db, clause, user_id, *unspaced, *unspaced, limit) + found))
    return found if limit < 0 else found[:limit]


async def by_ids(db: Database, user_id: int, ids: Sequence[int]) -> list[HistoryLine]:
    """Return the lines with these ids, in the order given."""
    found = await _select(db, f"history WHERE id IN ({marks(ids)}) AND +user_id = ?", *ids, user_id)
    return sorted(found, key=lambda line: ids.index(line.id))


async def beside(db: Database, user_id: int, line: HistoryLine) -> list[HistoryLine]:
    """Return the lines just after and just before one."""
    before = await _select(db, "history WHERE user_id = ? AND id < ? ORDER BY id DESC LIMIT 1", user_id, line.id)
    return await after(db, user_id, line.id, 1) + before


async def without_vector(db: Database, user_id: int, model: str, among: int, limit: int) -> list[HistoryLine]:
    """Return the lines that a model has not embedded, `among` the user's newest."""
    newest = "(SELECT * FROM history WHERE user_id = ? ORDER BY id DESC LIMIT ?) AS history"
    return await _select(db, f"{newest} WHERE vector_model IS NOT ? LIMIT ?", user_id, among, model, limit)


async def set_vector(db: Database, line_id: int, model: str, vector: Sequence[float]) -> None:
    sql = "UPDATE history SET vector = ?, vector_model = ? WHERE id = ?"
    await db.run(sql, array("f", vector).tobytes(), model, line_id)


async def vectors(db: Database, user_id: int, model: str, among: int) -> dict[int, Sequence[float]]:
    sql = "SELECT id, vector FROM history WHERE user_id = ? AND vector_model = ? ORDER BY id DESC LIMIT ?"
    return {row[0]: array("f", row[1]) for row in await db.all(sql, user_id, model, among)}


async def last_heard(db: Database, user_id: int) -> datetime | None:
    sql = "SELECT at FROM history WHERE user_id = ? AND role = 'user' ORDER BY id DESC LIMIT 1"
    return maybe_instant(await db.value(sql, user_id))


async def erase(db: Database, user_id: int, ids: Iterable[int] | None) -> None:
    """Erase the given lines, or all of the user's if `ids` is None."""
    if ids is None:
        await db.run("DELETE FROM history WHERE user_id = ?", user_id)
    for each in ids or ():
        await db.run("DELETE FROM history WHERE user_id = ? AND id = ?", user_id, each)
