"""Exports all that is stored of one user. It goes by the schema, so a new table can't be left out."""

import json
from contextlib import suppress
from typing import Any

from storage import lists, schema
from storage.database import Database, Row, instant

_QUEUES = ("inbox", "outbox", "looks", "errands")
_LEFT_OUT = ("user_id", "vector", "body", "login")
_SECRET = ("calendars", "url")
_INSTANTS = ("at", "deadline", "until")
_JSON = (
    "attached",
    "detail",
    "preferences",
    "repeat",
    "place",
    "places",
    "risks",
    "sources",
    "state",
    "entry",
    "candidate",
    "subject",
    "alert",
    "menu",
    "earlier_text",
)


async def tables(db: Database) -> list[str]:
    """Return the names of the tables whose rows belong to a user."""
    rows = await db.all(
        "SELECT t.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c "
        "WHERE t.type = 'table' AND c.name = 'user_id' AND t.sql NOT LIKE 'CREATE VIRTUAL%' ORDER BY t.name"
    )
    return [row[0] for row in rows]


async def rows_of(db: Database, user_id: int) -> dict[str, list[Row]]:
    async with db.transaction():
        found = {"users": await db.all("SELECT * FROM users WHERE id = ?", user_id)}
        for table in await tables(db):
            if table not in _QUEUES:
                found[table] = await db.all(f"SELECT * FROM {table} WHERE user_id = ?", user_id)
        found["shared_list_items"] = await lists.shared_items(db, user_id)
    return found


def as_json(rows: dict[str, list[Row]]) -> str:
    data = {table: [_record(table, row) for row in some] for table, some in rows.items()}
    export = {"format": "betimes-export-1", "data_format": len(schema.scripts()), "user": data.pop("users")[0], **data}
    return json.dumps(export, ensure_ascii=False, indent=1)


def _record(table: str, row: Row) -> dict[str, Any]:
    kept = (name for name in row.keys() if name not in _LEFT_OUT and (table, name) != _SECRET)  # noqa: SIM118
    return {name: _readable(name, row[name]) for name in kept}


def _readable(name: str, value: Any) -> Any:
    if isinstance(value, float) and (name in _INSTANTS or name.endswith("_at")):
        return instant(value).isoformat()
    if name in _JSON and isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(ValueError):
            return json.loads(value)
    return value
