"""Migrations: the numbered scripts in `migrations/`. Add to them; never change one that was released."""

import sqlite3
from contextlib import closing
from importlib import resources
from pathlib import Path

from filelock import FileLock

from core.errors import OperatorError
from storage import integrity
from storage.backup import Damaged, copy, format_of, rename_durably

LOG_ENDINGS = ("-wal", "-shm")  # SQLite's own files beside a database.
RESTORING = "restoring.db"  # A checked backup that is about to take the database's place.


def scripts() -> list[str]:
    files = [file for file in resources.files("storage").joinpath("migrations").iterdir() if file.is_file()]
    return [file.read_text("utf-8") for file in sorted(files, key=lambda file: file.name)]


def migration_lock(path: Path) -> FileLock:
    """Return the lock under which the database is created, migrated or replaced."""
    return FileLock(path.with_name("migration.lock"))


def migrate(path: Path) -> None:
    """Create the file, for its owner's eyes only, or take a copy and bring it up to date."""
    steps = scripts()
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with migration_lock(path):  # The service and a command may start at the same moment.
        if not path.exists():
            _create(path, steps)
        path.with_name(RESTORING).unlink(missing_ok=True)  # Of a restore that was killed before it changed anything.
        with integrity.connect(path) as connection:
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            if version > len(steps):
                raise OperatorError(
                    f"{path} was written by a newer Betimes (format {version}; this one reads up to "
                    f"{len(steps)}). Upgrade Betimes to open it."
                )
            if 0 < version < len(steps):
                copy(path, path.with_name(f"{path.stem}.format-{version}.bak"))
            connection.execute("PRAGMA journal_mode=WAL")
            for number, script in enumerate(steps[version:], version + 1):
                connection.executescript(f"BEGIN IMMEDIATE;\n{script}\nPRAGMA user_version={number};\nCOMMIT;")


def _create(path: Path, steps: list[str]) -> None:
    """Build a database under another name and rename it, so that a kill leaves no empty file."""
    new = path.with_name(RESTORING)
    if not new.exists():  # If it does, a restore was killed between its two renames.
        new = path.with_name(f"{path.name}.new")
        new.unlink(missing_ok=True)
        new.touch(mode=0o600)
        with integrity.connect(new) as connection:
            connection.executescript("PRAGMA journal_mode=MEMORY; PRAGMA synchronous=OFF")
            connection.executescript("\n".join([*steps, f"PRAGMA user_version={len(steps)};"]))
    for ending in LOG_ENDINGS:  # SQLite would apply a deleted database's log to this one.
        Path(f"{path}{ending}").unlink(missing_ok=True)
    rename_durably(new, path)


def check(backup: Path) -> None:
    """Raise OperatorError unless a backup is intact, and of a format that this version can open."""
    version = format_of(backup)
    if version > len(scripts()):
        raise OperatorError(f"{backup} was written by a newer Betimes. Upgrade Betimes to restore it.")
    if version < 1:
        raise OperatorError(f"{backup} has no format number (`PRAGMA user_version`), which an SQL dump leaves out.")
    check_parts(backup)


def check_parts(path: Path) -> None:
    """Raise Damaged unless a database has every table, index and column of its format, as far as that is known."""
    steps = scripts()
    with closing(sqlite3.connect(":memory:")) as model, integrity.connect(path) as connection:
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        model.executescript("\n".join(steps[:version] if version <= len(steps) else []))
        if missing := _parts(model) - _parts(connection):
            raise Damaged(f"{path} is damaged: it lacks {min(missing)}.")


def _parts(connection: sqlite3.Connection) -> set[str]:
    sql = (
        "SELECT t.name || coalesce('.' || c.name, '') FROM sqlite_master AS t LEFT JOIN pragma_table_info(t.name) AS c"
    )
    return {name for (name,) in connection.execute(f"{sql} WHERE t.name NOT LIKE 'sqlite%'")}
