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
            # Claims such as "I've set a reminder" are checked only in the finished reply, so drafts hide them.
            draft = "" if claims.claims_in(latest, asked=True) else render(latest).plain
            await channel.preview(user, draft_id, draft)
            await asyncio.sleep(_EVERY_SECONDS)

    showing = asyncio.create_task(keep_showing())
    try:
        yield take
    finally:
        showing.cancel()
        await asyncio.wait([showing])
