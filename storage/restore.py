"""Puts a backup in the database's place."""

import itertools
import secrets
from pathlib import Path

from core.errors import OperatorError
from storage import backup, copy_erasure, epochs, faults, integrity, schema


def restore(source: Path, database: Path, stamp: str) -> Path | None:
    """Replace the database with a backup that has passed `schema.check`. Return where the old file is kept, if any.

    The old file is moved and never opened, since it may be too damaged to read.
    """
    incoming, kept = database.with_name(schema.RESTORING), _free_name(database, stamp)
    try:
        with schema.migration_lock(database):
            backup.copy(source, incoming, _mark_as_restored)
            for ending in ("", *schema.LOG_ENDINGS):
                if (file := Path(f"{database}{ending}")).exists():
                    file.replace(f"{kept}{ending}")
            backup.rename_durably(incoming, database)
            faults.clear_suspicion(database)
    except OSError as error:
        if database.exists():
            incoming.unlink(missing_ok=True)
        raise OperatorError(f"Can't replace {database}: {error.strerror}.") from None
    return kept if kept.exists() else None


def _mark_as_restored(path: Path) -> None:
    """Mark a copy as restored. Its ids will be used again, so buttons that have no stamp must go stale."""
    with integrity.connect(path) as connection:
        connection.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", [epochs.RESTORED, secrets.token_urlsafe(3)])
        connection.executemany("DELETE FROM meta WHERE name = ?", [[kind] for kind in copy_erasure.FILES])


def _free_name(database: Path, stamp: str) -> Path:
    stamps = itertools.chain([stamp], (f"{stamp}-{number}" for number in itertools.count(2)))
    names = (database.with_name(f"{database.stem}.before-restore-{each}.bak") for each in stamps)
    return next(name for name in names if not name.exists())
