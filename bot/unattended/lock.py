"""A tick holds the schedule only briefly, so it says so with a lock of its own, and a service waits for it."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from bot.settings import Settings
from core.errors import OperatorError

_NAME = "tick.lock"


@contextmanager
def ticking(folder: Path) -> Iterator[bool]:
    """Yields False where another tick is under way."""
    lock = FileLock(folder / _NAME)
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        lock.acquire(timeout=0.2)  # `_busy` holds it for an instant.
    except Timeout:
        pass
    except OSError as error:
        raise OperatorError(f"Can't use the data folder {folder}: {error.strerror}.") from error
    try:
        yield lock.is_locked
    finally:
        lock.release()


async def after_tick(work: Callable[[Settings], Awaitable[None]], settings: Settings) -> None:
    if _busy(settings.data_dir):
        print("Waiting for `betimes goal tick` to finish.", file=sys.stderr, flush=True)
        while _busy(settings.data_dir):  # noqa: ASYNC110 (another process gives no signal)
            await asyncio.sleep(0.1)
    await work(settings)


def _busy(folder: Path) -> bool:
    with suppress(OSError):  # The service has its own words for a folder that it can't use.
        if (folder / _NAME).exists():
            try:
                with FileLock(folder / _NAME, blocking=False):
                    return False
            except Timeout:
                return True
    return False
