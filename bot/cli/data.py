"""`betimes export`, `backup` and `restore`."""

import os
import sys
from datetime import UTC, datetime
from pathlib import Path

from actions.data import export_data, export_track
from bot.cli.owner import owner_context
from bot.runtime.locks import claim
from bot.settings import Settings
from core.errors import OperatorError
from storage import backup, schema


async def print_export(settings: Settings, gpx: bool) -> None:
    async with owner_context(settings, needs_zone=False) as ctx:
        result = await (export_track if gpx else export_data)(ctx)
    sys.stdout.buffer.write(f"{result.value}\n".encode())


def back_up(settings: Settings, target: str) -> None:
    if not settings.database.exists():
        raise OperatorError(f"There is nothing to back up yet: {settings.database} does not exist.")
    path = Path(target)
    if target.endswith(("/", os.sep)) and not path.is_dir():
        raise OperatorError(f"There is no folder {target}. Make it first.")
    path = path / f"betimes-{_stamp()}.db" if path.is_dir() else path
    if path.resolve() == settings.database.resolve():
        raise OperatorError("That is the database itself. Name another file.")
    if path.exists() and path.stat().st_size:
        try:
            backup.format_of(path)
        except OperatorError:
            raise OperatorError(f"{path} exists and is no earlier backup, so I won't overwrite it.") from None
    backup.copy(settings.database, path)
    print(f"Backed up to {path}.")


def restore(settings: Settings, path: Path) -> None:
    """Replace the database with a backup. It is not migrated until next opened, so this can undo an upgrade."""
    database = settings.database
    schema.check(path)
    with claim(settings.data_dir, "schedule") as alone, claim(settings.data_dir, "terminal") as unwatched:
        if not (alone and unwatched):
            raise OperatorError(f"Betimes is running on {settings.data_dir}. Stop it first.")
        backup.copy(path, incoming := database.with_name("restoring.db"))
        # Moved, not copied, since it may be too damaged to read. Its log goes with it.
        aside = database.with_name(f"{database.stem}.before-restore-{_stamp()}.bak")
        for ending in ("", "-wal", "-shm"):
            if (file := Path(f"{database}{ending}")).exists():
                file.replace(f"{aside}{ending}")
        incoming.replace(database)
    print(f"Restored {path}." + (f" What was there before is in {aside}." if aside.exists() else ""))


def _stamp() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}"
