"""The backups that Betimes keeps by itself, in a folder beside the database. These functions block."""

import shutil
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from core.errors import OperatorError
from storage import backup, integrity, schema
from storage.integrity import Cancelled

FOLDER = "daily-backups"

_NAME = "daily-%Y%m%d-%H%M%S.db"


def list_backups(database: Path) -> dict[Path, datetime]:
    """Return each backup and when it was made, the newest first."""
    found = {}
    with suppress(OSError):
        for path in sorted(database.with_name(FOLDER).iterdir(), reverse=True):
            with suppress(ValueError):
                found[path] = datetime.strptime(path.name, _NAME).replace(tzinfo=UTC)
    return found


def newest_good(database: Path) -> tuple[Path, datetime] | None:
    """Return the newest backup that a restore would take, and when it was made."""
    for path, made_at in list_backups(database).items():
        with suppress(OperatorError, OSError):
            schema.check(path)
            return path, made_at
    return None


def is_due(database: Path, now: datetime) -> bool:
    """Whether no backup is from within a day of now. One from far ahead was made under a wrong clock."""
    return all(abs(now - made_at) >= timedelta(days=1) for made_at in list_backups(database).values())


def make(database: Path, now: datetime, keep: int, cancelled: Cancelled = integrity.never) -> None:
    """Make a checked backup, and only then delete the oldest, so that `keep` are left."""
    folder = database.with_name(FOLDER)
    target = folder / now.astimezone(UTC).strftime(_NAME)
    try:
        folder.mkdir(exist_ok=True, mode=0o700)
        for left_by_a_crash in folder.glob("daily-*.partial*"):
            left_by_a_crash.unlink(missing_ok=True)
        if shutil.disk_usage(folder).free < 2 * database.stat().st_size:  # The database itself must not run out.
            raise OperatorError(f"There is too little free space for a backup in {folder}.")
        backup.copy(database, target, schema.check_parts, cancelled)
        made = list_backups(database)
        # By distance from now, since the clock may have been wrong.
        others = sorted(made.keys() - {target}, key=lambda path: abs(made[path] - now))
        for old in others[keep - 1 :]:
            old.unlink(missing_ok=True)
    except OSError as error:
        raise OperatorError(f"Can't write in {folder}: {error.strerror}.") from None
