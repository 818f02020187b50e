"""File locks that show who is using a data folder. The system drops a lock however its process dies."""

import asyncio
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from core.errors import OperatorError

HEARTBEAT_SECONDS = 10

# A tick holds the schedule too, but so briefly that a service waits for it rather than giving up.
LockName = Literal["schedule", "terminal", "tick"]


@contextmanager
def claim(folder: Path, role: LockName) -> Iterator[bool]:
    """Try to take a role that one process has at a time, and yield whether that worked."""
    lock = FileLock(folder / f"{role}.lock")
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        lock.acquire(timeout=0.2)  # `is_taken` holds it for an instant.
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


def write_heartbeat(folder: Path) -> None:
    with suppress(OSError):  # On a full disk the health check fails, as it should.
        (folder / "heartbeat").touch()


def is_taken(folder: Path, role: LockName) -> bool:
    path = folder / f"{role}.lock"
    try:
        if path.exists():
            with FileLock(path, blocking=False):
                pass
    except Timeout:
        return True
    except OSError:
        pass  # `claim` reports a folder that can't be used.
    return False


def is_alive(folder: Path) -> bool:
    """Whether a process has the schedule lock and has written its heartbeat lately."""
    try:
        silent_for = time.time() - (folder / "heartbeat").stat().st_mtime
    except OSError:
        return False
    return silent_for <= 3 * HEARTBEAT_SECONDS and is_taken(folder, "schedule")


async def wait_for_tick(folder: Path) -> None:
    if is_taken(folder, "tick"):
        print("Waiting for `betimes goal tick` to finish.", file=sys.stderr, flush=True)
    while is_taken(folder, "tick"):  # noqa: ASYNC110 (another process gives no signal)
        await asyncio.sleep(0.1)
