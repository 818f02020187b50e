"""Migrations: the numbered scripts in `migrations/`. Add to them; never change one that was released."""

import sqlite3
from contextlib import closing
from importlib import resources
from pathlib import Path

from filelock import FileLock

from core.errors import OperatorError
from storage.copies import copy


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
