"""Migrations: the numbered scripts in `migrations/`. Add to them; never change one that was released."""

import sqlite3
from contextlib import closing
from importlib import resources
from pathlib import Path

from filelock import FileLock

from core.errors import OperatorError
from storage.backup import copy, format_of


def scripts() -> list[str]:
    files = [file for file in resources.files("storage").joinpath("migrations").iterdir() if file.is_file()]
    return [file.read_text("utf-8") for file in sorted(files, key=lambda file: file.name)]


def migrate(path: Path) -> None:
    """Create the file, for its owner's eyes only, or take a copy and bring it up to date."""
    steps = scripts()
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    if not path.exists():
        path.touch(mode=0o600)
    # The service and a command may start at the same moment.
    with FileLock(path.with_name("migration.lock")), closing(sqlite3.connect(path)) as connection:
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


def check(backup: Path) -> None:
    """Raise OperatorError unless a backup has every table, index and column that its format should have."""
    steps, version = scripts(), format_of(backup)
    if version > len(steps):
        raise OperatorError(f"{backup} was written by a newer Betimes. Upgrade Betimes to restore it.")
    if version < 1:
        raise OperatorError(f"{backup} has no format number (`PRAGMA user_version`), which an SQL dump leaves out.")
    with closing(sqlite3.connect(":memory:")) as model, closing(sqlite3.connect(backup)) as connection:
        model.executescript("\n".join(steps[:version]))
        if missing := _parts(model) - _parts(connection):
            raise OperatorError(f"{backup} is damaged: it lacks {min(missing)}.")


def _parts(connection: sqlite3.Connection) -> set[str]:
    sql = (
        "SELECT t.name || coalesce('.' || c.name, '') FROM sqlite_master AS t LEFT JOIN pragma_table_info(t.name) AS c"
    )
    return {name for (name,) in connection.execute(f"{sql} WHERE t.name NOT LIKE 'sqlite%'")}
