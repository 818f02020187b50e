"""Tracks which message a task is handling, so that undo records and questions can name the one that made them.

A range of ids would not do: while a turn waits for a model, a tap or another process can make records too.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass
class Handling:
    inbox_id: int
    task: object
    for_good: bool = False  # It has made a change that no undo record takes back.


_CURRENT: ContextVar[Handling | None] = ContextVar("current message", default=None)


@contextmanager
def handling(inbox_id: int) -> Iterator[Handling]:
    """Attribute what this task stores within the block to an inbox row."""
    token = _CURRENT.set(current := Handling(inbox_id, asyncio.current_task()))
    try:
        yield current
    finally:
        _CURRENT.reset(token)


def inbox_id() -> int | None:
    """Return the inbox row of the message that this task is handling, if any."""
    return current.inbox_id if (current := _own()) else None


def note_change_for_good() -> None:
    """Record that the message being handled, if any, did something that can't be taken back."""
    if current := _own():
        current.for_good = True


def _own() -> Handling | None:
    current = _CURRENT.get()  # A task that was started meanwhile inherits it.
    return current if current and current.task is asyncio.current_task() else None
