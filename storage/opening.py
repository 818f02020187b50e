"""Gets the database ready for use, and ends the work on it if it turns out to be unusable."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from core.errors import OperatorError
from storage import daily_backups, faults, schema

log = logging.getLogger(__name__)


class FaultGuard:
    """Cancels the task that opened the database, whichever task meets the fault.

    An ordinary error would be caught and retried, while the service went on taking messages that a restore then loses.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.fault: Exception | None = None
        self._opener = asyncio.current_task()

    def stop(self, fault: Exception) -> None:
        if self.fault is None:
            self.fault = fault
            if self._opener and self._opener is not asyncio.current_task() and not self._opener.cancelling():
                self._opener.cancel()

    def stop_if_fatal(self, error: sqlite3.Error) -> None:
        if faults.is_fatal(error):
            self.stop(error)
            raise asyncio.CancelledError from None


@asynccontextmanager
async def guarded(path: Path) -> AsyncIterator[FaultGuard]:
    """Check, create or migrate the file. A fault, now or during the block, becomes one OperatorError."""
    await asyncio.to_thread(_prepare, path)
    guard = FaultGuard(path)
    try:
        yield guard
    finally:
        if isinstance(guard.fault, OperatorError):
            raise guard.fault from None
        if guard.fault:
            raise faults.explain(path, guard.fault) from None


def _prepare(path: Path) -> None:
    with faults.explained(path):
        faults.check_before_use(path)
        if not (path.exists() or path.with_name(schema.RESTORING).exists()) and daily_backups.list_backups(path):
            log.warning("There is no database %s, so an empty one is made. %s", path, faults.way_back(path))
        schema.migrate(path)
