"""Keeps the daily backups, and checks the whole database at the start. The work is done on threads."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from functools import partial

from core.clock import Clock
from core.errors import OperatorError
from storage import daily_backups, faults
from storage.backup import CopyCancelled, Damaged
from storage.database import Database
from storage.integrity import Cancelled

log = logging.getLogger(__name__)

ROUND_SECONDS = 5.0
RETRY_SECONDS = 600.0


class Backups:
    def __init__(self, db: Database, clock: Clock, keep: int) -> None:
        self._guard = db.guard
        self._path = db.guard.path
        self._clock = clock
        self._keep = keep
        self.problem: str | None = None

    async def run(self) -> None:
        """Go round until cancelled. An erasure deletes the backups, which makes a new one due."""
        if not self._is_due():  # Making a backup checks as much.
            await self._check()
        was_due, not_before = True, 0.0
        while True:
            if faults.is_suspect(self._path) or not self._path.exists():
                await self._check()
            # After an erasure one round passes first, in which its own messages leave the queues.
            if (due := self._is_due()) and was_due and (started := time.monotonic()) >= not_before:
                await self.make_if_due()
                # However often someone erases, this takes a tenth of the time at most.
                not_before = started + (RETRY_SECONDS if self.problem else 10 * (time.monotonic() - started))
                due = False
            was_due = due
            await asyncio.sleep(ROUND_SECONDS)

    async def make_if_due(self) -> None:
        if not self._is_due():
            return
        try:
            await _on_thread(partial(daily_backups.make, self._path, self._clock.now(), self._keep))
        except CopyCancelled:
            return
        except Damaged as damage:
            self._guard.stop(damage)
        except OperatorError as error:
            if self.problem != (problem := f"The daily backup failed. {error}"):
                log.warning("%s", problem)
            self.problem = problem
        else:
            log.info("Made the daily backup.")
            self.problem = None

    def _is_due(self) -> bool:
        return self._keep > 0 and daily_backups.is_due(self._path, self._clock.now())

    async def _check(self) -> None:
        try:
            await _on_thread(partial(faults.check_thoroughly, self._path))
        except faults.Unusable as fault:
            self._guard.stop(fault)
        except OperatorError as error:
            log.warning("%s", error)


async def _on_thread(work: Callable[[Cancelled], None]) -> None:
    """Run work on a thread, and tell it when this is cancelled, since the process can't exit before it ends."""
    cancelled = threading.Event()
    try:
        await asyncio.to_thread(work, cancelled.is_set)
    finally:
        cancelled.set()
