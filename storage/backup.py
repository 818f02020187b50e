"""Whole copies of the database."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from core.errors import OperatorError


def copy(source: Path, target: Path) -> None:
    """Copy a database, consistently even while another process writes. The target appears whole or not at all."""
    partial = target.with_name(f"{target.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        with closing(sqlite3.connect(source, timeout=30)) as reading, closing(sqlite3.connect(partial)) as writing:
            reading.backup(writing)
            writing.execute("PRAGMA journal_mode=DELETE")  # So that it is one file.
        partial.replace(target)
    except (OSError, sqlite3.Error) as error:
        with suppress(OSError):
            partial.unlink()
        raise OperatorError(f"Can't write {target}: {getattr(error, 'strerror', None) or error}.") from None


def format_of(path: Path) -> int:
    """Return a database's format number. Raises OperatorError unless it is an intact Betimes database."""
    if not path.is_file():
        raise OperatorError(f"There is no file {path}.")
    try:
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("SELECT telegram_id FROM users, reminders LIMIT 1")
            if connection.execute("PRAGMA integrity_check").fetchone()[0] == "ok":
                return int(connection.execute("PRAGMA user_version").fetchone()[0])
    except sqlite3.Error:
        pass
    raise OperatorError(f"{path} is not a Betimes backup, or is damaged.")
