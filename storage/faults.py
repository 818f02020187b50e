"""Finds out whether the live database can be used, and words the way back if not. These functions block."""

import os
import shlex
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from core.errors import OperatorError
from storage import daily_backups, integrity, schema
from storage.backup import Damaged
from storage.integrity import Cancelled

CHECKED_AT_START_BYTES = 10_000_000  # The service checks a bigger file in the background.


class Unusable(OperatorError):
    """The database is damaged, empty or read-only. The text names the way back."""


def check_before_use(path: Path, max_bytes: float = CHECKED_AT_START_BYTES) -> None:
    """Raise Unusable for a read-only or empty database, or a damaged one of up to `max_bytes`.

    Once damage has been seen the size no longer matters, so a service that is restarted takes no messages into it.
    """
    if _unwritable_files(path):
        raise _read_only(path)
    if not path.exists():
        return
    if is_suspect(path):
        check_thoroughly(path)
    elif path.stat().st_size <= max_bytes and not integrity.is_intact(path, quick=True):
        raise _damaged(path)


def check_thoroughly(path: Path, cancelled: Cancelled = integrity.never) -> None:
    """Raise Unusable unless all pages, indexes and tables are as they should be."""
    with explained(path):
        if not integrity.is_intact(path, cancelled=cancelled):
            raise _damaged(path)
        schema.check_parts(path)
        clear_suspicion(path)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong with the database in a block into one line for the operator."""
    try:
        yield
    except (OSError, sqlite3.Error, UnicodeDecodeError, Damaged) as error:
        raise explain(path, error) from None


def is_fatal(error: sqlite3.Error) -> bool:
    """Whether an error means that the database can't be used until its operator acts."""
    return integrity.means_damage(error) or integrity.error_code(error) == sqlite3.SQLITE_READONLY


def explain(path: Path, error: Exception) -> OperatorError:
    if isinstance(error, Damaged | UnicodeDecodeError) or integrity.means_damage(error):
        return _damaged(path)
    if isinstance(error, FileNotFoundError) and not path.exists():
        return missing(path)
    if integrity.error_code(error) == sqlite3.SQLITE_READONLY or _unwritable_files(path):
        return _read_only(path)
    return OperatorError(f"Can't open the database {path}: {error}.")


def missing(path: Path) -> Unusable:
    return Unusable(f"The database {path} is missing. {way_back(path)}")


def way_back(path: Path) -> str:
    if not (found := daily_backups.newest_good(path)):
        afresh = f", or move {path.name} away to start afresh" if os.path.exists(path) else ""
        return f"There is no good daily backup. Run `betimes restore FILE` with one of your own{afresh}."
    backup, made_at = found
    quoted = f'"{backup}"' if os.name == "nt" else shlex.quote(str(backup))
    return f"To go back to the daily backup of {made_at:%Y-%m-%d %H:%M} UTC, run `betimes restore {quoted}`."


def is_suspect(path: Path) -> bool:
    """Whether some process has seen damage, and no check or restore has come since."""
    return _suspicion(path).exists()


def clear_suspicion(path: Path) -> None:
    _suspicion(path).unlink(missing_ok=True)


def _suspicion(path: Path) -> Path:
    return path.with_name("damage-seen")


def _damaged(path: Path) -> Unusable:
    state = "is damaged"
    with suppress(OSError):
        state = state if path.stat().st_size else "is empty (0 bytes)"
        _suspicion(path).touch()
    return Unusable(f"The database {path} {state}. {way_back(path)}")


def _unwritable_files(path: Path) -> list[Path]:
    files = [path.parent, path, *(Path(f"{path}{ending}") for ending in schema.LOG_ENDINGS)]
    # The second look is for a log, which vanishes when another process closes the database.
    return [file for file in files if os.path.exists(file) and not os.access(file, os.W_OK) and os.path.exists(file)]


def _read_only(path: Path) -> Unusable:
    files = " and ".join(map(str, _unwritable_files(path) or [path]))
    return Unusable(
        f"The database is read-only: this user can't write to {files}. "
        "Check the owner and the permissions, and that the disk is not mounted read-only."
    )
