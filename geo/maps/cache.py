"""A small cache in memory, for answers that soon go stale."""

from collections.abc import Awaitable, Callable, Hashable
from datetime import datetime, timedelta
from typing import Generic, TypeVar

from core.clock import Clock

T = TypeVar("T")

KEEP = timedelta(seconds=60)
SIZE = 256


class Recent(Generic[T]):
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._kept: dict[Hashable, tuple[datetime, T]] = {}

    async def get(self, key: Hashable, fetch: Callable[[], Awaitable[T]]) -> T:
        kept = self._kept
        if key in kept and self._clock.now() < kept[key][0]:
            return kept[key][1]
        value = await fetch()
        now = self._clock.now()
        kept.pop(key, None)
        kept[key] = (now + KEEP, value)
        while len(kept) > SIZE or next(iter(kept.values()))[0] <= now:
            del kept[next(iter(kept))]
        return value

    def clear(self) -> None:
        # A new dictionary, so that a look-up under way writes to the old one.
        self._kept = {}
