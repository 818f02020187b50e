"""Keeps old buttons and message ids from reaching things that have taken over their numbers.

A database that is put back from a backup gives out again the ids that it gave out after that backup. So every button
is stamped with the run of the service that sent it and with its outbox row, and each start notes the last row of the
run before. A button from an unknown run, or from beyond its run's last row, was sent by a past that has been replaced.
This holds however the file was put back.
"""

import re
import secrets
from dataclasses import replace

from core.message import Button, Message
from storage import meta
from storage.database import Database

STAMPED_CHANNEL = "telegram"  # The only one whose buttons outlive the process that sent them.
RESTORED = "epoch"  # The name in `meta` by which `betimes restore` marks a database.

_STAMPED = re.compile(r"(.*)~([0-9a-f]{6})([0-9]{1,15})", re.DOTALL)
_RUN, _BOT = "run", "bot_id"


async def start_run(db: Database) -> str:
    """Close the last run, and return the name of a new one."""
    async with db.transaction():
        if last := await meta.get(db, _RUN):
            await meta.put(db, f"run:{last}", str(await _last_row(db)))
        await meta.put(db, _RUN, run := secrets.token_hex(3))
    return run


def stamp(message: Message, run: str, row_id: int) -> Message:
    rows = (tuple(Button(each.label, f"{each.data}~{run}{row_id}") for each in row) for row in message.buttons)
    return replace(message, buttons=tuple(rows))


async def current_data(db: Database, user_id: int, data: str) -> str | None:
    """Return a tapped button's data without its stamp, or None if the button is stale."""
    erased_up_to = await meta.get(db, f"erased:{user_id}")
    if (found := _STAMPED.fullmatch(data)) is None:  # The first release stamped nothing.
        return None if erased_up_to or await meta.get(db, RESTORED) else data
    plain, run, row_id = found[1], found[2], int(found[3])
    known = run == await meta.get(db, _RUN) or row_id <= int(await meta.get(db, f"run:{run}") or 0)
    return plain if known and row_id > int(erased_up_to or 0) else None


async def expire_buttons(db: Database, user_id: int) -> None:
    """Make stale every button that a user has been sent so far."""
    await meta.put(db, f"erased:{user_id}", str(await _last_row(db)))


async def use_bot(db: Database, bot_id: str) -> None:
    """Note which bot is in use. If it is another, forget all message ids, since its chats count from 1 again."""
    async with db.transaction():
        before = await meta.get(db, _BOT) or await _bot_last_heard_from(db) or bot_id
        if before != bot_id:
            await db.run("UPDATE outbox SET state = 'dropped' WHERE state = 'pending' AND kind = 'delete'")
            await db.run("UPDATE outbox SET kind = 'reply' WHERE state = 'pending' AND kind = 'edit'")
            await db.run("UPDATE outbox SET message_id = NULL, thread_id = NULL WHERE channel = 'telegram'")
            await db.run("UPDATE outbox SET earlier_ids = NULL")
            await db.run("DELETE FROM handled_messages")
        await meta.put(db, _BOT, bot_id)


async def _bot_last_heard_from(db: Database) -> str | None:
    """Return the bot's id in the newest update's key. The first release kept it nowhere else."""
    key = await db.value("SELECT key FROM inbox WHERE key LIKE 'telegram:%' ORDER BY id DESC LIMIT 1")
    return key.split(":")[1] if key else None


async def _last_row(db: Database) -> int:
    return int(await db.value("SELECT seq FROM sqlite_sequence WHERE name = 'outbox'") or 0)
