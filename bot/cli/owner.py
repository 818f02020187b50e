"""Opens the database and the services for a command, which acts as the owner."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

from actions.context import ActionContext
from agent.toolbox import Toolbox
from bot.settings import Settings
from bot.wiring.components import build_components
from core.clock import SystemClock
from core.errors import Refusal, ZoneNeeded
from core.http import Http
from storage import users
from storage.database import open_database

NO_ZONE = "I need your time zone for that. Set BETIMES_TIMEZONE, or send /timezone in the chat."


@asynccontextmanager
async def owner_components(settings: Settings) -> AsyncIterator[tuple[ActionContext, Toolbox]]:
    """Yield the context in which a command calls actions as the owner, and the tools."""
    clock = SystemClock()
    async with open_database(settings.database) as db, aclosing(Http()) as http:
        owner = await users.owner(db)
        components = build_components(settings, db, http, clock)
        yield ActionContext(components.services, settings.defaults.caller(owner, clock.now())), components.toolbox


@asynccontextmanager
async def owner_context(settings: Settings, *, needs_zone: bool = True) -> AsyncIterator[ActionContext]:
    """Yield the owner's context. With `needs_zone`, refuse if their zone is unknown, rather than assume UTC."""
    try:
        async with owner_components(settings) as (ctx, _):
            if needs_zone:
                ctx.require_zone()
            yield ctx
    except ZoneNeeded:
        raise Refusal(NO_ZONE) from None
