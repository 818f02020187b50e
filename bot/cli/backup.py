"""`betimes backup` and `betimes restore`."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from bot.runtime.locks import claim
from bot.settings import Settings
from core.errors import OperatorError
from storage import backup, faults, schema
from storage.restore import restore as replace_database

PIPE = "-"


def back_up(settings: Settings, target: str) -> None:
    if not os.path.exists(settings.database):
        raise OperatorError(f"There is nothing to back up yet: {settings.database} does not exist.")
    if target == PIPE:
        return _back_up_to_stdout(settings)
    path = Path(target)
    if target.endswith(("/", os.sep)) and not os.path.isdir(path):
        raise OperatorError(f"There is no folder {target}. Make it first.")
    path = path / f"betimes-{_stamp()}.db" if os.path.isdir(path) else path
    if path.resolve() == settings.database.resolve():
        raise OperatorError("That is the database itself. Name another file.")
    if os.path.exists(path) and (path.stat().st_size or not path.is_file()):
        try:
            backup.format_of(path)
        except OperatorError:
            raise OperatorError(f"{path} exists and is no earlier backup, so I won't overwrite it.") from None
    _checked_copy(settings.database, path)
    print(f"Backed up to {path}.")


def restore(settings: Settings, path: Path) -> None:
    """Replace the database with a backup. It is not migrated until next opened, so this can undo an upgrade."""
    if str(path) != PIPE:
        schema.check(path)
        return _restore(settings, path, str(path))
    if sys.stdin.isatty():
        raise OperatorError("Give the backup on standard input, as in `betimes restore - < FILE`.")
    with _scratch_file(settings) as scratch:
        with scratch.open("wb") as file:
            shutil.copyfileobj(sys.stdin.buffer, file)
        try:
            schema.check(scratch)
        except OperatorError as error:
            raise OperatorError(str(error).replace(str(scratch), "The input")) from None
        _restore(settings, scratch, "the backup")


def _restore(settings: Settings, path: Path, name: str) -> None:
    with claim(settings.data_dir, "schedule") as alone, claim(settings.data_dir, "terminal") as unwatched:
        if not (alone and unwatched):
            raise OperatorError(f"Betimes is running on {settings.data_dir}. Stop it first.")
        kept = replace_database(path, settings.database, _stamp())
    print(f"Restored {name}." + (f" What was there before is in {kept}." if kept else ""))


def _back_up_to_stdout(settings: Settings) -> None:
    if sys.stdout.isatty():
        raise OperatorError(
            "Send the backup to a file, as in `betimes backup - > FILE`. In Docker, leave out the terminal."
        )
    with _scratch_file(settings) as scratch:
        _checked_copy(settings.database, scratch)
        with scratch.open("rb") as file, open(sys.stdout.fileno(), "wb", closefd=False) as output:
            shutil.copyfileobj(file, output)


def _checked_copy(database: Path, target: Path) -> None:
    try:
        backup.copy(database, target, schema.check_parts)
    except backup.Damaged as damage:
        raise OperatorError(f"No backup was made. {faults.explain(database, damage)}") from None


@contextmanager
def _scratch_file(settings: Settings) -> Iterator[Path]:
    """Yield a private file in the data folder, where an erasure finds it if this process is killed."""
    path = settings.data_dir / f"betimes-{os.getpid()}.partial"
    try:
        settings.data_dir.mkdir(parents=True, exist_ok=True, mode=0o700)
        path.touch(mode=0o600)
        try:
            yield path
        finally:
            path.unlink(missing_ok=True)
    except OSError as error:
        raise OperatorError(f"Can't write {error.filename or 'the backup'}: {error.strerror}.") from None


def _stamp() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}"
