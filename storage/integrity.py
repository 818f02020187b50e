"""Asks SQLite whether a file is intact. These functions block, and use a connection of their own."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

Cancelled = Callable[[], bool]  # Is asked now and then during long work, which ends once it says yes.

_SMALLEST_PAGE = 512
_STEPS_BETWEEN_ASKING = 20_000


def never() -> bool:
    return False


def error_code(error: BaseException) -> int:
    """Return SQLite's primary result code, or 0 for an error that has none."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def means_damage(error: BaseException) -> bool:
    return error_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def existing_file_uri(path: Path) -> str:
    """Return the address by which SQLite opens a file, and won't create it."""
    folder_and_name = path.absolute().as_uri().removeprefix("file://")
    return f"file://{'' if folder_and_name.startswith('/') else '//'}{folder_and_name}?mode=rw"  # Or a Windows share.


@contextmanager
def connect(path: Path, cancelled: Cancelled = never) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(existing_file_uri(path), uri=True, timeout=30, isolation_level=None)) as connection:
        connection.set_progress_handler(cancelled, _STEPS_BETWEEN_ASKING)
        yield connection


def is_intact(path: Path, *, quick: bool = False, cancelled: Cancelled = never) -> bool:
    """Read every page, and return whether all are sound. Unless `quick`, also compare the indexes with their tables."""
    if is_cut_short(path):
        return False
    try:
        with connect(path, cancelled) as connection:
            [(verdict,), *_] = connection.execute(f"PRAGMA {'quick' if quick else 'integrity'}_check(1)").fetchall()
    except UnicodeDecodeError:  # SQLite's complaint quotes the damaged bytes.
        return False
    except sqlite3.Error as error:
        if means_damage(error):
            return False
        raise
    return bool(verdict == "ok")


def is_cut_short(path: Path) -> bool:
    """Whether the file has less than a page. SQLite would take it for a new database, and delete its log."""
    return path.stat().st_size < _SMALLEST_PAGE
