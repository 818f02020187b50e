"""Deletes the other files of the data folder that may hold what has been erased from the database.

An erasure leaves an order in the `meta` table, in its own transaction, so that a crash can't spare the files.
"""

import asyncio
import logging
import secrets
import sqlite3
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Literal

from storage import daily_backups, schema

log = logging.getLogger(__name__)

Order = Literal["erase_daily_backups", "erase_kept_copies", "erase_tick_log"]
RunSql = Callable[..., Awaitable[list[sqlite3.Row]]]

# Half-written files go first: one that is renamed meanwhile is then found under its new name.
FILES: dict[Order, Sequence[str]] = {
    "erase_daily_backups": (f"{daily_backups.FOLDER}/daily-*.partial*", f"{daily_backups.FOLDER}/daily-*"),
    "erase_kept_copies": (
        "betimes*.partial*",
        f"{schema.RESTORING}*",
        "betimes.format-*.bak*",
        "betimes.before-restore-*.bak*",
    ),
    "erase_tick_log": ("tick.log",),
}


async def order(run: Callable[..., Awaitable[object]], kind: Order) -> None:
    await run("INSERT OR REPLACE INTO meta VALUES (?, ?)", kind, secrets.token_hex(8))


async def carry_out(run: RunSql, folder: Path) -> bool:
    """Delete the files that were ordered deleted. Return whether all are gone; the other orders stand."""
    done = True
    for kind, token in await run("SELECT name, value FROM meta WHERE name GLOB 'erase_*'"):
        if await asyncio.to_thread(_delete, folder, FILES.get(kind, ())):
            # Another process may have given a newer order meanwhile.
            await run("DELETE FROM meta WHERE name = ? AND value = ?", kind, token)
        else:
            done = False
    return done


def _delete(folder: Path, patterns: Sequence[str]) -> bool:
    done = True
    for pattern in patterns:
        for path in list(folder.glob(pattern)):
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                log.warning("Can't delete %s, which may hold erased data: %s.", path, error.strerror)
                done = False
    return done
