"""The one source of time, so that replays and tests can run the service in virtual time."""

import asyncio
import heapq
import itertools
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Protocol


class Clock(Protocol):
    def now(self) -> datetime:
        """Return the present instant, in UTC."""

    def call_at(self, when: datetime, callback: Callable[[], None]) -> None:
        """Call back once `when` has come."""


class SystemClock:
    def now(self) -> datetime:
        return datetime.now(UTC)

    def call_at(self, when: datetime, callback: Callable[[], None]) -> None:
        asyncio.get_running_loop().call_later((when - self.now()).total_seconds(), callback)


class VirtualClock:
    """A clock that moves only when it is told to."""

    def __init__(self, start: datetime) -> None:
        self._now = start.astimezone(UTC)
        self._timers: list[tuple[datetime, int, Callable[[], None]]] = []
        self._order = itertools.count()

    def now(self) -> datetime:
        return self._now

    def call_at(self, when: datetime, callback: Callable[[], None]) -> None:
        heapq.heappush(self._timers, (when, next(self._order), callback))

    def next_timer(self) -> datetime | None:
        return self._timers[0][0] if self._timers else None

    def move_to(self, when: datetime) -> None:
        self._now = when.astimezone(UTC)
        while self._timers and self._timers[0][0] <= self._now:
            heapq.heappop(self._timers)[2]()
