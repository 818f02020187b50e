"""Lists, their items and their members. Who may see a list is decided here, in SQL."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from storage.codec import from_row
from storage.database import Database, Row, instant
from storage.reminders import ATTACHED, UNTIMED, Attached
from storage.users import ADMITTED

TODO = "to-do"  # The name and the key of the list that is meant where none is named.
SHOPPING = "shopping"

# The memberships that are in effect.
_SHARES = (
    "list_members AS m JOIN lists AS l ON l.id = m.list_id AND NOT m.has_left "
    "JOIN consents AS c ON c.user_id = m.user_id AND c.sender_id = l.user_id AND c.state = 'agreed' "
    f"JOIN users AS sharer ON sharer.id = l.user_id AND sharer.access {ADMITTED} "
    f"JOIN users AS member ON member.id = m.user_id AND member.access {ADMITTED}"
)
_SHARED_WITH_USER = f"SELECT l.id FROM {_SHARES} WHERE m.user_id = ?1"
_VISIBLE = f"SELECT id FROM lists WHERE user_id = ?1 UNION ALL {_SHARED_WITH_USER}"
_AMONG = "IN (SELECT value FROM json_each(?1))"
# Reminders of items, set by people who can still see the item.
_ITEM_REMINDERS = (
    "list_items AS i CROSS JOIN reminders AS r ON r.item_id = i.id AND (r.user_id = i.user_id OR "
    f"EXISTS (SELECT 1 FROM {_SHARES} WHERE m.user_id = r.user_id AND m.list_id = i.list_id))"
)


@dataclass(frozen=True)
class ItemList:
    id: int  # 0 until it is stored.
    user_id: int  # Its owner.
    name: str
    key: str


# The triggers of the lists migration find `list_id` and `user_id` in undo records. Neither may be a last field.
@dataclass(frozen=True)
class Item:
    id: int  # 0 until it is stored.
    list_id: int
    text: str
    key: str
    done_at: datetime | None = None
    attached: Attached | None = None  # The file and links that its owner's reminder brings back.


@dataclass(frozen=True)
class Member:
    user_id: int
    list_id: int
    has_left: bool = False


@dataclass(frozen=True)
class ItemReminder:
    id: int
    user_id: int
    item_id: int
    status: str
    done_at: datetime | None
    series_id: int | None  # Set on one turn of a repeat.
    is_series: bool


async def visible(db: Database, user_id: int) -> list[tuple[ItemList, str]]:
    """Return the lists that a user can see, their own first, each with its owner's name."""
    rows = await db.all(
        "SELECT lists.*, users.name AS owner FROM lists JOIN users ON users.id = user_id "
        f"WHERE lists.id IN ({_VISIBLE}) ORDER BY user_id != ?1, lists.id",
        user_id,
    )
    return [(from_row(ItemList, row), row["owner"]) for row in rows]


async def lists_shared_with(db: Database, user_id: int, sender_id: int) -> list[ItemList]:
    """Return the sender's lists that a user sees, or would see on agreeing to take things from them."""
    sql = (
        "SELECT lists.* FROM list_members AS m JOIN lists ON lists.id = list_id "
        "WHERE m.user_id = ? AND lists.user_id = ? AND NOT has_left ORDER BY lists.id"
    )
    return [from_row(ItemList, row) for row in await db.all(sql, user_id, sender_id)]


async def save(db: Database, kept: ItemList) -> ItemList:
    [row] = await db.all(
        "INSERT INTO lists VALUES (nullif(?1, 0), ?2, ?3, ?4) "
        "ON CONFLICT (id) DO UPDATE SET name = ?3, key = ?4 RETURNING *",
        kept.id,
        kept.user_id,
        kept.name,
        kept.key,
    )
    return from_row(ItemList, row)


async def delete(db: Database, list_id: int) -> None:
    await db.run("DELETE FROM lists WHERE id = ?", list_id)


async def items(db: Database, list_id: int) -> list[Item]:
    return _items(await db.all("SELECT * FROM list_items WHERE list_id = ? ORDER BY id", list_id))


async def open_items(db: Database, user_id: int) -> list[tuple[int, int, str]]:
    """Return the id, list id and text of every unticked item that a user can see, oldest first."""
    sql = f"SELECT id, list_id, text FROM list_items WHERE list_id IN ({_VISIBLE}) AND done_at IS NULL ORDER BY id"
    return [(row[0], row[1], row[2]) for row in await db.all(sql, user_id)]


async def get_item(db: Database, user_id: int, item_id: int) -> Item | None:
    row = await db.one(f"SELECT * FROM list_items WHERE id = ?2 AND list_id IN ({_VISIBLE})", user_id, item_id)
    return _item(row) if row else None


async def search(db: Database, list_ids: Collection[int], key: str, beginnings: Sequence[str]) -> list[Item]:
    """Return some items with exactly this key, or else with a word for each of `beginnings`. Open ones come first."""
    sql = f"SELECT * FROM list_items WHERE list_id {_AMONG} AND {{}} ORDER BY done_at IS NOT NULL, id LIMIT 100"
    among = json.dumps(list(list_ids))
    rows = await db.all(sql.format("key = ?2"), among, key)
    if not rows and beginnings:
        has_words = " AND ".join(f"instr(' ' || key, ?{n})" for n in range(2, len(beginnings) + 2))
        rows = await db.all(sql.format(has_words), among, *(f" {each}" for each in beginnings))
    return _items(rows)


async def save_item(db: Database, item: Item) -> Item:
    [row] = await db.all(
        "INSERT INTO list_items VALUES (nullif(?1, 0), (SELECT user_id FROM lists WHERE id = ?2), ?2, ?3, ?4, ?5, ?6) "
        "ON CONFLICT (id) DO UPDATE SET text = ?3, key = ?4, done_at = ?5 RETURNING *",
        item.id,
        item.list_id,
        item.text,
        item.key,
        item.done_at,
        item.attached and ATTACHED.dump(item.attached),
    )
    return _item(row)


async def delete_items(db: Database, item_ids: Collection[int]) -> None:
    await db.run(f"DELETE FROM list_items WHERE id {_AMONG}", json.dumps(list(item_ids)))


async def count_open(db: Database, user_id: int) -> dict[int, int]:
    """Return the number of open items by list id, for the lists that a user can see."""
    sql = f"SELECT list_id, count(*) FROM list_items WHERE list_id IN ({_VISIBLE}) AND done_at IS NULL GROUP BY list_id"
    return {row[0]: row[1] for row in await db.all(sql, user_id)}


async def count_open_todos(db: Database, user_id: int) -> int:
    sql = (
        "SELECT count(*) FROM lists JOIN list_items ON list_id = lists.id "
        "WHERE lists.user_id = ? AND lists.key = ? AND done_at IS NULL"
    )
    return int(await db.value(sql, user_id, TODO))


async def members(db: Database, list_id: int) -> list[Member]:
    """Return everyone with whom a list was shared, whether or not they can see it now."""
    return [from_row(Member, row) for row in await db.all("SELECT * FROM list_members WHERE list_id = ?", list_id)]


async def member_names(db: Database, user_id: int) -> dict[int, list[str]]:
    """Return the names of the people who can see each of a user's own lists, by list id."""
    names: dict[int, list[str]] = {}
    for row in await db.all(f"SELECT l.id, member.name FROM {_SHARES} WHERE l.user_id = ?", user_id):
        names.setdefault(row[0], []).append(row[1])
    return names


async def readers(db: Database, list_id: int) -> list[int]:
    """Return the ids of the users who can see a list now."""
    sql = f"SELECT user_id FROM lists WHERE id = ?1 UNION ALL SELECT m.user_id FROM {_SHARES} WHERE m.list_id = ?1"
    return [row[0] for row in await db.all(sql, list_id)]


async def save_member(db: Database, member: Member) -> None:
    sql = "INSERT OR REPLACE INTO list_members VALUES (?, ?, ?)"
    await db.run(sql, member.user_id, member.list_id, member.has_left)


async def delete_member(db: Database, member: Member) -> None:
    await db.run("DELETE FROM list_members WHERE user_id = ? AND list_id = ?", member.user_id, member.list_id)


async def times(db: Database, list_id: int) -> dict[int, datetime]:
    """Return the time of each item that has one, by item id: its next reminder, or else one that came unanswered."""
    rows = await db.all(
        "SELECT i.id, coalesce(min(r.due_at) FILTER (WHERE r.status = 'pending'), max(r.due_at)) "
        f"FROM {_ITEM_REMINDERS} WHERE i.list_id = ? AND r.status IN ('pending', 'fired') AND r.due_at < ? "
        "GROUP BY i.id",
        list_id,
        UNTIMED,
    )
    return {row[0]: instant(row[1]) for row in rows}


async def reminders_of(db: Database, item_ids: Collection[int]) -> list[ItemReminder]:
    is_series = "r.repeat IS NOT NULL OR json_extract(r.place, '$.every_time') IS 1"
    sql = f"SELECT r.*, {is_series} AS is_series FROM {_ITEM_REMINDERS} WHERE i.id {_AMONG} ORDER BY r.id"
    return [from_row(ItemReminder, row) for row in await db.all(sql, json.dumps(list(item_ids)))]


async def shared_items(db: Database, user_id: int) -> list[Row]:
    """Return the items of the lists that others share with a user, for their export."""
    return await db.all(
        "SELECT list_id, name AS list, text, done_at FROM list_items JOIN lists ON lists.id = list_id "
        f"WHERE list_id IN ({_SHARED_WITH_USER}) ORDER BY list_id, list_items.id",
        user_id,
    )


def _items(rows: list[Row]) -> list[Item]:
    return [_item(row) for row in rows]


def _item(row: Row) -> Item:
    return from_row(Item, row, attached=row["attached"] and ATTACHED.load(row["attached"]))
