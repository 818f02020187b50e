"""What users have coming up: events, deadlines, promises, occasions and things owed to them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from datetime import date, datetime, time
from typing import Any, Literal, NamedTuple

from core.schedule import Repeat
from storage.codec import REPEAT, Codec, from_row, load_repeat
from storage.database import Database, Row, instant, marks

Kind = Literal["event", "deadline", "promise", "occasion", "owed"]
Status = Literal["open", "done", "cancelled", "replaced"]  # It is replaced by another row or by a reminder.


@dataclass(frozen=True)
class Notice:
    """How long before a commitment its user is told. Negative days fall after it."""

    months: int = 0
    days: int = 0
    seconds: int = 0
    clock: time | None = None  # The time of day at which to tell, in place of the commitment's own.


@dataclass(frozen=True)
class Commitment:
    title: str
    kind: Kind
    at: datetime  # When it was added or mentioned.
    due_at: datetime | None = None  # Of a repeat, the first occurrence that is not done.
    day: date | None = None  # Set where it has no time of day. Unlike `due_at`, it holds in any zone.
    repeat: Repeat | None = None
    place: str = ""
    notices: tuple[Notice, ...] | None = None  # None for the usual ones of its kind.
    noticed_at: datetime | None = None  # No notice that was due by then is still to be sent.
    status: Status = "open"
    closed_at: datetime | None = None
    asked: bool = True  # False where it was mentioned in passing, and may be raised only through the gate.
    said: str = ""  # The words in which it was mentioned.
    key_words: tuple[str, ...] | None = None  # None until they have been worked out.
    source_from: int | None = None
    source_to: int | None = None
    expires: bool = False  # A deadline on which something runs out.
    matters: bool = False  # An event after which a friend would ask how it went.
    lead_days: int = 0  # How long it takes to see to.
    whole_month: bool = False  # Only its month is known, and `day` is the first of that.
    forwarded: bool = False  # Its words are someone else's.
    held_until: datetime | None = None  # The user may have said that it has changed, so it is not raised till then.
    moves: int = 0
    version: int = 0
    id: int = 0

    @property
    def source(self) -> range:
        """The history rows that it came from."""
        return range(self.source_from or 0, self.source_to or 0)


class Dated(NamedTuple):
    """Only the dates of a commitment, which are much cheaper to read than all of it."""

    id: int
    due_at: datetime
    day: date | None
    repeat: Repeat | None
    described: bool  # Until it is, its kind and day may be wrong.


_COLUMNS = [field.name for field in fields(Commitment) if field.name != "id"]
_JSON: dict[str, Codec[Any]] = {
    "repeat": REPEAT,
    "notices": Codec(tuple[Notice, ...]),
    "key_words": Codec(tuple[str, ...]),
}
_OPEN = "user_id = ? AND status = 'open'"
# Events and occasions are simply over once their date has passed. The other kinds wait to be done.
_CURRENT = (
    f"{_OPEN} AND CASE WHEN repeat IS NOT NULL THEN coalesce(julianday(json_extract(repeat, '$.until')), 1e9) "
    ">= julianday(?2, 'unixepoch') OR due_at >= ?2 ELSE coalesce(due_at, at + 30 * 86400) >= ?2 END"
)
_WAITING = "asked AND kind NOT IN ('event', 'occasion') AND status = 'open' AND user_id = ?1"


def _commitment(row: Row) -> Commitment:
    decoded = {name: row[name] and _JSON[name].load(row[name]) for name in ("notices", "key_words")}
    decoded["repeat"] = row["repeat"] and load_repeat(row["repeat"])
    return from_row(Commitment, row, day=row["day"] and date.fromisoformat(row["day"]), **decoded)


def _values(commitment: Commitment) -> list[object]:
    values = {name: getattr(commitment, name) for name in _COLUMNS}
    values |= {name: codec.dump(values[name]) for name, codec in _JSON.items() if values[name] is not None}
    return list((values | {"day": commitment.day and commitment.day.isoformat()}).values())


async def _select(db: Database, clause: str, *values: object) -> list[Commitment]:
    return [_commitment(row) for row in await db.all(f"SELECT * FROM commitments WHERE {clause}", *values)]


async def _select_dates(db: Database, clause: str, *values: object) -> list[Dated]:
    rows = await db.all(f"SELECT id, due_at, day, repeat, key_words NOTNULL FROM commitments WHERE {clause}", *values)
    return [
        Dated(row_id, instant(due_at), day and date.fromisoformat(day), repeat and load_repeat(repeat), bool(described))
        for row_id, due_at, day, repeat, described in rows
    ]


async def add(db: Database, user_id: int, commitment: Commitment) -> Commitment:
    """Store a commitment. Its id comes from the memories' sequence, since /memory lists both and deletes by id."""
    new_id = await db.value("UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'memories' RETURNING seq")
    if new_id is None:
        await db.run("INSERT INTO sqlite_sequence VALUES ('memories', ?)", new_id := 1)
    sql = f"INSERT INTO commitments (id, user_id, {', '.join(_COLUMNS)}) VALUES (?, ?, {marks(_COLUMNS)})"
    await db.run(sql, new_id, user_id, *_values(commitment))
    return replace(commitment, id=new_id)


async def save(db: Database, user_id: int, commitment: Commitment) -> None:
    changes = ", ".join(f"{name} = ?" for name in _COLUMNS)
    sql = f"UPDATE commitments SET {changes} WHERE user_id = ? AND id = ?"
    await db.run(sql, *_values(commitment), user_id, commitment.id)


async def get(db: Database, user_id: int, commitment_id: int) -> Commitment | None:
    return next(iter(await _select(db, "user_id = ? AND id = ?", user_id, commitment_id)), None)


async def get_many(db: Database, user_id: int, ids: Sequence[int]) -> list[Commitment]:
    return await _select(db, f"id IN ({marks(ids)}) AND +user_id = ?", *ids, user_id) if ids else []


async def current(db: Database, user_id: int, since: datetime) -> list[Commitment]:
    """Return the open commitments that were not over by `since`, and all that the user added and has yet to do."""
    return await _select(db, f"({_CURRENT}) OR ({_WAITING})", user_id, since)


async def around(db: Database, user_id: int, start: datetime, end: datetime) -> list[Dated]:
    """Return the open commitments that are due in a period, and the repeats that have begun by its end."""
    clause = f"{_OPEN} AND due_at < ? AND (due_at >= ? OR repeat IS NOT NULL)"
    return await _select_dates(db, clause, user_id, end, start)


async def to_do_by(db: Database, user_id: int, end: datetime, mentions_from: datetime) -> list[Dated]:
    """Return the open deadlines, promises and things owed that are due before `end`, without the older mentions."""
    clause = f"{_OPEN} AND due_at < ? AND kind NOT IN ('event', 'occasion') AND (asked OR due_at >= ?)"
    return await _select_dates(db, clause, user_id, end, mentions_from)


async def mentioned(db: Database, user_id: int, since: datetime, limit: int) -> list[Commitment]:
    """Return the open commitments that were mentioned in passing and not over by `since`, newest first."""
    clause = f"{_OPEN} AND NOT asked AND (repeat NOTNULL OR coalesce(due_at, at) >= ?)"
    return await _select(db, f"{clause} ORDER BY at DESC, id DESC LIMIT ?", user_id, since, limit)


async def mentioned_at(db: Database, user_id: int, at: datetime) -> list[Commitment]:
    """Return the commitments, open or closed, that one message mentioned."""
    return await _select(db, "user_id = ? AND at = ? AND said != ''", user_id, at)


async def link_to_message(db: Database, user_id: int, at: datetime) -> None:
    """Record the history row that a message's mentions came from. It is written after them."""
    line = "SELECT max(id) FROM history WHERE user_id = ?1 AND at = ?2 AND role = 'user'"
    changes = f"source_from = ({line}), source_to = ({line}) + 1"
    await db.run(
        f"UPDATE commitments SET {changes} WHERE user_id = ?1 AND at = ?2 AND source_from ISNULL AND said != ''",
        user_id,
        at,
    )


async def delete(db: Database, user_id: int, commitment_id: int) -> None:
    await db.run("DELETE FROM commitments WHERE user_id = ? AND id = ?", user_id, commitment_id)


async def without_key_words(db: Database, user_id: int, limit: int) -> list[Commitment]:
    return await _select(db, f"{_OPEN} AND key_words IS NULL ORDER BY at DESC, id DESC LIMIT ?", user_id, limit)


async def count_mentioned(db: Database, user_id: int) -> int:
    return int(await db.value("SELECT count(*) FROM commitments WHERE user_id = ? AND said != ''", user_id))


async def reword_mention(db: Database, commitment_id: int, said: str) -> None:
    changes = "earlier_text = json_insert(earlier_text, '$[#]', said), said = ?, key_words = NULL"
    await db.run(f"UPDATE commitments SET {changes}, version = version + 1 WHERE id = ?", said, commitment_id)


async def erase_mentions(db: Database, user_id: int, ids: Sequence[int] | None) -> None:
    """Delete the given mentions, or all if `ids` is None, and the undo records that hold copies of them."""
    which = "user_id = ? AND said != ''" + ("" if ids is None else f" AND id IN ({marks(ids)})")
    holds_one = (
        "SELECT 1 FROM json_tree(detail) AS node "
        f"WHERE node.key = 'id' AND node.value IN (SELECT id FROM commitments WHERE {which})"
    )
    sql = f"DELETE FROM undo WHERE user_id = ? AND kind = 'commitments' AND EXISTS ({holds_one})"
    await db.run(sql, user_id, user_id, *ids or ())
    await db.run(f"DELETE FROM commitments WHERE {which}", user_id, *ids or ())


async def count_asked(db: Database, user_id: int, since: datetime) -> int:
    """Count the `current` commitments that the user added."""
    sql = f"SELECT count(*) FROM commitments WHERE ({_CURRENT} AND asked) OR ({_WAITING})"
    return int(await db.value(sql, user_id, since))
