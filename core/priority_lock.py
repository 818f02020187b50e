"""A lock that goes to the most urgent of those who wait for it."""

import asyncio
import heapq
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count


class PriorityLock:
    """The lowest rank goes first, and equal ranks go in the order in which they came."""

    def __init__(self) -> None:
        self._held = False
        self._waiting: list[tuple[tuple[int, ...], int, asyncio.Future[None]]] = []
        self._arrivals = count()

    async def acquire(self, *rank: int) -> None:
        if not self._held:
            self._held = True
            return
        turn = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (rank, next(self._arrivals), turn))
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():  # Its turn came just before the cancellation.
                self.release()
            raise

    def release(self) -> None:
        while self._waiting:
            *_, turn = heapq.heappop(self._waiting)
            if not turn.cancelled():
                return turn.set_result(None)
        self._held = False

    @asynccontextmanager
    async def held(self, *rank: int) -> AsyncIterator[None]:
        await self.acquire(*rank)
        try:
            yield
        finally:
            self.release()
