"""What is remembered of each user, and the entities that link it.

A commitment that was mentioned in passing is read here too, as a "follow-up", so that it can be found and forgotten.
"""

import json
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from storage import commitments
from storage.database import Database, instant, marks, maybe_instant
from storage.full_text import any_of, unspaced_hits

MemoryKind = Literal["fact", "note", "follow-up"]

_COLUMNS = "memories.id, kind, memories.text, memories.at, due_at, source_from, source_to"
_ALL = "remembered AS memories WHERE user_id = ?"
_OPEN = f"{_ALL} AND NOT closed"


@dataclass(frozen=True)
class Memory:
    id: int
    kind: MemoryKind
    text: str
    at: datetime
    due_at: datetime | None
    source: range  # The history rows that it was drawn from.


async def _select(db: Database, clause: str, *values: object) -> list[Memory]:
    rows = await db.all(f"SELECT {_COLUMNS} FROM {clause}", *values)
    return [Memory(r[0], r[1], r[2], instant(r[3]), maybe_instant(r[4]), range(r[5] or 0, r[6] or 0)) for r in rows]


async def add(
    db: Database,
    user_id: int,
    kind: Literal["fact", "note"],
    text: str,
    now: datetime,
    source: range = range(0),
) -> Memory:
    columns = "user_id, kind, text, at, source_from, source_to"
    sql = f"INSERT INTO memories ({columns}) VALUES (?, ?, ?, ?, ?, ?) RETURNING id"
    memory_id = await db.value(sql, user_id, kind, text, now, source.start, source.stop)
    [stored] = await by_ids(db, user_id, [memory_id])
    return stored


async def set_text(db: Database, memory: Memory, text: str) -> Memory:
    """Reword a memory, and drop the vector and relations that were drawn from its old words."""
    if memory.kind == "follow-up":
        await commitments.reword_mention(db, memory.id, text)
        return replace(memory, text=text)
    changes = "earlier_text = json_insert(earlier_text, '$[#]', text), text = ?, vector = NULL, vector_model = NULL"
    await db.run(f"UPDATE memories SET {changes} WHERE id = ?", text, memory.id)
    await db.run("DELETE FROM relations WHERE memory_id = ?", memory.id)
    return replace(memory, text=text)


async def earlier_wordings(db: Database, memory: Memory) -> list[str]:
    return list(json.loads(await db.value("SELECT earlier_text FROM remembered WHERE id = ?", memory.id)))


async def by_ids(db: Database, user_id: int, ids: Sequence[int]) -> list[Memory]:
    """Return the memories with these ids, in the order given."""
    found = await _select(db, f"{_ALL} AND id IN ({marks(ids)})", user_id, *ids)
    return sorted(found, key=lambda memory: ids.index(memory.id))


async def newest(db: Database, user_id: int, limit: int, offset: int = 0) -> list[Memory]:
    clause = f"{_OPEN} ORDER BY at DESC, id DESC LIMIT ? OFFSET ?"
    return await _select(db, clause, user_id, limit, offset)


async def count(db: Database, user_id: int) -> int:
    return int(await db.value(f"SELECT count(*) FROM {_OPEN}", user_id))


async def follow_ups(db: Database, user_id: int, limit: int) -> list[Memory]:
    clause = f"{_OPEN} AND kind = 'follow-up' ORDER BY at DESC LIMIT ?"
    return await _select(db, clause, user_id, limit)


async def between(db: Database, user_id: int, start: datetime, end: datetime, limit: int) -> list[Memory]:
    clause = f"{_OPEN} AND at >= ? AND at < ? ORDER BY at LIMIT ?"
    return await _select(db, clause, user_id, start, end, limit)


async def matching(
    db: Database, user_id: int, terms: Sequence[str], limit: int, *, closed_too: bool = False
) -> list[Memory]:
    """Return the memories that have any of the terms, best match first."""
    closed = "SELECT 1 FROM commitments WHERE id = memories_index.rowid AND status != 'open'"
    sql = f"SELECT rowid FROM memories_index WHERE memories_index MATCH ? AND (? OR NOT EXISTS ({closed}))"
    rows = await db.all(f"{sql} ORDER BY rank LIMIT ?", any_of(user_id, terms), closed_too, limit)
    hits, unspaced = unspaced_hits(terms)
    if unspaced:
        sql = f"SELECT id FROM {_ALL if closed_too else _OPEN} AND {hits} ORDER BY {hits} DESC, id DESC LIMIT ?"
        rows = [*await db.all(sql, user_id, *unspaced, *unspaced, limit), *rows]
    return await by_ids(db, user_id, list(dict.fromkeys(row[0] for row in rows))[:limit])


async def relate(db: Database, user_id: int, memory: Memory, subject: str, relation: str, object_: str) -> None:
    sql = "INSERT INTO entities (user_id, name) VALUES (?, ?) ON CONFLICT DO UPDATE SET name = name RETURNING id"
    first, second = [await db.value(sql, user_id, name) for name in (subject, object_)]
    sql = "INSERT INTO relations VALUES (?, ?, ?, ?, ?, ?)"
    await db.run(sql, user_id, memory.id, first, relation, second, memory.at)


async def name_goal(db: Database, user_id: int, name: str, goal_id: int) -> None:
    """Make a goal an entity, so that facts can be linked to it."""
    sql = "INSERT INTO entities (user_id, name, goal_id) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET goal_id = ?"
    await db.run(sql, user_id, name, goal_id, goal_id)


async def linked(db: Database, user_id: int, names: Sequence[str], near: Sequence[int], limit: int) -> list[Memory]:
    """Return memories about the named entities, or about those of the memories `near`. The user does not count."""
    entities = (
        f"SELECT id FROM entities WHERE user_id = ? AND name != 'user' AND (name IN ({marks(names)}) OR id IN "
        f"(SELECT subject_id FROM relations WHERE memory_id IN ({marks(near)}) "
        f"UNION SELECT object_id FROM relations WHERE memory_id IN ({marks(near)})))"
    )
    clause = (
        f"({entities}) AS entity CROSS JOIN relations ON subject_id = entity.id OR object_id = entity.id "
        "CROSS JOIN memories ON memories.id = memory_id GROUP BY memories.id ORDER BY memories.at DESC LIMIT ?"
    )
    return await _select(db, clause, user_id, *names, *near, *near, limit)


async def without_vector(db: Database, user_id: int, model: str, limit: int) -> list[Memory]:
    clause = "memories WHERE user_id = ? AND vector_model IS NOT ? ORDER BY at DESC LIMIT ?"
    return await _select(db, clause, user_id, model, limit)


async def set_vector(db: Database, memory_id: int, model: str, vector: Sequence[float]) -> None:
    sql = "UPDATE memories SET vector = ?, vector_model = ? WHERE id = ?"
    await db.run(sql, array("f", vector).tobytes(), model, memory_id)


async def vectors(db: Database, user_id: int, model: str) -> dict[int, Sequence[float]]:
    rows = await db.all("SELECT id, vector FROM memories WHERE user_id = ? AND vector_model = ?", user_id, model)
    return {row[0]: array("f", row[1]) for row in rows}


async def delete(db: Database, user_id: int, ids: Sequence[int] | None) -> None:
    """Delete the given memories, or all of the user's if `ids` is None, and the entities left unused."""
    if ids is not None and not ids:
        return
    await commitments.erase_mentions(db, user_id, ids)
    which = "" if ids is None else f" AND id IN ({marks(ids)})"
    await db.run(f"DELETE FROM memories WHERE user_id = ?{which}", user_id, *ids or ())
    await db.run(
        "DELETE FROM entities WHERE user_id = ? AND goal_id IS NULL "
        "AND NOT EXISTS (SELECT 1 FROM relations WHERE subject_id = id) "
        "AND NOT EXISTS (SELECT 1 FROM relations WHERE object_id = id)",
        user_id,
    )
