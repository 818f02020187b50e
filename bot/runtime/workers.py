"""At most one task for each key, running for as long as that key has work."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable
from contextvars import Context
from datetime import timedelta
from typing import Generic, TypeVar

from bot.runtime.step_log import StepLog
from core.clock import Clock
from core.errors import StorageBusy
from storage.database import IN_BACKGROUND

log = logging.getLogger(__name__)

KeyT = TypeVar("KeyT", bound=Hashable)


class Workers(Generic[KeyT]):
    def __init__(
        self, name: str, step: Callable[[KeyT], Awaitable[bool]], clock: Clock, *, background: bool = False
    ) -> None:
        self.name = name
        self.steps = StepLog()
        self._background = background
        self._step = step  # Does one piece of a key's work, and returns whether there may be more.
        self._clock = clock
        self._tasks: dict[KeyT, asyncio.Task[None]] = {}
        self._woken: set[KeyT] = set()
        self.stopping = False

    @property
    def busy(self) -> bool:
        return bool(self._tasks)

    def wake(self, key: KeyT) -> None:
        if self.stopping:
            return
        self._woken.add(key)
        if key not in self._tasks:
            self._tasks[key] = asyncio.create_task(self._work(key), context=Context())  # Not the waker's.

    def is_woken(self, key: KeyT) -> bool:
        """Whether new work has come for a key since its present step began."""
        return key in self._woken

    def wake_in(self, seconds: float, key: KeyT) -> None:
        self._clock.call_at(self._clock.now() + timedelta(seconds=seconds), lambda: self.wake(key))

    async def idle(self) -> None:
        while self._tasks:
            await asyncio.wait(list(self._tasks.values()))

    async def stop(self, grace: float) -> None:
        """Let the steps under way finish, for `grace` seconds. What is left stays in the database."""
        self.stopping = True
        if tasks := list(self._tasks.values()):
            _, unfinished = await asyncio.wait(tasks, timeout=grace)
            for task in unfinished:
                task.cancel()
            await asyncio.wait(tasks)

    async def _work(self, key: KeyT) -> None:
        IN_BACKGROUND.set(self._background)
        try:
            while key in self._woken and not self.stopping:
                self._woken.discard(key)
                with self.steps.step(key):
                    if await self._step(key):
                        self._woken.add(key)
        except StorageBusy as error:
            log.warning("%s Trying again.", error)
            self.wake_in(2, key)
        except Exception:
            log.exception("A step of the %s failed; trying again in a minute", self.name)
            self.wake_in(60, key)
        finally:
            del self._tasks[key]
