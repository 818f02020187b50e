"""Remembers which background steps have not come to a good end."""

import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager


class StepLog:
    def __init__(self) -> None:
        self._started: dict[Hashable, float] = {}

    @contextmanager
    def step(self, key: Hashable) -> Iterator[None]:
        """Time a step. One that fails stays unfinished until a later try for the same key succeeds."""
        self._started.setdefault(key, time.monotonic())
        yield
        del self._started[key]

    def longest_unfinished(self) -> float:
        """Return for how many seconds the oldest step has been hanging or failing."""
        return time.monotonic() - min(self._started.values(), default=time.monotonic())
