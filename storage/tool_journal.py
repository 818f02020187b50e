"""The journal of a model turn's tool calls, so that a retried turn does not repeat them."""

from core.errors import Refusal
from core.i18n import _
from storage.database import Database


async def load(db: Database, inbox_id: int) -> dict[str, str]:
    return {row[0]: row[1] for row in await db.all("SELECT key, value FROM effects WHERE inbox_id = ?", inbox_id)}


async def put(db: Database, inbox_id: int, key: str, value: str) -> None:
    sql = "INSERT INTO effects SELECT id, ?, ? FROM inbox WHERE id = ? AND state != 'done' RETURNING 1"
    if not await db.value(sql, key, value, inbox_id):
        raise Refusal(_("That message has been withdrawn."))
