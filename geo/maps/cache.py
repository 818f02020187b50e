"""A small cache in memory, for answers that soon go stale."""

from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

from cachetools import TTLCache

from core.clock import Clock

T = TypeVar("T")


class LookupCache(Generic[T]):
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.clear()

    async def get(self, key: Hashable, fetch: Callable[[], Awaitable[T]]) -> T:
        answers = self._answers
        if (answer := answers.get(key)) is None:
            answer = answers[key] = await fetch()
        return answer

    def clear(self) -> None:
        """Start a new cache, so that a look-up under way writes to the old one."""
        self._answers = TTLCache[Hashable, T](maxsize=256, ttl=60, timer=lambda: self._clock.now().timestamp())
