"""Whole copies of the database. Each is checked before it gets its name."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from core.errors import OperatorError
from storage import integrity
from storage.integrity import Cancelled


class Damaged(OperatorError):
    """The file's content is not what it should be. Trying again won't help."""


class CopyCancelled(OperatorError):
    """The copy was called off, or an erasure deleted it while it was being written."""


def copy(
    source: Path,
    target: Path,
    finish: Callable[[Path], None] = lambda _: None,
    cancelled: Cancelled = integrity.never,
) -> None:
    """Copy a database, consistently even while another process writes. The target appears intact or not at all.

    `finish` may check or change the copy first. Deleting the half-written file, from any process, calls the copy off.
    """
    partial = target.with_name(f"{target.name}.partial")

    def called_off() -> bool:
        return cancelled() or not partial.exists()

    try:
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)  # Before any reading, so that an erasure which comes too late for the copy finds it.
    except OSError as error:
        raise _unwritable(target, error) from None
    try:
        if not _is_readable_and_intact(source, called_off):
            raise Damaged(f"{source} is damaged.")
        with integrity.connect(source, called_off) as connection:
            # Unlike a copy of the pages, this takes nothing that was deleted.
            connection.execute("VACUUM INTO ?", [integrity.existing_file_uri(partial)])
        if not integrity.is_intact(partial, cancelled=called_off):
            raise Damaged(f"{source} is damaged.")
        finish(partial)
        rename_durably(partial, target)
    except (OSError, sqlite3.Error, OperatorError) as error:
        if called_off():
            raise CopyCancelled(f"The copy to {target} was called off. Try again.") from None
        if isinstance(error, OperatorError):
            raise
        raise (
            Damaged(f"{source} is damaged.") if integrity.means_damage(error) else _unwritable(target, error)
        ) from None
    finally:
        with suppress(OSError):
            partial.unlink()


def rename_durably(source: Path, target: Path) -> None:
    """Rename a file that is not open, so that after a power cut the name never leads to half of it."""
    with source.open("rb+") as file:
        os.fsync(file.fileno())
    source.replace(target)
    with suppress(OSError):  # Windows and some network drives can't sync a folder.
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def format_of(path: Path) -> int:
    """Return a database's format number. Raises OperatorError unless it is an intact Betimes database."""
    if not os.path.isfile(path):
        raise OperatorError(f"There is no file {path}, or this user may not look into its folder.")
    try:
        if integrity.is_intact(path):
            with integrity.connect(path) as connection:
                connection.execute("SELECT telegram_id FROM users, reminders LIMIT 1").fetchall()
                return int(connection.execute("PRAGMA user_version").fetchone()[0])
    except sqlite3.Error as error:
        if integrity.error_code(error) != sqlite3.SQLITE_ERROR:  # That one is for a missing table.
            raise _unreadable(path, error) from None
    raise Damaged(f"{path} is not a Betimes backup, or is damaged.")


def _is_readable_and_intact(path: Path, cancelled: Cancelled) -> bool:
    try:
        return integrity.is_intact(path, quick=True, cancelled=cancelled)
    except (OSError, sqlite3.Error) as error:
        raise _unreadable(path, error) from None


def _unreadable(path: Path, error: Exception) -> OperatorError:
    cause = getattr(error, "strerror", None) or error
    return OperatorError(f"Can't read {path}: {cause}. Check the owner and the permissions of it and its folder.")


def _unwritable(target: Path, error: Exception) -> OperatorError:
    return OperatorError(f"Can't write {target}: {getattr(error, 'strerror', None) or error}.")
