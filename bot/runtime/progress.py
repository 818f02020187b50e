"""Shows that a reply is on its way, for as long as a model is writing it."""

import asyncio
import random
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from agent import claims
from agent.markdown import render
from bot.channels.base import Channel
from core.user import User

_FIRST_AFTER_SECONDS = 0.25  # An answer that comes at once needs no announcing.
_EVERY_SECONDS = 1.1


@asynccontextmanager
async def progress(channel: Channel, user: User) -> AsyncIterator[Callable[[str], None]]:
    latest = ""
    draft_id = random.randrange(1, 2**31)

    def take(text: str) -> None:
        nonlocal latest
        latest = text

    async def keep_showing() -> None:
        await asyncio.sleep(_FIRST_AFTER_SECONDS)
        while True:
            await channel.preview(user, draft_id, await asyncio.to_thread(_draft, latest) if latest else "")
            await asyncio.sleep(_EVERY_SECONDS)

    showing = asyncio.create_task(keep_showing())
    try:
        yield take
    finally:
        showing.cancel()
        await asyncio.wait([showing])


def _draft(text: str) -> str:
    """Return the reply so far as plain text. Claims such as "I've set a reminder" are hidden until they are checked."""
    return "" if claims.claims_in(text, asked=True) else render(text).plain
