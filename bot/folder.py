"""Who is using a data folder. The operating system drops a lock when its process dies, however it dies."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from core.errors import OperatorError

HEARTBEAT_SECONDS = 10


@contextmanager
def claim(folder: Path, role: Literal["schedule", "terminal"]) -> Iterator[bool]:
    """Take a role that one process has at a time. Yields False where another one has it."""
    lock = FileLock(folder / f"{role}.lock")
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        lock.acquire(timeout=0.2)  # `is_alive` holds it for an instant.
    except Timeout:
        pass
    except OSError as error:
        raise OperatorError(f"Can't use the data folder {folder}: {error.strerror}.") from error
    try:
        yield lock.is_locked
    finally:
        if lock.is_locked and role == "schedule":
            (folder / "heartbeat").unlink(missing_ok=True)
        lock.release()


def beat(folder: Path) -> None:
    with suppress(OSError):  # On a full disk the health check fails, as it should.
        (folder / "heartbeat").touch()


def is_alive(folder: Path) -> bool:
    """A process holds the schedule, and its event loop has turned lately."""
    try:
        if time.time() - (folder / "heartbeat").stat().st_mtime > 3 * HEARTBEAT_SECONDS:
            return False
        with FileLock(folder / "schedule.lock", blocking=False):
            return False
    except Timeout:
        return True
    except OSError:
        return False
